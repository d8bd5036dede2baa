// Adjusts the preferred velocity of agents that wait, queue or cross a speed zone.
#pragma once

#include "journeys/queue.hpp"
#include "journeys/waiting_area.hpp"
#include "passes/gather.hpp"
#include "passes/route.hpp"

namespace vrimmel {

VRIMMEL_HD float zone_factor(const World& world, Point position) {
  for (auto zone = static_cast<uint32_t>(world.itineraries.zone_factors.size()); zone-- > 0;) {
    if (contains(world.itineraries.zones, zone, position))
      return world.itineraries.zone_factors[zone];
  }
  return 1.0F;
}

/// Whether a step ends in the agent's goal area.
VRIMMEL_HD bool stays_in_area(const World& world, Slot slot, Vec2 step) {
  const Goal& goal = world.goals[world.agents.params[slot].goal];
  const Place anchor = world.anchor_of(slot);
  const WalkEnd end = walk(world.route_mesh(goal), anchor, shifted(anchor.point, step));
  return end.reached() && world.is_in_goal(goal, end.triangle);
}

/// Runs after FollowRoute, and rewrites only the agent's own preferred heading and speed.
struct ApplyWaitMode : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace journeys;
    const WaitState wait_state = world.wait_states[slot];
    PreferredHeading& preferred = world.preferred_headings[slot];
    PreferredSpeed& pace = world.preferred_speeds[slot];
    if (wait_state.mode == WaitMode::paused) {
      preferred = {{0.0F, 0.0F}, kNoRightOfWay, preferred.radius};
    } else if (wait_state.mode == WaitMode::settled) {
      constexpr float kStroll = 0.4F;  // m/s
      const Vec2 desired = preferred.remaining > 0.0F ? way_back_in(world, slot, preferred.heading)
                                                      : way_to_more_space(world, slot);
      preferred = {unit(desired), kNoRightOfWay, preferred.radius};
      pace.wanted = lesser(pace.wanted, kStroll * lesser(length(desired), 1.0F));
    } else if (wait_state.mode == WaitMode::joining) {
      preferred.remaining += world.itineraries.service_points[wait_state.place].length;
    } else if (wait_state.mode == WaitMode::in_line) {
      constexpr float kBraking = 0.4F;  // s
      const PlaceInLine place =
          place_in_line(world, world.trip_of(slot), world.agents.body[slot].position);
      preferred = {place.heading, place.to_head, preferred.radius};
      const float to_walk = greater(place.to_head, place.aside - kQueueReach);
      pace.wanted = lesser(pace.free, greater(to_walk, 0.0F) / kBraking);
    } else if (wait_state.mode == WaitMode::kept_out) {
      constexpr float kStandOff = 0.6F;  // m
      constexpr float kBraking = 0.5F;   // s
      pace.wanted = lesser(pace.wanted, greater(preferred.remaining - kStandOff, 0.0F) / kBraking);
      preferred.remaining += kBeyondRoutes;
    } else if (wait_state.mode == WaitMode::closing_up) {
      close_up(world, slot, world.itineraries.waiting_areas[wait_state.place]);
    }
  }

 private:
  /// Once it has found a spot, an agent moves straight up to the line as far as there is room.
  VRIMMEL_HD static void close_up(const World& world, Slot slot,
                                  const journeys::WaitingAreaLayout& area) {
    constexpr float kArmsLength = 0.15F;  // m
    constexpr float kBraking = 0.5F;      // s
    PreferredHeading& preferred = world.preferred_headings[slot];
    const Vec2 offset = journeys::offset_to_line(world, area, world.agents.body[slot].position);
    if (world.trip_of(slot).phase == journeys::Phase::settled && preferred.remaining <= 0.0F) {
      PreferredSpeed& pace = world.preferred_speeds[slot];
      const float reach = preferred.radius + kArmsLength;
      preferred.heading = unit(offset);
      const bool has_room = stays_in_area(world, slot, preferred.heading * kArmsLength);
      pace.wanted =
          has_room ? lesser(pace.free, greater(length(offset) - reach, 0.0F) / kBraking) : 0.0F;
    }
    preferred.remaining = length(offset);
  }

  /// A wall pushes as the agent's mirror image would. Otherwise a crowd would press its outermost
  /// agents into a tight file along the wall.
  VRIMMEL_HD static Vec2 push_of_walls(const World& world, Slot slot, float gap) {
    const Surroundings around = world.surroundings[slot];
    const float reach = world.agents.params[slot].radius + 0.5F * gap;
    Vec2 push{0.0F, 0.0F};
    if (around.clearance >= reach) return push;
    for_listed_walls(
        world.wall_grid, static_cast<int32_t>(around.near.first),
        static_cast<int32_t>(around.near.count), [&] { return reach; },
        [&](const Wall& wall, bool /*is_wanted*/) {
          const WallInSight seen = seen_from(wall, world.agents.body[slot].position);
          const float distance = length(seen.nearest());
          if (seen.height < 0.0F || distance >= reach || !seen.is_nearest_of_contour()) return;
          push = push + out_of_frame(wall.direction, seen.away(distance)) *
                            (2.0F * (reach - distance) / gap);
        });
    return push;
  }

  /// An agent that was pushed out of its area goes back, but does not press against those in it.
  VRIMMEL_HD static Vec2 way_back_in(const World& world, Slot slot, Vec2 inward) {
    constexpr float kGap = 0.2F;  // m
    return inward + push_of_neighbours(world, slot, kGap, push_of_walls(world, slot, kGap)) * 2.0F;
  }

  /// A push away from close neighbours and walls that stays within the waiting area, so that a
  /// crowd evens out and leaves room at the entrance.
  VRIMMEL_HD static Vec2 way_to_more_space(const World& world, Slot slot) {
    const uint32_t area = world.wait_states[slot].place;
    const float gap = world.itineraries.waiting_areas[area].personal_space;
    const Vec2 push = push_of_neighbours(world, slot, gap, push_of_walls(world, slot, gap));
    if (push == Vec2{0.0F, 0.0F}) return push;
    const bool stays_in = stays_in_area(world, slot, unit(push) * world.agents.params[slot].radius);
    return push * (stays_in ? 1.0F : 0.0F);
  }
};

