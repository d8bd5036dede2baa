// Computes each agent's preferred heading and speed from its route or its aim.
#pragma once

#include "models/encounter.hpp"
#include "passes/aim.hpp"
#include "routing/own_path.hpp"

namespace vrimmel {

/// An agent that makes less progress than this, in m/s, may be held up.
inline constexpr float kHeldUpSpeed = 0.2F;

/// An anchor nearer than this many metres is as good as the agent's own position.
inline constexpr float kNearAnchor = 0.03F;

/// Whether an arrived neighbour blocks the way, standing on the goal or in the crowd around it.
VRIMMEL_HD bool goal_is_taken(const World& world, Slot self, const Goal& goal) {
  const float arms_length = goal.destination == kNoGathering ? 0.25F : 0.4F;  // m
  const Point position = world.agents.body[self].position;
  const float radius = world.agents.params[self].radius;
  for (int rank = 0; rank < kMaxNeighbours; ++rank) {
    const Slot other = world.neighbour(self, rank);
    if (other == self) break;
    const Point theirs = world.agents.body[other].position;
    const AgentParams params = world.agents.params[other];
    const float touching = radius + params.radius;
    if (distance_between(position, theirs) > touching + arms_length) continue;
    if (world.agents.nav[other].status == Status::walking) continue;
    const bool is_ahead =
        distance_between(theirs, goal.point) < distance_between(position, goal.point);
    const bool claims_goal =
        distance_between(world.goals[params.goal].point, goal.point) < touching ||
        distance_between(theirs, goal.point) < touching;
    if (is_ahead && claims_goal) return true;
  }
  return false;
}

/// Whether a point is on the goal's side of the doorways, and for a gathering without any, behind
/// no wall.
VRIMMEL_HD bool is_in_room_of(const World& world, const Goal& goal, Point point) {
  const Gathering& gathering = world.gatherings[goal.destination];
  return gathering.room == kNoRoom ? gathering.holds(offset_between(goal.point, point))
                                   : contains(world.rooms, gathering.room, point);
}

/// An agent that is held up short of the gathering presses on, and the others make room. If they
/// cannot for a long time it arrives where it is, but never outside a room that has space left.
VRIMMEL_HD bool has_reached_gathering(const World& world, Slot slot, const Goal& goal) {
  constexpr uint32_t kLongerPatience = 40;
  if (goal.destination == kNoGathering) return true;
  const Gathering& gathering = world.gatherings[goal.destination];
  const Point position = world.agents.body[slot].position;
  const float radius = world.agents.params[slot].radius;
  if (gathering.is_room_full(radius)) return true;
  const bool is_inside = is_in_room_of(world, goal, position);
  if (world.counters().step % kLongerPatience == 0) return is_inside || gathering.room == kNoRoom;
  return is_inside && gathering.reaches(offset_between(goal.point, position), radius);
}

/// In a large gathering, the density alone stops an agent, even with a gap in front of it.
VRIMMEL_HD bool is_amid_gathering(const World& world, Slot slot, const Goal& goal) {
  if (goal.destination == kNoGathering) return false;
  const Gathering& gathering = world.gatherings[goal.destination];
  constexpr float kLooseness = 1.2F;
  constexpr float kEdge = 0.6F;  // m
  const Point position = world.agents.body[slot].position;
  return gathering.is_large() &&
         distance_between(goal.point, position) < kLooseness * gathering.extent_of_crowd + kEdge &&
         is_in_room_of(world, goal, position);
}

/// Gathering::way_round() for an agent. Zero if it heads for no gathering or a wall is in the way.
VRIMMEL_HD Vec2 way_round_gathering(const World& world, Slot slot) {
  const AgentParams params = world.agents.params[slot];
  const Goal& goal = world.goals[params.goal];
  if (!goal.is_point() || goal.destination == kNoGathering) return {0.0F, 0.0F};
  const Place place = world.place_of(slot);
  const Vec2 heading =
      world.gatherings[goal.destination].way_round(offset_between(goal.point, place.point));
  // Where an obstacle cuts off the way round, an agent would go to and fro for ever. So now and
  // then, those who get no farther on that way head straight for the goal.
  const bool gives_up = world.counters().step / (4 * world.settings.patience_steps) % 4 == 3 &&
                        dot(world.agents.body[slot].velocity, heading) < kHeldUpSpeed;
  const bool is_free =
      !(heading == Vec2{0.0F, 0.0F}) && !gives_up && is_in_room_of(world, goal, place.point) &&
      in_sight(world.plan, place, shifted(place.point, heading * (4.0F * params.radius)));
  return is_free ? heading : Vec2{0.0F, 0.0F};
}

/// The agent's region in its shortest path map, or null if it follows none.
VRIMMEL_HD const MapRegion* region_of(const World& world, Slot slot) {
  const Goal& goal = world.goals[world.agents.params[slot].goal];
  if (!goal.has_map()) return nullptr;
  return &world.maps.regions[goal.map + world.agents.nav[slot].route_triangle];
}

VRIMMEL_HD void prefetch_cones(const World& world, Slot slot) {
  constexpr size_t kUsualCones = 12;  // A fixed count avoids an unpredictable branch.
  const MapRegion* region = region_of(world, slot);
  if (region == nullptr) return;
  const VisibilityCone* first = world.maps.cones.data() + region->first;
  const size_t last = region->count;
  VRIMMEL_UNROLL
  for (size_t i = 0; i < kUsualCones; i += 2) prefetch_read(first + (i < last ? i : last));
}

struct Preferred {
  PreferredHeading heading;
  PreferredSpeed speed;
};

/// Writes the preferred heading and speed, and the fields of NavState that no neighbour reads.
template <class Model>
struct FollowRoute : EachAgentOf<Model> {
  using Following = Model;

  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const Preferred preferred = follow_route(world, slot);
    world.preferred_headings[slot] = preferred.heading;
    world.preferred_speeds[slot] = preferred.speed;
  }

