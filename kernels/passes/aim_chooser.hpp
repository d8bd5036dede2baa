// Compares an agent's shortest route with the routes by way of its present aim and of a few random
// points in sight. docs/routing.md explains the rule.
#pragma once

#include "core/random.hpp"
#include "mesh/rays.hpp"
#include "passes/route_delay.hpp"

namespace vrimmel {

/// A route by way of a point. The shortest route is the one by way of the agent's own anchor.
struct Way {
  Place point{};
  RouteEstimate route;  ///< From the point on.
  float cost = RouteEstimate::kUnreachable;
  float delay = 0.0F;
  uint16_t door = 0;  ///< As in Aim.
};

/// `Routes` is MapRoutes, PathRoutes or portals::GraphRoutes.
template <class Routes>
class AimChooser {
 public:
  VRIMMEL_HD AimChooser(const World& world, Slot slot, const Goal& goal, const Routes& routes)
      : world_(&world),
        routes_(&routes),
        mesh_(world.route_mesh(goal)),
        ground_costs_(world.ground_costs(goal)),
        anchor_(world.anchor_of(slot)),
        params_(world.agents.params[slot]),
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
                                      world_->counters().step, static_cast<uint64_t>(params_.id));
    Way best;
    float to_beat = RouteEstimate::kUnreachable;
    Vec2 heading{};
    // One loop takes all the ways, so that a GPU has only one copy of the code for them.
    VRIMMEL_NO_UNROLL
    for (int turn = kShortest; turn < kRandomPoints; ++turn) {
      Point point = turn == kPresent && present != nullptr ? present->at : anchor_.point;
      if (turn >= 0) point = random_point(heading, bits >> (kBitsPerPoint * turn));
      if (turn != kShortest && point == anchor_.point) continue;
      const Way way = evaluate(point, turn == kShortest, to_beat);
      if (turn == kShortest) {
        if (way.delay <= kLeastGain) return way;  // No detour can save more than the delay.
        heading = unit(first_corner_);
        to_beat = way.cost - kLeastGain - (has_waited_ ? 0.2F : 0.02F) * way.delay;
      } else if (way.cost < to_beat) {
        if (turn == kPresent) heading = unit(offset_between(anchor_.point, point));
        to_beat = way.cost;
      } else {
        continue;
      }
      best = way;
    }
    return best;
  }

 private:
  static constexpr bool kIsOnGraph = std::is_same_v<Routes, portals::GraphRoutes>;

  /// Returns the anchor if a wall is too near in the direction that was drawn.
  VRIMMEL_HD Point random_point(Vec2 heading, uint64_t bits) const {
    constexpr float kNearest = 2.0F;    // m
    constexpr float kFarthest = 20.0F;  // m
    constexpr float kOffWalls = 0.25F;  // m
    constexpr float kShortest = 1.5F;   // m
    // These are the tangents of half of 80 and 116 degrees. An agent that waits at a door faces its
    // wall, along which the other doors lie.
    const float widest = has_waited_ ? 1.6F : 0.84F;
    const float tangent = widest * (static_cast<float>(bits & 2047U) * (1.0F / 1023.5F) - 1.0F);
    const Vec2 direction = out_of_frame(heading, Vec2{1.0F - tangent * tangent, 2.0F * tangent}) *
                           (1.0F / (1.0F + tangent * tangent));
    const float share = static_cast<float>(bits >> 11U & 1023U) * (1.0F / 1023.0F);
    const float reach = kNearest + (kFarthest - kNearest) * share + kOffWalls;
    const float metres = cast_ray(mesh_, anchor_, direction * reach).share * reach - kOffWalls;
    return metres < kShortest ? anchor_.point : shifted(anchor_.point, direction * metres);
  }

  /// Finds the triangle of a point, if the agent can walk straight to it.
  VRIMMEL_HD bool walk_to(Place& point) const {
    bool is_open = true;
    int32_t last = anchor_.triangle;
    const auto enter = [&](int32_t triangle) {
      if constexpr (kIsOnGraph) {
        const uint32_t node =
            world_->settings.journeys.timetables ? routes_->node_between(last, triangle) : kNoIndex;
        is_open = is_open && (node == kNoIndex || routes_->is_passable(node));
      }
      last = triangle;
    };
    point.triangle = walk_on_same_ground(mesh_, ground_costs_, anchor_, point.point, enter);
    return is_open && point.triangle != kNone;
  }

  VRIMMEL_HD float cost_of(const RouteEstimate& route) const {
    if constexpr (kIsOnGraph) {
      // A point in the midst of a jam has less of it ahead, but that saves the agent nothing.
      if (routes_->has_jams())
        return greater(route.cost, shortest_.cost + route.remaining - shortest_.remaining);
    }
    return route.cost;
  }

  /// Gives up on a way as soon as it cannot cost less than `to_beat`.
  VRIMMEL_HD Way evaluate(Point point, bool is_shortest, float to_beat) {
    Way way{{point, anchor_.triangle}, {}};
    if (!is_shortest && !walk_to(way.point)) return {};
    way.route = routes_->from(way.point);
    if (is_shortest) shortest_ = way.route;
    // Only `exit_choice` changes the exit.
    if (way.route.first == kNoIndex || way.route.exit != shortest_.exit) return {};
    const Vec2 offset = offset_between(anchor_.point, point);
    const float undelayed = length(offset) + cost_of(way.route);
    if (undelayed >= to_beat) return {};

    RouteDelay delay(*world_, sampler_, anchor_.point, params_.speed);
    // Going round a queue to the same door saves nobody any time, and flattens it along the wall.
    bool is_same_passage = !is_shortest && bottleneck_.is_passed_by({0.0F, 0.0F}, offset);
    if (!is_shortest)
      delay.add_leg(offset, clamped((shortest_.remaining - way.route.remaining) / length(offset),
                                    -1.0F, 1.0F));
    bool has_bottleneck = false;
    routes_->trace(way.point, way.route, [&](Point at, float passage) {
      const Vec2 from = delay.position();
      const Vec2 to = offset_between(anchor_.point, at);
      const bool goes_on = delay.add_leg(to, 1.0F);
      const Bottleneck here =
          goes_on && !has_bottleneck ? Bottleneck::at(to, passage, delay.walked()) : Bottleneck{};
      has_bottleneck = has_bottleneck || here.width > 0.0F;
      if (is_shortest) {
        if (from == Vec2{0.0F, 0.0F}) first_corner_ = to;
        if (here.width > 0.0F) bottleneck_ = here;
      } else {
        is_same_passage = is_same_passage || bottleneck_.is_passed_by(from, to) ||
                          here.is_passed_by({0.0F, 0.0F}, first_corner_);
      }
      return goes_on && !is_same_passage && undelayed + delay.at_least() < to_beat;
    });
    if (is_same_passage) return {};
    return {way.point, way.route, undelayed + delay.metres(), delay.metres(), delay.door()};
  }

  const World* world_;
  const Routes* routes_;
  MeshView mesh_;
  View<const float> ground_costs_;
  Place anchor_;
  AgentParams params_;
  bool has_waited_;  ///< At the door that its route leads through.
  delays::Sampler sampler_;
  // Of the shortest route.
  RouteEstimate shortest_;
  Vec2 first_corner_{};
  Bottleneck bottleneck_{};
};

}  // namespace vrimmel
