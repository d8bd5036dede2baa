// Compares an agent's shortest route with the routes by way of its present aim and of a few random
// points in sight. docs/routing.md explains the rule.
#pragma once

#include "core/random.hpp"
#include "mesh/rays.hpp"
#include "passes/route_delay.hpp"
#include "routing/own_path.hpp"

namespace vrimmel {

/// A route by way of a point. The shortest route is the one by way of the agent's own anchor.
struct Way {
  Place point{};
  RouteEstimate route;  ///< From the point on.
  float cost = RouteEstimate::kUnreachable;
  float delay = 0.0F;
  uint16_t door = 0;  ///< As in Aim.
};

/// `Routes` is MapRoutes, PathRoutes or portals::GraphRoutes. `Samples` is as for RouteDelay.
template <class Routes, class Samples>
class AimChooser {
 public:
  VRIMMEL_HD AimChooser(const World& world, Slot slot, const Goal& goal, const Routes& routes)
      : world_(&world),
        routes_(&routes),
        mesh_(world.route_mesh(goal)),
        ground_costs_(world.ground_costs(goal)),
        anchor_(world.anchor_of(slot)),
        params_(world.agents.params[slot]),
        pace_(length(world.agents.body[slot].velocity) / greater(params_.speed, kTiny)),
        own_door_(world.aims[world.person_at(slot)].door),
        has_waited_(world.settings.journeys.timetables &&
                    world.awaited_nodes[world.person_at(slot)] != 0),
        sampler_(world.settings.routing.delay_grid, world.delay_grid.tiles, world.delays,
                 anchor_.point) {}

  /// `present` is the agent's detour, or null. If the result has no route, there is no choice.
  VRIMMEL_HD Way choose(const Aim* present) {
    constexpr float kLeastGain = 0.5F;  // m
    constexpr int kShortest = -2;
    constexpr int kPresent = -1;
    constexpr int kRandomPoints = 3;
    constexpr uint32_t kBitsPerPoint = 21;
    const uint64_t bits = random_bits(world_->settings.routing.seed, Purpose::aim,
                                      world_->counters().step, world_->lasting_id(params_.id));
    Way best;
    float to_beat = RouteEstimate::kUnreachable;
    float delay = 0.0F;  // On the shortest route.
    bool is_in_queue = false;
    Vec2 heading{};
    // One loop takes all the ways, so that a GPU has only one copy of the code for them.
    VRIMMEL_NO_UNROLL
    for (int turn = kShortest; turn < kRandomPoints; ++turn) {
      // An agent at a door faces its wall, along which the other doors lie. Leaving a queue for one
      // of them must gain clearly, or agents would swap between queues.
      const bool looks_aside =
          turn >= 0 && (has_waited_ || (is_in_queue && turn == kRandomPoints - 1));
      const float margin = has_waited_ ? 0.1F : 0.3F;
      const float limit = to_beat - (looks_aside ? margin * delay : 0.0F);
      Place by_way_of{turn == kPresent && present != nullptr ? present->at : anchor_.point,
                      anchor_.triangle};
      if (turn >= 0) by_way_of = random_point(heading, looks_aside, bits >> (kBitsPerPoint * turn));
      const Point point = by_way_of.point;
      if (turn != kShortest && point == anchor_.point) continue;
      const Way way = evaluate(by_way_of, turn == kShortest, limit);
      if (turn == kShortest) {
        if (way.delay <= kLeastGain) return way;  // No detour can save more than the delay.
        heading = unit(first_corner_);
        delay = way.delay;
        is_in_queue = way.door != 0 || (bottleneck_.width > 0.0F && pace_ < 0.25F);
      } else if (way.cost >= limit) {
        continue;
      }
      if (turn == kPresent) heading = unit(offset_between(anchor_.point, point));
      to_beat = way.cost - (turn == kShortest ? kLeastGain + 0.02F * delay : 0.0F);
      best = way;
    }
    return best;
  }

 private:
  static constexpr bool kIsOnGraph = std::is_same_v<Routes, portals::GraphRoutes>;

  /// Returns the anchor if a wall is too near in the direction that was drawn. The triangle is that
  /// in which the ray ended, and may lie just beyond the point.
  VRIMMEL_HD Place random_point(Vec2 heading, bool looks_aside, uint64_t bits) const {
    constexpr float kNearest = 2.0F;    // m
    constexpr float kFarthest = 20.0F;  // m
    constexpr float kOffWalls = 0.25F;  // m
    constexpr float kShortest = 1.5F;   // m
    // These are the tangents of half of 116 and 80 degrees.
    const float widest = looks_aside ? 1.6F : 0.84F;
    const float tangent = widest * (static_cast<float>(bits & 2047U) * (1.0F / 1023.5F) - 1.0F);
    const Vec2 direction = out_of_frame(heading, Vec2{1.0F - tangent * tangent, 2.0F * tangent}) *
                           (1.0F / (1.0F + tangent * tangent));
    const float share = static_cast<float>(bits >> 11U & 1023U) * (1.0F / 1023.0F);
    const float reach = kNearest + (kFarthest - kNearest) * share + kOffWalls;
    const Hit hit = cast_ray(mesh_, anchor_, direction * reach);
    const float metres = hit.share * reach - kOffWalls;
    return {metres < kShortest ? anchor_.point : shifted(anchor_.point, direction * metres),
            hit.triangle};
  }

