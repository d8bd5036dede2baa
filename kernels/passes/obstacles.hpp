// Keeps agents out of the obstacles that a program has added, and leads them along their detours.
#pragma once

#include "mesh/rays.hpp"
#include "passes/move.hpp"
#include "passes/walls.hpp"

namespace vrimmel {

/// Adds to the half-planes that SenseWalls has made. If they are too many, the strictest are kept.
template <class Model>
struct SenseObstacles : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const Body body = world.agents.body[slot];
    const float radius = world.agents.params[slot].radius;
    const float speed = world.top_speed_of(slot);
    const float reach = Model::wall_reach(world.settings, radius, speed);
    const GridBox box = GridBox::around(body.position, body.position, reach);
    bool is_near = false;
    world.obstacles.grid.for_each_overlapping(box, [&](uint32_t /*obstacle*/) { is_near = true; });
    if (!is_near) return;

    const float speed_limit = Model::speed_limit(world.settings, speed);
    const float horizon = Model::wall_horizon(world, slot);
    uint32_t& count = world.surroundings[slot].wall_planes;
    NearestWallPlanes planes;
    VRIMMEL_NO_UNROLL
    for (int k = 0; k < static_cast<int>(count); ++k) {
      const HalfPlane<float> plane = world.wall_planes[list_index(slot, k, kMaxWallPlanes)];
      planes.offer(plane, -plane.least);
    }
    world.obstacles.for_each_edge(box, body.position, [&](const Wall& edge) {
      const WallInSight seen = seen_from(edge, body.position);
      const float distance = length(seen.nearest());
      if (seen.height < 0.0F || distance >= reach) return;
      const HalfPlane<float> plane = Model::wall_plane(
          horizon, seen, distance, into_frame(edge.direction, body.velocity), radius);
      if (plane.least > -speed_limit)
        planes.offer({out_of_frame(edge.direction, plane.normal), plane.least}, -plane.least);
    });
    count = planes.store(world, slot);
  }
};

/// Corrects the moves that would end in an obstacle. That also pushes agents ahead of one that
/// moves, and out of one that has been put on them.
struct KeepOutOfObstacles : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const Point from = world.agents.body[slot].position;
    const float radius = world.agents.params[slot].radius;
    const Point wanted = world.settings.model == WalkingModel::pedestrian
                             ? world.targets[slot]
                             : world.proposals[slot].position;
    const GridBox box = GridBox::around(from, wanted, 2.0F * radius);
    Point target = wanted;
    const bool is_inside = find_way_out(world, slot, target);
    bool pushed = !is_inside;
    VRIMMEL_NO_UNROLL
    for (int round = 0; pushed && round < kRoundsOfPushes; ++round) {
      pushed = false;
      world.obstacles.for_each_edge(box, from, [&](const Wall& edge) {
        pushed |= push_clear_of(edge, from, target, radius);
      });
    }
    target = shifted(
        wanted, limited(offset_between(wanted, target), radius + distance_between(from, wanted)));
    if (!is_inside && gets_deeper(world, box, from, target, radius)) target = from;
    if (target == wanted) return;
    // A push is no motion of the agent's own, and must not fling it away.
    const Vec2 velocity = offset_between(from, target) * (1.0F / world.settings.time_step);
    redirect_move(world, slot, target, limited(velocity, length(world.proposals[slot].velocity)));
  }

 private:
  /// If the agent is in an obstacle, finds the nearest free point that no wall or door cuts off.
  /// Where other obstacles lie on all sides, it goes through them in one fixed direction.
  VRIMMEL_HD static bool find_way_out(const World& world, Slot slot, Point& target) {
    constexpr float kCovered = 1e6F;  // m
    const ObstaclesOf<View>& all = world.obstacles;
    const Place place = world.place_of(slot);
    const float radius = world.agents.params[slot].radius;
    float least = 1e30F;
    bool is_inside = false;
    all.grid.for_each_overlapping({place.point, place.point}, [&](uint32_t obstacle) {
      if (!all.holds(obstacle, place.point)) return;
      is_inside = true;
      VRIMMEL_NO_UNROLL
      for (uint32_t i = all.first_edges[obstacle]; i < all.first_edges[obstacle + 1]; ++i) {
        const Vec2 offset =
            out_of_frame(all.edges[i].direction,
                         seen_from(all.edges[i], place.point).nearest() + Vec2{0.0F, radius});
        const Point outside = shifted(place.point, offset);
        const float cost = all.any_holds(outside) ? kCovered - offset.x : length(offset);
        if (cost >= least || !in_sight(world.plan, place, outside) ||
            (world.doors.size() > 0 && !doors_allow(world, slot, place.point, outside)))
          continue;
        least = cost;
        target = outside;
      }
    });
    return is_inside;
  }

  /// Whether a move crosses an edge, or wedges the body into a gap that is too narrow for it.
  VRIMMEL_HD static bool gets_deeper(const World& world, const GridBox& box, Point from, Point to,
                                     float radius) {
    float before = radius;
    float after = radius;
    world.obstacles.for_each_edge(box, from, [&](const Wall& edge) {
      before = lesser(before, length(seen_from(edge, from).nearest()));
      after = crosses(edge.start, edge.end, from, to)
                  ? -1.0F
                  : lesser(after, length(seen_from(edge, to).nearest()));
    });
    return after < before - 3 * kMetresPerTick;
  }
};

