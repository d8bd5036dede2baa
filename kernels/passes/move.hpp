// Moves each agent by one straight walk through the navmesh, and detects arrivals.
#pragma once

#include "passes/arrive.hpp"
#include "passes/route.hpp"

namespace vrimmel {

/// Shifts `target` out of a wall that `from` faces. Returns whether a body there was in it.
VRIMMEL_HD bool push_clear_of(const Wall& wall, Point from, Point& target, float radius) {
  if (side_of(wall.start, wall.end, from) < 0) return false;
  const WallInSight seen = seen_from(wall, target);
  const float distance = length(seen.nearest());
  if (distance >= radius - kMetresPerTick) return false;
  const bool has_crossed = seen.height < 0.0F && seen.start <= 0.0F && seen.end >= 0.0F;
  const Vec2 push =
      has_crossed ? Vec2{0.0F, radius + distance} : seen.away(distance) * (radius - distance);
  target = shifted(target, out_of_frame(wall.direction, push));
  return true;
}

/// One push can undo another in a sharp corner.
inline constexpr int kRoundsOfPushes = 3;

/// Shifts `target` until a body there is clear of the walls that `from` faces.
VRIMMEL_HD Point clear_of_walls(const WallGridView& grid, uint32_t access_class, Point from,
                                Point target, float radius) {
  const WallCell cell = grid.cell_at(from, access_class);
  const float reach = 2.0F * radius + distance_between(from, target);
  bool pushed = true;
  for (int round = 0; pushed && round < kRoundsOfPushes; ++round) {
    pushed = false;
    for (uint32_t i = 0; i < cell.count && grid.near[cell.first + i].least_distance < reach; ++i)
      pushed |= push_clear_of(grid.walls[grid.near[cell.first + i].wall], from, target, radius);
  }
  return target;
}

/// Replaces an agent's move, for any model. It is for the passes between CorrectOverlaps and Move.
VRIMMEL_HD void redirect_move(const World& world, Slot slot, Point target, Vec2 velocity) {
  world.proposals[slot] = {target, velocity};
  world.targets[slot] = target;
}

template <class Model>
VRIMMEL_HD Point target_of(const World& world, Slot slot) {
  if constexpr (!Model::kCorrectsPositions) return world.proposals[slot].position;
  const Point from = world.agents.body[slot].position;
  const Point target = world.targets[slot];
  const float radius = world.agents.params[slot].radius;
  if (world.surroundings[slot].clearance - radius >= distance_between(from, target)) return target;
  return clear_of_walls(world.wall_grid, world.access_class_of(slot), from, target, radius);
}

VRIMMEL_HD bool doors_allow(const World& world, Slot slot, Point from, Point to) {
  bool allow = true;
  for_doors_crossed(world.door_grid, from, to, [&](uint32_t door, const Wall& wall) {
    const DoorState& state = world.doors[door];
    allow = allow && !world.is_closed_to(slot, door, wall) &&
            (state.interval == 0 || world.control_of(slot) >= Control::exact ||
             AgentId{journeys::bidder_of(state.bid)} == world.agents.params[slot].id);
  });
  return allow;
}

/// An agent with more metres to go is spared the costly test for an exit on the portal graph.
VRIMMEL_HD float far_from_exit(const StepSettings& settings) {
  return settings.longest_move + 3.0F;
}

template <class Model>
struct Move : EachAgentOf<Model> {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const Place from = world.place_of(slot);
    const Proposal proposal = world.proposals[slot];
    const Point target = target_of<Model>(world, slot);
    Place to = step_toward(world.plan, from, target);
    if (world.doors.size() > 0 && !doors_allow(world, slot, from.point, to.point)) to = from;
    const Vec2 moved = offset_between(from.point, to.point);
    world.agents.body[slot] = {to.point, to.point == target
                                             ? proposal.velocity
                                             : moved * (1.0F / world.settings.time_step)};
    // Both tests save a GPU memory traffic, which bounds this pass.
    if (to.triangle != from.triangle) world.agents.nav[slot].triangle = to.triangle;
    if (world.route_meshes.size() == 0) return;

    const Goal& goal = world.goals[world.agents.params[slot].goal];
    if (goal.is_routed()) advance_on_route(world, slot, goal, to.point, moved);
  }

  VRIMMEL_HD static void prefetch_inputs(const World& world, Slot /*soon*/, Slot later) {
    prefetch_read(region_of(world, later));
    const NavState& nav = world.agents.nav[later];
    prefetch_read(&world.plan[nav.triangle]);
    const Goal& goal = world.goals[world.agents.params[later].goal];
    if (goal.is_routed()) prefetch_read(world.route_mesh(goal).data() + nav.route_triangle);
  }

 private:
  VRIMMEL_HD static void advance_on_route(const World& world, Slot slot, const Goal& goal,
                                          Point position, Vec2 moved) {
    NavState& nav = world.agents.nav[slot];
    // Looking at every triangle on the way catches an exit that is thinner than one step.
    bool entered_exit = false;
    const bool may_enter =
        goal.is_exits() && !(goal.on_graph && world.preferred_headings[slot].remaining >
                                                  far_from_exit(world.settings));
    const auto enter = [&](int32_t triangle) {
      entered_exit = entered_exit || (may_enter && world.is_in_goal(goal, triangle));
    };
    enter(nav.route_triangle);
    const Place anchor = follow(world.route_mesh(goal),
                                {world.agents.anchor[slot], nav.route_triangle}, position, enter);
    world.agents.anchor[slot] = anchor.point;
    nav.route_triangle = anchor.triangle;
    if (nav.status != Status::walking || goal.is_stop || world.access_of(slot) != Access::open)
      return;

    if (world.wait_mode_of(slot) == journeys::WaitMode::paused) return;

    // An agent heading for the corner of an exit may touch it without entering a triangle.
    const PreferredHeading preferred = world.preferred_headings[slot];
    const float remaining = preferred.remaining - dot(moved, preferred.heading);
    if (goal.is_exits()) {
      if ((entered_exit && !is_off_navmesh(goal, position, anchor.point)) ||
          (remaining <= 0.0F && !world.is_barred(slot)))
        reach_exit(world, slot, goal);
      return;
    }
    const bool is_on_point = remaining <= 2.0F * preferred.radius &&
                             distance_between(position, goal.point) <= preferred.radius;
    if (is_on_point || nav.steps_held_up >= world.settings.patience_steps)
      stay_at_point(world, slot, goal, is_on_point ? Status::arrived : Status::arrived_near);
  }
};

}  // namespace vrimmel