  VRIMMEL_HD static Preferred follow_route(const World& world, Slot slot) {
    const AgentParams params = world.agents.params[slot];
    const Goal& goal = world.goals[params.goal];
    NavState& nav = world.agents.nav[slot];
    Leg leg{goal.direction, kNoRightOfWay, kNoRightOfWay, 0.0F, goal.direction};
    float remaining = kNoRightOfWay;
    bool moves = goal.kind == GoalKind::direction;
    if (goal.is_routed() && nav.status != Status::arrived_near) {
      leg = next_leg(world, slot, goal, nav);
      const bool walking = nav.status == Status::walking;
      moves = walking || leg.remaining > params.radius;
      if (walking) remaining = leg.remaining;
      if (walking && goal.is_point() && !goal.is_stop) count_hold_up(world, slot, goal, leg, nav);
    }

    const WalkingDirection<float> walking_direction =
        moves ? Model::walking_direction(world, SingleAgent(slot), leg) : WalkingDirection<float>{};
    float speed = moves ? params.speed : 0.0F;
    if (goal.is_point()) speed = braked(world, speed, leg);
    return {
        {walking_direction.heading, remaining, params.radius},
        {speed, params.speed, walking_direction.least_speed,
         PreferredSpeed::room_of(walking_direction.clearance_left,
                                 walking_direction.clearance_right, walking_direction.merging)}};
  }

  VRIMMEL_HD static void prefetch_inputs(const World& world, Slot soon, Slot later) {
    prefetch_read(world.aims.data() + world.person_at(later));
    prefetch_read(&world.agents.body[world.neighbour(later, 3)]);  // For pedestrian::crowdedness().
    prefetch_read(world.wall_grid.near.data() + world.surroundings[later].near.first);
    if (!is_refresh_step(world)) return;
    prefetch_read(region_of(world, later));
    prefetch_cones(world, soon);
  }

  /// The speed from which an agent can stop at its point goal.
  template <class F>
  VRIMMEL_HD static F braked(const World& world, F speed, const LegOf<F>& leg) {
    return lesser(speed, leg.remaining / Model::braking_time(world.settings));
  }

