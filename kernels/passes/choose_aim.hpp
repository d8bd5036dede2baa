// Routing by time: once a second, each agent near a crowd chooses the aim that looks quickest.
#pragma once

#include "passes/aim.hpp"
#include "passes/aim_chooser.hpp"

namespace vrimmel {

/// Runs halfway between two choices. An agent that has been pushed out of sight of its detour goes
/// back to its route.
struct DropHiddenAims : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    Aim& aim = world.aims[world.person_at(slot)];
    if (aim.is_detour == 0 || !may_keep(world, slot, aim)) return;
    const Goal& goal = world.goals[world.agents.params[slot].goal];
    if (!in_sight(world.route_mesh(goal), world.anchor_of(slot), aim.at)) aim.goal = 0;
  }

  VRIMMEL_HD static void prefetch_inputs(const World& world, Slot /*soon*/, Slot later) {
    prefetch_read(world.aims.data() + world.person_at(later));
  }
};

/// Runs for the agents whose goal has this kind of routes.
template <class Routes>
struct ChooseAim : EachAwakeAgent {
  template <class Samples = SingleSample>
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const AgentParams params = world.agents.params[slot];
    const Goal& goal = world.goals[params.goal];
    if (!has_these_routes(goal)) return;
    Aim& aim = world.aims[world.person_at(slot)];
    const bool is_on_detour = aim.is_detour != 0 && may_keep(world, slot, aim);
    if (!is_on_detour && !may_meet_delay(world, slot)) return;
    if (!may_choose(world, slot, goal)) {
      if (aim.is_detour != 0) aim = {};
      aim.door = 0;
      return;
    }
    const Way way = best_way<Samples>(world, slot, goal, is_on_detour ? &aim : nullptr);
    if (kIsOnPath && way.route.is_found()) world.agents.nav[slot].corner = way.route.first;
    if (way.route.is_found() && !(way.point.point == world.agents.anchor[slot])) {
      aim = {way.point.point,
             {0.0F, 0.0F},
             way.route.remaining,
             0.0F,
             params.goal + 1,
             1,
             way.route.waits ? uint8_t{1} : uint8_t{0},
             way.door};
    } else {
      aim = {};
      aim.door = way.door;
    }
  }

  VRIMMEL_HD static void prefetch_inputs(const World& world, Slot /*soon*/, Slot later) {
    prefetch_read(world.aims.data() + world.person_at(later));
  }

 private:
  static constexpr bool kIsOnPath = std::is_same_v<Routes, PathRoutes>;
  static constexpr bool kIsOnMap = std::is_same_v<Routes, MapRoutes>;

  VRIMMEL_HD static bool has_these_routes(const Goal& goal) {
    if constexpr (kIsOnPath) return goal.has_path && !goal.is_stop;
    return !goal.has_path && (kIsOnMap ? goal.has_map() : goal.on_graph);
  }

  VRIMMEL_HD static bool may_meet_delay(const World& world, Slot slot) {
    return world.door_queues.size() > 0 ||
           delays::has_delay_near(world.settings.routing.delay_grid, world.delay_grid.tiles,
                                  world.agents.anchor[slot]);
  }

  VRIMMEL_HD static bool may_choose(const World& world, Slot slot, const Goal& goal) {
    const bool is_on_floor =
        !world.settings.atlas.has_levels() ||
        world.levels.all[world.settings.atlas.level_at(world.agents.anchor[slot])].kind ==
            LevelKind::floor;
    return is_on_floor && world.follows_route(slot) &&
           world.habit_of(slot) != RouteHabit::keeps_path &&
           !is_off_navmesh(goal, world.agents.body[slot].position, world.agents.anchor[slot]);
  }

  template <class Samples>
  VRIMMEL_HD static Way best_way(const World& world, Slot slot, const Goal& goal,
                                 const Aim* present) {
    if constexpr (kIsOnMap) {
      const MapRoutes routes(world.maps, goal);
      return AimChooser<Routes, Samples>(world, slot, goal, routes).choose(present);
    } else if constexpr (kIsOnPath) {
      const PathRoutes routes(world.route_mesh(goal), world.ground_costs(goal),
                              world.paths.from(goal.first).first(goal.count),
                              world.agents.nav[slot].corner, world.agents.anchor[slot]);
      return AimChooser<Routes, Samples>(world, slot, goal, routes).choose(present);
    } else {
      const bool has_one_table = !world.settings.journeys.timetables &&
                                 world.settings.landings == 0 &&
                                 world.habit_of(slot) == RouteHabit::usual;
      const GraphChoice choice = has_one_table ? GraphChoice{} : choose_table(world, slot, goal);
      const portals::GraphRoutes routes = world.graph_routes(goal, choice.use);
      return AimChooser<Routes, Samples>(world, slot, goal, routes).choose(present);
    }
  }
};

}  // namespace vrimmel
