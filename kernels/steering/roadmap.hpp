// Moves an agent over a roadmap: along the edges of its tree, with shortcuts where it has room.
#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Uses two words of behaviour memory, each a node index plus 1: the next node, and the goal node.
class RoadmapFollower {
 public:
  static constexpr uint32_t kWords = 2;
  static constexpr uint32_t kNowhere = ~0U;

  VRIMMEL_HD explicit RoadmapFollower(const SteeringContext& at)
      : at_(at),
        all_(at.world.program.roadmap.from(at.rule->data.first)),
        count_(at.rule->data.end - at.rule->data.first) {}

  VRIMMEL_HD uint32_t count() const { return count_; }
  VRIMMEL_HD Point point(uint32_t node) const { return all_[node].point; }
  VRIMMEL_HD float distance(uint32_t node) const {
    return distance_between(at_.place.point, point(node));
  }
  VRIMMEL_HD uint32_t via() const { return at_.memory[0] - 1; }
  VRIMMEL_HD uint32_t aim() const { return at_.memory[1] - 1; }

  /// Finds a reachable node if the current one is out of sight. Returns false if there is none.
  VRIMMEL_HD bool join() const {
    if (via() != kNowhere && in_sight(at_.world.plan, at_.place, point(via()))) return true;
    // An agent wedged in a corner has clearance to no node, and settles for a visible one.
    at_.memory[0] = 0;
    for (int attempt = 0; attempt < 2 && via() == kNowhere; ++attempt) {
      const auto suits = [&](uint32_t i) {
        return in_sight(at_.world.plan, at_.place, point(i)) &&
               (attempt == 1 || at_.can_walk_to(point(i)));
      };
      at_.memory[0] = 1 + best({0, count_}, [&](uint32_t i) { return distance(i); }, suits);
    }
    return via() != kNowhere;
  }

  /// Sets the goal node to the cheapest reachable one that `suits` accepts, or to kNowhere.
  template <class Cost, class Suits>
  VRIMMEL_HD void choose(Cost cost, Suits suits) const {
    uint32_t root = via();
    while (all_[root].parent != root) root = all_[root].parent;
    at_.memory[1] = 1 + best({root, all_[root].end}, cost, suits);
  }

  /// Advances to the farthest node on the path that is directly walkable, a few hops per call.
  VRIMMEL_HD void advance() const {
    constexpr int kMostHops = 8;
    if (aim() == kNowhere) return;
    uint32_t next = via();
    for (int hop = -1; hop < kMostHops && via() != aim() && next != aim(); ++hop) {
      const bool is_at_last = hop >= 0 && next == via() && distance(next) < 0.5F * at_.radius;
      if (hop >= 0) next = toward_aim(next);
      const uint32_t tried = hop < 0 ? aim() : next;
      if (is_at_last || at_.can_walk_to(point(tried))) at_.memory[0] = 1 + tried;
    }
  }

  VRIMMEL_HD Vec2 velocity() const {
    constexpr float kSlowingTime = 0.3F;
    return at_.approach(at_.offset_to(point(via())), kSlowingTime);
  }

 private:
  template <class Cost, class Suits>
  VRIMMEL_HD static uint32_t best(Span among, Cost cost, Suits suits) {
    uint32_t found = kNowhere;
    float least = 1e30F;
    for (uint32_t i = among.first; i < among.end; ++i) {
      const float its_cost = cost(i);
      if (its_cost >= least || !suits(i)) continue;
      least = its_cost;
      found = i;
    }
    return found;
  }

  VRIMMEL_HD uint32_t toward_aim(uint32_t from) const {
    if (aim() < from || aim() >= all_[from].end) return all_[from].parent;
    uint32_t child = from + 1;
    while (all_[child].end <= aim()) child = all_[child].end;
    return child;
  }

  const SteeringContext& at_;
  View<RoadmapNode> all_;
  uint32_t count_;
};

}  // namespace vrimmel::steering
