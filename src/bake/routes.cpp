#include "bake/routes.hpp"

#include <algorithm>

#include "bake/levels.hpp"
#include "core/random.hpp"
#include "scenario/messages.hpp"
#include "scenario/time_steps.hpp"

namespace vrimmel {
namespace {

bool routes_by_time(const Scenario& scenario) {
  return scenario.routing.value_or(scenario.model == Model::pedestrian
                                       ? Routing::quickest
                                       : Routing::shortest) == Routing::quickest;
}

/// A whole crowd would squeeze onto a narrow strip of fast ground, and be slower there than beside
/// it. A strip between walls is kept, because agents see the queue at its entrance.
Shape without_narrow_strips(const Shape& zone, const Plan& plan) {
  constexpr double kHalfWidth = 1.5;  // m
  const Shape open_edges = plan.shape().within(zone.grown(0.02)).without(zone);
  const Shape core = zone.without(open_edges.grown(kHalfWidth));
  return core.empty() ? core : zone.within(core.grown(1.5 * kHalfWidth));
}

RouteHabit habit_of(const Group& group, uint64_t seed, uint32_t id) {
  if (group.planner) return RouteHabit::keeps_path;
  const uint64_t bits = random_bits(seed, Purpose::informed, 0, id);
  if (unit_double(bits) >= group.informed) return RouteHabit::usual;
  return static_cast<RouteHabit>(static_cast<uint32_t>(RouteHabit::informed) +
                                 bits % portals::kInformedClasses);
}

}  // namespace

std::vector<CostRegion> priced_zones(const Scenario& scenario, const Plan& plan) {
  std::vector<CostRegion> zones = priced_connectors(plan, routes_by_time(scenario));
  for (size_t i = 0; routes_by_time(scenario) && i < scenario.regions.size(); ++i) {
    const Region& region = scenario.regions[i];
    if (!region.speed_factor) continue;
    const Shape zone = plan.shape_of(region.area, region_name(region, i));
    // A route runs along the edge of a slow zone, and agents stray to either side of their route.
    constexpr double kMargin = 0.5;  // m
    const Shape priced =
        *region.speed_factor < 1.0 ? zone.grown(kMargin, 1) : without_narrow_strips(zone, plan);
    if (!priced.empty()) zones.push_back({priced, static_cast<float>(1.0 / *region.speed_factor)});
  }
  return zones;
}

void bake_route_choice(const Scenario& scenario, const Parties& parties, Scene& scene,
                       std::vector<std::string>& warnings) {
  constexpr double kRefreshTime = 0.5;  // s
  constexpr uint32_t kRefreshesPerJamUpdate = 4;
  RoutingNeeds& needs = scene.settings.routing;
  needs.seed = scenario.seed;
  needs.refresh_steps = steps_until(kRefreshTime, scenario.time_step);
  needs.by_time = routes_by_time(scenario);
  for (size_t i = 0; i < scenario.groups.size(); ++i) {
    const Group& group = scenario.groups[i];
    if (group.informed > 0.0 && !needs.by_time) {
      warnings.emplace_back(
          GroupMessages(scenario, i)
              .error(
                  "informed",
                  R"("informed" has no effect on shortest routes. Set simulation.routing = "quickest")")
              .what());
    }
    needs.has_habits =
        needs.has_habits || (needs.by_time && (group.planner || group.informed > 0.0));
  }
  if (!needs.has_habits) return;
  for (const Group& group : scenario.groups) {
    for (size_t rows = group.size(); rows > 0; --rows)
      scene.route_habits.push_back(
          habit_of(group, scenario.seed, parties.leader_of(scene.route_habits.size()) + 1));
  }
  if (std::ranges::any_of(scene.route_habits,
                          [](RouteHabit habit) { return habit >= RouteHabit::informed; }))
    needs.jam_steps = kRefreshesPerJamUpdate * needs.refresh_steps;
}

size_t plan_first_routes(Router& router, Scene& scene) {
  const Closures closures = router.meshes().doors().closures_at(0);
  router.set_closures(closures, scene);
  for (size_t door = 0; door < scene.doors.size(); ++door)
    scene.doors[door].is_closed = closures.doors[door].access == Access::open ? 0 : 1;
  std::vector<const Agent*> agents;
  agents.reserve(scene.agents.size() + scene.entrants.size());
  for (const Agent& agent : scene.agents) agents.push_back(&agent);
  for (const Entrant& entrant : scene.entrants) agents.push_back(&entrant.agent);
  router.publish(agents, scene, true);
  if (!scene.settings.journeys.timetables) return 0;

  const World world = world_of(scene);
  return std::ranges::count_if(agents, [&](const Agent* agent) {
    uint32_t stage = scene.itineraries.trips[static_cast<size_t>(agent->params.id) - 1].stage;
    while (scene.itineraries.stages[stage].kind != journeys::StageKind::finish) ++stage;
    const Goal& goal = scene.goals[scene.itineraries.stages[stage].goal];
    return world.access_at(goal, agent->nav.route_triangle) == Access::never;
  });
}

}  // namespace vrimmel