  VRIMMEL_HD float ground_cost(int32_t triangle) const {
    return ground_costs_.size() > 0 ? ground_costs_[triangle] : 1.0F;
  }

  /// The cost of walking straight to a point, whose triangle it finds. The triangle that is given
  /// is a guess, and if it is right, the point must be in sight.
  VRIMMEL_HD float walk_to(Place& point) const {
    const bool is_plain_ground =
        ground_costs_.size() == 0 && !(kIsOnGraph && world_->settings.journeys.timetables);
    if (is_plain_ground && holds(mesh_[point.triangle], point.point))
      return distance_between(anchor_.point, point.point);
    bool is_open = true;
    float mean_cost = ground_cost(anchor_.triangle);
    int32_t last = anchor_.triangle;
    const WalkEnd end = walk(mesh_, anchor_, point.point, [&](int32_t triangle) {
      if constexpr (kIsOnGraph) is_open = is_open && world_->may_step(*routes_, last, triangle);
      if (const float rise = ground_cost(triangle) - ground_cost(last); rise != 0.0F) {
        const int edge = leaving_edge(mesh_[last], anchor_.point, point.point);
        mean_cost +=
            rise * (1.0F - share_before_edge(mesh_[last], edge, anchor_.point, point.point));
        // A path knows only its length, which compares costs only on one kind of ground.
        is_open = is_open && !std::is_same_v<Routes, PathRoutes>;
      }
      last = triangle;
    });
    point.triangle = end.triangle;
    return is_open && end.reached() ? mean_cost * distance_between(anchor_.point, point.point)
                                    : RouteEstimate::kUnreachable;
  }

  VRIMMEL_HD float cost_of(const Way& way) const {
    const float cost = way.route.cost * ground_cost(way.point.triangle);
    if constexpr (kIsOnGraph) {
      // A point in the midst of a jam has less of it ahead, but that saves the agent nothing.
      if (routes_->has_jams()) {
        return greater(cost, ground_cost(anchor_.triangle) *
                                 (shortest_.cost + way.route.remaining - shortest_.remaining));
      }
    }
    return cost;
  }

  /// Gives up on a way as soon as it cannot cost less than `to_beat`.
  VRIMMEL_HD Way evaluate(Place by_way_of, bool is_shortest, float to_beat) {
    Way way{by_way_of, {}};
    const float walk = is_shortest ? 0.0F : walk_to(way.point);
    if (walk >= to_beat) return {};
    way.route = routes_->from(way.point);
    if (is_shortest) shortest_ = way.route;
    // Only `exit_choice` changes the exit.
    if (way.route.first == kNoIndex || way.route.exit != shortest_.exit) return {};
    const Vec2 offset = offset_between(anchor_.point, way.point.point);
    const float undelayed = walk + cost_of(way);
    if (undelayed >= to_beat) return {};

    RouteDelay<Samples> delay(*world_, sampler_, anchor_.point, params_.speed, own_door_);
    // Going round a queue to the same door saves nobody any time, and flattens it along the wall.
    bool is_same_passage = !is_shortest && bottleneck_.is_passed_by({0.0F, 0.0F}, offset);
    if (!is_shortest)
      delay.add_leg(offset, clamped((shortest_.remaining - way.route.remaining) / length(offset),
                                    -1.0F, 1.0F));
    Bottleneck own{};
    // The same crowd takes longer to pass a narrower passage. A way that touches no corner of one
    // is taken to be as wide as the shortest route.
    const float least_factor = bottleneck_.flow_width() / Bottleneck{}.flow_width();
    routes_->trace(way.point, way.route, [&](Point at, float passage) {
      const Vec2 from = delay.position();
      const Vec2 to = offset_between(anchor_.point, at);
      const bool goes_on = delay.add_leg(to, 1.0F);
      const Bottleneck here =
          goes_on && own.width == 0.0F ? Bottleneck::at(to, passage, delay.walked()) : Bottleneck{};
      if (here.width > 0.0F) own = here;
      if (is_shortest) {
        if (from == Vec2{0.0F, 0.0F}) first_corner_ = to;
        bottleneck_ = own;
      } else {
        is_same_passage = is_same_passage || bottleneck_.is_passed_by(from, to) ||
                          here.is_passed_by({0.0F, 0.0F}, first_corner_);
      }
      return goes_on && !is_same_passage && undelayed + least_factor * delay.at_least() < to_beat;
    });
    if (is_same_passage) return {};
    const float metres = delay.metres(greater(bottleneck_.flow_width(), 1.0F) /
                                      (own.width > 0.0F ? own : bottleneck_).flow_width());
    return {way.point, way.route, undelayed + metres, metres, delay.door()};
  }

  const World* world_;
  const Routes* routes_;
  MeshView mesh_;
  View<const float> ground_costs_;
  Place anchor_;
  AgentParams params_;
  float pace_;  ///< The present speed, as a share of the free speed.
  uint16_t own_door_;
  bool has_waited_;  ///< At the door that its route leads through.
  delays::Sampler sampler_;
  // Of the shortest route.
  RouteEstimate shortest_;
  Vec2 first_corner_{};
  Bottleneck bottleneck_{};
};

}  // namespace vrimmel
