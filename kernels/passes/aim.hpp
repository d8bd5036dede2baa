// Finds the next corner of an agent's route, and keeps it as the agent's aim. A corner that is far
// away is looked up only twice a second, because it seldom changes.
#pragma once

#include "state/world.hpp"

namespace vrimmel {

/// In multiples of Goal::clearance: farther from the anchor than a room's corner can explain.
inline constexpr float kOffNavmesh = 1.5F;

VRIMMEL_HD bool is_off_navmesh(const Goal& goal, Point position, Point anchor) {
  return distance_between(position, anchor) > kOffNavmesh * goal.clearance;
}

VRIMMEL_HD bool is_refresh_step(const World& world) {
  return world.counters().step % world.settings.routing.refresh_steps == 0;
}

/// Whether an aim at `offset` is too far away to be reached soon. `velocity()` is the agent's.
template <class F, class Velocity>
VRIMMEL_HD MaskOf<F> is_far_aim(const StepSettings& settings, Pair<F> offset, MaskOf<F> is_detour,
                                F free_speed, Velocity&& velocity) {
  constexpr float kNearCorner = 1.5F;  // m
  constexpr float kNearDetour = 1.0F;  // m
  F near = kNearCorner;
  // On stairs a corner is always near, but a slow agent is still some steps from it.
  if (settings.atlas.has_levels()) {
    constexpr float kLeast = 0.1F;   // m
    constexpr float kNotice = 0.4F;  // s
    near = lesser(near, kLeast + kNotice * length(velocity()));
  }
  near = select(is_detour, F(kNearDetour), near) + free_speed * settings.time_step;
  return dot(offset, offset) > near * near;
}

VRIMMEL_HD bool may_keep(const World& world, Slot slot, const Aim& aim) {
  const AgentParams params = world.agents.params[slot];
  if (aim.goal != params.goal + 1 || (aim.is_detour == 0 && is_refresh_step(world))) return false;
  return is_far_aim(world.settings, offset_between(world.agents.anchor[slot], aim.at),
                    aim.is_detour != 0, params.speed,
                    [&] { return world.agents.body[slot].velocity; });
}

/// An aim at the agent's own anchor, with which it stands still.
VRIMMEL_HD Aim aim_to_stand(const World& world, Slot slot, uint16_t door) {
  return {world.agents.anchor[slot],
          {0.0F, 0.0F},
          0.0F,
          0.0F,
          world.agents.params[slot].goal + 1,
          0,
          0,
          door};
}

VRIMMEL_HD void aim_on_map(const World& world, Slot slot, const Goal& goal, Aim& aim) {
  const Place anchor = world.anchor_of(slot);
  const MapRegion region = world.maps.regions[goal.map + anchor.triangle];
  Aim found = aim_to_stand(world, slot, aim.door);
  if (region.count > 0) {
    const Corner& corner = world.maps.corners[best_cone(world.maps, region, anchor.point).corner];
    found.at = point_reached(corner, anchor.point);
    found.onward = corner.onward;
    found.remaining = corner.remaining;
    found.passage = corner.passage;
  }
  aim = found;
}

/// The table that an agent follows on the portal graph, and its route in it.
struct GraphChoice {
  portals::TableUse use;
  RouteEstimate route;
};

/// What an agent's choice of a table depends on, beside its place.
struct Walker {
  RouteHabit habit;
  float speed;
  uint32_t step;     ///< The present one.
  uint32_t awaited;  ///< As in portals::TableUse.
  bool avoids_lifts = false;
};

VRIMMEL_HD GraphChoice choose_table(const World& world, const Goal& goal, Place anchor,
                                    Walker walker) {
  using namespace portals;
  const auto habit = static_cast<uint32_t>(walker.habit);
  constexpr auto kInformed = static_cast<uint32_t>(RouteHabit::informed);
  GraphChoice best;
  uint32_t opening_step = 0;
  VRIMMEL_NO_UNROLL
  for (uint32_t kind = kWithWaits; kind <= kWithJams; ++kind) {
    if (kind == kWithoutWaits &&
        (!world.settings.journeys.timetables ||
         label_at(world.graphs, world.tables, goal, anchor.triangle, kind).access() ==
             Access::open))
      continue;
    if (kind == kWithoutLifts && !walker.avoids_lifts) continue;
    if (kind == kWithJams && (habit < kInformed || best.route.first >= GraphRoutes::kToPoint ||
                              best.use.kind != kWithWaits))
      continue;
    TableUse use{kind, kNoIndex, walker.awaited};
    // Jams change the way to an exit, but only `exit_choice` changes the exit.
    if (kind == kWithJams) use = {kWithJams + habit - kInformed, best.route.exit, walker.awaited};
    const GraphRoutes routes = world.graph_routes(goal, use);
    const RouteEstimate route = routes.from(anchor);
    if (kind == kWithWaits && route.waits) opening_step = routes.opening_step_of(route);
    if (kind == kWithoutWaits) {
      // This route is better if most of the wait passes on the way to its door. It draws nobody
      // away from a nearer door that opens no sooner.
      const uint32_t opens = routes.opening_step_of(route);
      if (!route.waits || route.first == kNoIndex || (best.route.waits && opens <= opening_step))
        continue;
      const float steps = static_cast<float>(opens) - static_cast<float>(walker.step);
      const float wait = steps * world.settings.time_step * walker.speed - route.remaining;
      if (wait > 0.0F && (best.route.waits || route.cost + wait >= best.route.cost)) continue;
    }
    if (route.is_found()) best = {use, route};
  }
  return best;
}

VRIMMEL_HD Walker walker_at(const World& world, Slot slot) {
  const uint32_t person = world.person_at(slot);
  const uint32_t awaited = world.settings.journeys.timetables ? world.awaited_nodes[person] : 0;
  return {
      world.habit_of(slot), world.agents.params[slot].speed, world.counters().step, awaited - 1,
      world.settings.landings > 0 && world.lifts.rides[person].phase == lifts::RidePhase::walking};
}

VRIMMEL_HD GraphChoice choose_table(const World& world, Slot slot, const Goal& goal) {
  return choose_table(world, goal, world.anchor_of(slot), walker_at(world, slot));
}

/// The aim of an agent that follows a route on the portal graph.
VRIMMEL_HD Aim aim_on_graph(const portals::GraphRoutes& routes, const RouteEstimate& route,
                            const Goal& goal, Place anchor, Aim aim) {
  constexpr float kDoorstep = 0.3F;  // m
  constexpr float kEasing = 1.0F;    // m; only so near a corner does the next leg matter.
  aim.waits = route.waits ? 1 : 0;
  bool has_corner = false;
  routes.trace_corners(anchor, route, [&](const portals::ChannelCorner& corner, bool is_last) {
    if (has_corner) {
      aim.onward = unit(offset_between(aim.at, corner.at));
      return aim.onward == Vec2{0.0F, 0.0F};
    }
    const float distance = distance_between(anchor.point, corner.at);
    if (is_last && route.waits && distance < goal.clearance + kDoorstep &&
        !routes.is_passable(corner.onward.node))
      return false;
    if (!is_last && distance <= kOnTheCorner) return true;
    has_corner = true;
    aim.at = corner.at;
    aim.passage = corner.passage;
    aim.remaining = is_last ? 0.0F : greater(route.remaining - distance, kOnTheCorner);
    if (corner.is_end && corner.onward.node != kNoIndex) {
      const auto [a, b] = routes.ends_of(routes.node(corner.onward.node));
      aim.onward = left_of(unit(offset_between(b, a)));
    }
    return distance < kEasing;
  });
  return aim;
}

/// Agents who have waited at a door pass through it when it opens, even if the crowd pushes them
/// aside or back. Returns TableUse::awaited, and may turn the aim back to that door.
VRIMMEL_HD uint32_t keep_to_door(const portals::GraphRoutes& routes, const GraphChoice& choice,
                                 MeshView mesh, Place anchor, Aim& aim) {
  constexpr float kBefore = 6.0F;  // m
  constexpr float kBeyond = 2.0F;  // m
  const RouteEstimate& route = choice.route;
  if (route.waits) {
    uint32_t door = kNoIndex;
    if (route.remaining >= kBefore) return door;
    routes.trace_corners(anchor, route, [&](const portals::ChannelCorner& corner, bool is_last) {
      if (is_last) door = corner.onward.node;
      return true;
    });
    return door;
  }
  const uint32_t door = choice.use.awaited;
  if (!routes.has_node(door) || !routes.has_node(route.first) || !routes.is_passable(door) ||
      !routes.leads_across(routes.node(door)))
    return kNoIndex;
  if (routes.is_awaited(routes.node(route.first))) return door;
  const auto [a, b] = routes.ends_of(routes.node(door));
  const Point middle = shifted(a, offset_between(a, b) * 0.5F);
  const float distance = distance_between(anchor.point, middle);
  if (side_of(a, b, anchor.point) <= 0) return distance < kBeyond ? door : kNoIndex;
  // In the door's own cluster the lookup has favoured it already, and has found a better way.
  if (routes.node(door).cluster == routes.cluster_of(anchor.triangle) || distance >= kBefore ||
      !in_sight(mesh, anchor, middle))
    return kNoIndex;
  aim = {middle,  left_of(unit(offset_between(b, a))), route.remaining, 0.0F, aim.goal, 0, 0,
         aim.door};
  return door;
}

/// Whether an agent that waits at a closed door stays there, because the open door on its route
/// would close before it got there. It could otherwise go to and fro between two doors for ever.
VRIMMEL_HD bool stays_at_door(const World& world, Slot slot, const portals::GraphRoutes& routes,
                              const GraphChoice& choice) {
  constexpr float kSpareTime = 1.0F;  // s
  if (!routes.has_node(choice.use.awaited) || !routes.has_node(choice.route.first)) return false;
  const portals::Label door = routes.label_of(choice.use.awaited);
  const portals::Detail ahead = routes.detail_of(choice.route.first);
  if (!door.has(portals::Label::kClosed) || ahead.closing_step == 0 ||
      !routes.leads_across(routes.node(choice.use.awaited)) ||
      routes.detail_of(choice.use.awaited).opening_step == kNoIndex)
    return false;
  const float steps =
      static_cast<float>(ahead.closing_step) - static_cast<float>(world.counters().step);
  return choice.route.remaining - ahead.beyond_closing >
         (steps * world.settings.time_step - kSpareTime) * world.agents.params[slot].speed;
}

/// A pass of its own, so that FollowRoute stays small for scenes without a portal graph.
struct AimOnGraph : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const Goal& goal = world.goals[world.agents.params[slot].goal];
    if (!goal.on_graph || world.agents.nav[slot].status == Status::arrived_near) return;
    Aim& aim = world.aims[world.person_at(slot)];
    if (may_keep(world, slot, aim)) return;
    const GraphChoice choice = choose_table(world, slot, goal);
    const portals::GraphRoutes routes = world.graph_routes(goal, choice.use);
    aim = aim_to_stand(world, slot, aim.door);
    if (stays_at_door(world, slot, routes, choice)) {
      aim.waits = 1;
      return;
    }
    aim = aim_on_graph(routes, choice.route, goal, world.anchor_of(slot), aim);
    if (world.settings.journeys.timetables) {
      world.awaited_nodes[world.person_at(slot)] =
          keep_to_door(routes, choice, world.route_mesh(goal), world.anchor_of(slot), aim) + 1;
    }
  }

  VRIMMEL_HD static void prefetch_inputs(const World& world, Slot /*soon*/, Slot later) {
    prefetch_read(world.aims.data() + world.person_at(later));
  }
};

/// Runs when a door opens or closes, so that agents react in the same step.
struct ForgetCorners {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.aims.size(); }
  VRIMMEL_HD static void run(const World& world, uint32_t person) {
    Aim& aim = world.aims[person];
    if (aim.is_detour == 0 || aim.waits != 0) aim.goal = 0;
  }
};

}  // namespace vrimmel
