#pragma once

#include "steering/roadmap.hpp"

namespace vrimmel::steering {

/// Steers to the nearest unseen roadmap node, until all reachable nodes have been seen.
struct Explore : Behaviour {
  static constexpr std::string_view kName = "explore";
  static constexpr unsigned kInputs = kRoadmap;
  static constexpr std::array kParameters{Parameter{"spacing", 2.0F, 0.2F, 1000.0F, "m"},
                                          Parameter{"range", 5.0F, 0.5F, 1e5F, "m"}};
  /// After RoadmapFollower's words come a done flag, and a seen bit for each node.
  static constexpr uint32_t memory_words(uint32_t roadmap) {
    return RoadmapFollower::kWords + 2 + roadmap / 32;
  }
  float spacing;
  float range;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const RoadmapFollower follower(at);
    uint32_t& is_done = at.memory[RoadmapFollower::kWords];
    if (is_done == 0 && !follower.join()) return no_output();
    if (is_done == 0 && at.is_first_stage) {
      const View<uint32_t> seen = at.memory.from(RoadmapFollower::kWords + 1);
      const auto is_unseen = [&](uint32_t i) { return (seen[i / 32] >> (i % 32) & 1U) == 0; };
      // Each step tests a strided subset of the nodes, which bounds the cost on a large plan.
      constexpr uint32_t kLooksPerStep = 128;
      const uint32_t stride = follower.count() / kLooksPerStep + 1;
      for (uint32_t i = at.world.counters().step % stride; i < follower.count(); i += stride) {
        if (is_unseen(i) && follower.distance(i) <= range + at.radius &&
            in_sight(at.world.plan, at.place, follower.point(i))) {
          seen[i / 32] |= 1U << (i % 32);
        }
      }
      if (follower.aim() == RoadmapFollower::kNowhere || !is_unseen(follower.aim())) {
        follower.choose([&](uint32_t i) { return follower.distance(i); }, is_unseen);
      }
      is_done = follower.aim() == RoadmapFollower::kNowhere ? 1 : 0;
      follower.advance();
    }
    at.has_arrived = at.has_arrived || is_done != 0;
    return is_done != 0 ? no_output() : go(follower.velocity());
  }
};

}  // namespace vrimmel::steering