/// Follows FollowRoute, and turns an agent that is on a detour toward its next point. In the steps
/// after which the host plans, it also decides who needs a new detour.
template <class Model>
struct FollowDetour : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const uint32_t goal = world.agents.params[slot].goal;
    if (!world.goals[goal].is_routed() || !world.follows_route(slot) ||
        world.control_of(slot) >= Control::exact)
      return;
    Detour& detour = world.detours[world.person_at(slot)];
    const bool serves_goal = detour.goal == goal + 1;
    if (serves_goal && detour.next < detour.count) advance(world, slot, detour);
    const bool is_on_it = serves_goal && detour.next < detour.count;
    if (is_on_it) head_along(world, slot, detour);

    const ObstacleNeeds needs = world.settings.obstacles;
    const uint32_t step = world.counters().step + 1;
    if (step % needs.planning_steps != 0) return;
    const bool is_stale = detour.version != needs.version;
    if (is_on_it) {
      if (is_stale || (detour.goes_on != 0 && detour.next + 4 > detour.count) ||
          !can_reach(world, slot, detour.points[detour.next], kSqueezed))
        detour.request = Detour::kObstacleAhead;
    } else if (!serves_goal || is_stale || detour.is_blocked == 0 ||
               step % (kRoundsBetweenTries * needs.planning_steps) == 0) {
      detour.request = look_ahead(world, slot);
    }
    // A path of the agent's own must begin where its detour ends.
    if (world.goals[goal].has_path && (is_on_it || detour.request != Detour::kNone))
      world.agents.nav[slot].wants_route = 1;
  }

 private:
  static constexpr float kSqueezed = 0.5F;  // Of the radius.
  static constexpr uint32_t kRoundsBetweenTries = 10;

  VRIMMEL_HD static bool can_reach(const World& world, Slot slot, Point point, float share) {
    const AgentParams params = world.agents.params[slot];
    return in_sight(world.route_mesh(world.goals[params.goal]), world.anchor_of(slot), point) &&
           world.obstacles.leave_way_free(world.agents.body[slot].position, point,
                                          share * params.radius);
  }

  VRIMMEL_HD static void advance(const World& world, Slot slot, Detour& detour) {
    constexpr float kNearEnd = 1.5F;     // m
    constexpr float kNearCorner = 3.0F;  // m
    const AgentParams params = world.agents.params[slot];
    const Point position = world.agents.body[slot].position;
    const Atlas& atlas = world.settings.atlas;
    VRIMMEL_NO_UNROLL
    while (atlas.level_at(detour.points[detour.next]) != atlas.level_at(position)) {
      if (++detour.next == detour.count) return;
    }
    const float distance = distance_between(position, detour.points[detour.next]);
    if (distance > kNearCorner) return;
    const bool is_last = detour.next + 1 == detour.count;
    const bool is_there =
        distance < 0.25F * params.radius + params.speed * world.settings.time_step;
    if (is_there || ((!is_last || distance < kNearEnd) &&
                     can_reach(world, slot, detour.points[detour.next + (is_last ? 0 : 1)], 0.9F)))
      ++detour.next;
  }

  VRIMMEL_HD static void head_along(const World& world, Slot slot, const Detour& detour) {
    const Vec2 offset =
        offset_between(world.agents.body[slot].position, detour.points[detour.next]);
    Leg leg{unit(offset), length(offset), length(offset) + detour.rest, 0.0F, unit(offset)};
    VRIMMEL_NO_UNROLL
    for (uint32_t i = detour.next + 1; i < detour.count; ++i)
      leg.remaining += length(world.settings.atlas.offset(detour.points[i - 1], detour.points[i]));
    PreferredHeading& preferred = world.preferred_headings[slot];
    preferred.heading = Model::walking_direction(world, SingleAgent(slot), leg).heading;
    preferred.remaining = leg.remaining;
    world.preferred_speeds[slot].merge_fully();  // As at the corners of walls.
  }

  VRIMMEL_HD static Detour::Request look_ahead(const World& world, Slot slot) {
    constexpr float kFar = 8.0F;   // m
    constexpr float kNear = 1.0F;  // m
    const Place place = world.place_of(slot);
    const PreferredHeading preferred = world.preferred_headings[slot];
    float metres = lesser(kFar, preferred.remaining);
    metres *= cast_ray(world.plan, place, preferred.heading * metres).share;
    const auto is_free = [&](float ahead) {
      return world.obstacles.leave_way_free(
          place.point, shifted(place.point, preferred.heading * ahead), preferred.radius);
    };
    if (is_free(metres)) return Detour::kNone;
    return is_free(lesser(kNear, metres)) ? Detour::kObstacleAhead : Detour::kObstacleNear;
  }
};