 private:
  VRIMMEL_HD static Leg next_leg(const World& world, Slot slot, const Goal& goal, NavState& nav) {
    const Place anchor = world.anchor_of(slot);
    bool on_route = true;
    Leg leg{};
    Aim& aim = world.aims[world.person_at(slot)];
    // The last leg to an exit is the shared route's, which leads to the nearest part of it.
    const bool on_path =
        goal.has_path && (goal.is_point() || nav.corner + 1 < goal.count) && !world.is_barred(slot);
    const bool keeps_aim = may_keep(world, slot, aim);
    if (on_path && !(keeps_aim && aim.is_detour != 0)) {
      if (aim.is_detour != 0) aim = {};
      const View<const Corner> path = world.paths.from(goal.first);
      const AgentParams params = world.agents.params[slot];
      const float near = params.radius + params.speed * world.settings.time_step;
      const PathProgress next =
          advance_on_path(world.route_mesh(goal), path, goal.count, nav.corner, anchor, near);
      nav.corner = next.corner;
      // A replanning request stays set until the host answers, or an agent that oscillates at a
      // corner could be missed every time.
      on_route = next.in_sight && nav.wants_route == 0;
      leg = leg_to(path[next.corner], anchor.point);
    } else {
      // AimOnGraph has already renewed the aims on the portal graph.
      if (!keeps_aim && !goal.on_graph) aim_on_map(world, slot, goal, aim);
      leg = eased_at_cost_portal(aim.leg_from(anchor.point));
    }

    const Point position = world.agents.body[slot].position;
    if (!(position == anchor.point)) {
      const Vec2 back = offset_between(position, anchor.point);
      const bool is_off = is_off_navmesh(goal, position, anchor.point);
      if (is_off)
        leg = {unit(back), length(back), length(back) + leg.remaining, 0.0F, leg.direction};
      on_route = on_route && !is_off && !has_lost_anchor(world, slot, goal, length(back));
    }
    nav.wants_route = on_route ? 0 : 1;
    return leg;
  }

  /// Whether an agent stands farther from its anchor than the walls explain. It has then been
  /// pushed through a gap that is a little too narrow for it, and its anchor has stayed behind.
  VRIMMEL_HD static bool has_lost_anchor(const World& world, Slot slot, const Goal& goal,
                                         float distance) {
    constexpr float kStanding = 0.02F;  // m/s
    const Vec2 velocity = world.agents.body[slot].velocity;
    return distance > kNearAnchor && dot(velocity, velocity) < kStanding * kStanding &&
           distance > 4.0F * (goal.clearance - world.surroundings[slot].clearance);
  }

  VRIMMEL_HD static void count_hold_up(const World& world, Slot slot, const Goal& goal,
                                       const Leg& leg, NavState& nav) {
    const Vec2 velocity = world.agents.body[slot].velocity;
    // An agent that walks round a gathering gets no nearer, but is not blocked.
    const bool creeps = dot(velocity, leg.direction) < kHeldUpSpeed &&
                        (length(velocity) < 2.0F * kHeldUpSpeed ||
                         way_round_gathering(world, slot) == Vec2{0.0F, 0.0F});
    if (creeps && (goal_is_taken(world, slot, goal) || is_amid_gathering(world, slot, goal))) {
      if (has_reached_gathering(world, slot, goal)) ++nav.steps_held_up;
    } else if (nav.steps_held_up > 0) {
      --nav.steps_held_up;
    }
  }
};

/// Lists the agents that have lost their route, for the host to replan.
struct CollectRouteRequests : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const NavState nav = world.agents.nav[slot];
    if (nav.wants_route == 0 || nav.status == Status::left) return;
    // If the list is too short, the host enlarges it and runs this again.
    const uint32_t index = atomic_add(world.counters().route_requests, 1);
    if (index < world.route_requests.size()) {
      world.route_requests[index] = {slot, agent_at(world.agents, slot)};
    }
  }
};

struct ClearRouteRequests : Once {
  VRIMMEL_HD static void run(const World& world, uint32_t /*item*/) {
    world.counters().route_requests = 0;
  }
};

struct ApplyRouteUpdates {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.route_updates.size(); }
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    const RouteUpdate update = world.route_updates[item];
    world.agents.anchor[update.slot] = update.anchor.point;
    NavState& nav = world.agents.nav[update.slot];
    nav.route_triangle = update.anchor.triangle;
    nav.corner = 0;
    nav.wants_route = 0;
    world.aims[world.person_at(update.slot)].goal = 0;
    Goal& goal = world.goals[world.agents.params[update.slot].goal];
    if (goal.has_path) {
      goal.first = update.first_corner;
      goal.count = update.corner_count;
    }
  }
};

}  // namespace vrimmel