/// Runs after steering. It writes the agent's own speed and, unless it is queueing, its heading. It
/// reads a neighbour's heading only if that neighbour is queueing, so there is no race.
struct ApplySpeedFactors : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace journeys;
    PreferredSpeed& pace = world.preferred_speeds[slot];
    const Point position = world.agents.body[slot].position;
    const float time = static_cast<float>(world.counters().step) * world.settings.time_step;
    const float factor = zone_factor(world, position) *
                         smoke::speed_factor(smoke::extinction_at(world.smoke, position, time));
    if (factor != 1.0F) {
      pace.wanted *= factor;
      pace.free *= factor;
      if (world.settings.steering.has_avoidance_params)
        world.avoidance_params[slot].speed_limit *= factor;
    }
    if (!world.settings.journeys.trips) return;
    const WaitState wait_state = world.wait_states[slot];
    if (wait_state.mode == WaitMode::paused) pace.wanted = 0.0F;
    if (wait_state.mode < WaitMode::barred) return;
    constexpr float kTimeGap = 0.4F;  // s
    const float room = wait_state.mode == WaitMode::in_line ? gap_in_line(world, slot, wait_state)
                                                            : gap_in_crowd(world, slot, wait_state);
    pace.wanted = lesser(pace.wanted, greater(room, 0.0F) / kTimeGap);
  }

 private:
  VRIMMEL_HD static bool waits_alike(journeys::WaitState own, journeys::WaitState theirs) {
    using journeys::WaitMode;
    // Those who are too many for a row of queues wait behind it as one crowd.
    if (own.mode == WaitMode::joining && theirs.mode == WaitMode::joining)
      return own.choice == theirs.choice;
    const auto kind_of = [](WaitMode mode) {
      return mode == WaitMode::joining ? WaitMode::in_line : mode;
    };
    return kind_of(own.mode) == kind_of(theirs.mode) && own.place == theirs.place;
  }

  /// The gap that an agent keeps to the bodies ahead. It is least at the front of a stage.
  VRIMMEL_HD static float polite_gap(journeys::WaitMode mode, float remaining) {
    constexpr float kUsual = 0.3F;       // m
    constexpr float kAtFront = 0.18F;    // m
    constexpr float kWidening = 0.006F;  // For each metre from the front.
    if (mode != journeys::WaitMode::closing_up) return kUsual;
    return lesser(kAtFront + kWidening * remaining, kUsual);
  }

  /// Calls `visit(other, lead)` for each neighbour that waits for the same thing and is ahead. That
  /// is a strict order, so no two agents wait for each other.
  template <class Visit>
  VRIMMEL_HD static void for_those_ahead(const World& world, Slot slot,
                                         journeys::WaitState wait_state, Visit&& visit) {
    using journeys::WaitMode;
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (other == slot) break;
      const journeys::WaitState theirs = world.wait_states[other];
      if (!waits_alike(wait_state, theirs)) continue;
      // An agent walking back along a queue to its end does not wait for those in it.
      if (wait_state.mode == WaitMode::joining && theirs.mode == WaitMode::in_line &&
          dot(world.preferred_headings[slot].heading, world.preferred_headings[other].heading) <
              -0.5F) {
        continue;
      }
      const float lead =
          world.preferred_headings[slot].remaining - world.preferred_headings[other].remaining;
      if (lead > 0.0F ||
          (lead == 0.0F && world.agents.params[other].id < world.agents.params[slot].id)) {
        visit(other, lead);
      }
    }
  }

  /// Nobody waits for an agent that has been pushed far aside. Those who keep it from coming back
  /// may in turn be waiting for the line to move.
  VRIMMEL_HD static bool is_out_of_line(const World& world, Slot slot) {
    using namespace journeys;
    return world.wait_states[slot].mode == WaitMode::in_line &&
           place_in_line(world, world.trip_of(slot), world.agents.body[slot].position)
               .is_out_of_line(world.agents.params[slot].radius);
  }

  VRIMMEL_HD static float gap_in_line(const World& world, Slot slot,
                                      journeys::WaitState wait_state) {
    float least = 1e9F;
    for_those_ahead(world, slot, wait_state, [&](Slot other, float lead) {
      if (lead < least && !is_out_of_line(world, other)) least = lead;
    });
    return least - world.itineraries.service_points[wait_state.place].spacing;
  }

  /// Forbids fanning out near a queue's tail, where a crowd would block the line.
  VRIMMEL_HD static bool may_turn(const World& world, Slot slot, journeys::WaitState wait_state) {
    constexpr float kWellBehind = 0.8F;  // m
    if (wait_state.mode != journeys::WaitMode::joining) return true;
    const journeys::ServicePoint& service_point =
        world.itineraries.service_points[wait_state.place];
    const uint32_t last = service_point.first_point + service_point.point_count - 1;
    const Point end = world.itineraries.queue_points[last].at;
    const Vec2 back = unit(offset_between(world.itineraries.queue_points[last - 1].at, end));
    return dot(back, offset_between(end, world.agents.body[slot].position)) > kWellBehind;
  }

  /// Turns the agent to where it gets farthest without nearing an agent ahead, so that a waiting
  /// crowd gathers round a door rather than in single file. Returns that free distance.
  VRIMMEL_HD static float gap_in_crowd(const World& world, Slot slot,
                                       journeys::WaitState wait_state) {
    constexpr float kFarEnough = 1.0F;    // m
    constexpr float kWorthATurn = 0.05F;  // m
    constexpr int kWays = 5;
    constexpr std::array<Vec2, kWays> kTurns{
        {{1.0F, 0.0F}, {0.8F, -0.6F}, {0.8F, 0.6F}, {0.28F, -0.96F}, {0.28F, 0.96F}}};
    PreferredHeading& preferred = world.preferred_headings[slot];
    const float gap = polite_gap(wait_state.mode, preferred.remaining);
    std::array<float, kWays> rooms{kFarEnough, kFarEnough, kFarEnough, kFarEnough, kFarEnough};
    for_those_ahead(world, slot, wait_state, [&](Slot other, float /*lead*/) {
      const Vec2 offset = into_frame(preferred.heading, world.offset_to(slot, other));
      const float apart = preferred.radius + world.agents.params[other].radius + gap;
      VRIMMEL_UNROLL
      for (int way = 0; way < kWays; ++way) {
        const Vec2 seen = into_frame(kTurns[way], offset);
        if (seen.x > 0.0F && magnitude(seen.y) < apart)
          rooms[way] = lesser(rooms[way], seen.x - square_root(apart * apart - seen.y * seen.y));
      }
    });
    Vec2 turn = kTurns[0];
    float room = rooms[0];
    float gain = may_turn(world, slot, wait_state) ? greater(room, 0.0F) + kWorthATurn : kFarEnough;
    VRIMMEL_UNROLL
    for (int way = 1; way < kWays; ++way) {
      if (rooms[way] * kTurns[way].x <= gain) continue;
      turn = kTurns[way];
      room = rooms[way];
      gain = room * turn.x;
    }
    preferred.heading = out_of_frame(preferred.heading, turn);
    return room < kFarEnough ? room : 1e9F;
  }
};

}  // namespace vrimmel