/// Follows ApplyWaitMode. An agent in a queue turns aside from an obstacle on the queue's line:
/// to the left, unless a wall is there.
struct PassObstaclesInLine : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    constexpr float kAhead = 0.6F;  // m
    constexpr int kTurns = 8;
    if (world.wait_states[slot].mode != journeys::WaitMode::in_line) return;
    PreferredHeading& preferred = world.preferred_headings[slot];
    const Place place = world.place_of(slot);
    const View<journeys::QueuePoint> points =
        world.itineraries.queue_points.from(world.trip_of(slot).point);
    const Vec2 along = unit(offset_between(points[1].at, points[0].at));
    const float ahead =
        clamped(dot(along, offset_between(place.point, points[0].at)), 0.0F, kAhead);
    const auto is_free = [&](Vec2 heading) {
      return world.obstacles.leave_way_free(place.point, shifted(place.point, heading * ahead),
                                            preferred.radius);
    };
    if (ahead < preferred.radius || (is_free(along) && is_free(preferred.heading))) return;
    VRIMMEL_NO_UNROLL
    for (int side = 1; side >= -1; side -= 2) {
      Vec2 heading = along;
      VRIMMEL_NO_UNROLL
      for (int turn = 0; turn < kTurns; ++turn) {
        if (is_free(heading)) {
          if (!in_sight(world.plan, place, shifted(place.point, heading * ahead))) break;
          preferred.heading = heading;
          return;
        }
        heading = out_of_frame(heading, Vec2{0.96F, 0.28F * to_float(side)});
      }
    }
  }
};

struct CollectDetourRequests : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const Detour& detour = world.detours[world.person_at(slot)];
    if (detour.request == Detour::kNone || world.agents.nav[slot].status == Status::left) return;
    // If the list is too short, the host enlarges it and runs this again.
    const uint32_t index = atomic_add(world.detour_request_count[0], 1);
    if (index >= world.detour_requests.size()) return;
    world.detour_requests[index].agent = agent_at(world.agents, slot);
    world.detour_requests[index].detour = detour;
  }
};

struct ApplyDetours {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.detour_request_count[0]; }
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    const DetourRequest& answer = world.detour_requests[item];
    world.detours[static_cast<uint32_t>(answer.agent.params.id) - 1] = answer.detour;
  }
};

}  // namespace vrimmel
