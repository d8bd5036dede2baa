#include "bake/bake.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bake/crowd.hpp"
#include "bake/entries.hpp"
#include "bake/steering.hpp"
#include "files/text_file.hpp"
#include "geometry/wkt.hpp"
#include "models/models.hpp"
#include "navmesh/wall_grid.hpp"
#include "passes/avoid.hpp"

namespace vrimmel {
namespace {

std::vector<Shape> exit_shapes(const Scenario& scenario, const Plan& plan,
                               std::vector<std::string>& warnings) {
  std::vector<Shape> shapes;
  for (const Exit& exit : scenario.exits) {
    const std::string what = fmt::format("the exit \"{}\"", excerpt(exit.name));
    shapes.push_back(plan.shape_of(exit.area, what));
    if (shapes.back().within(plan.shape()).empty()) {
      throw InputError(exit.area.origin,
                       fmt::format("{} is unreachable, because {} lies outside the walkable area. "
                                   "Move it so that the two overlap",
                                   what, excerpt(exit.area.wkt)));
    }
    constexpr double kNarrowestDoor = 0.5;  // m
    if (const double across = norm(bounds_of(shapes.back().outlines()).size()) / Frame::kTicks;
        across < kNarrowestDoor) {
      warnings.emplace_back(
          InputError(exit.area.origin, fmt::format("{} is only {:.2g} m across, so a crowd will "
                                                   "queue for it. Make it as wide as the way out",
                                                   what, across))
              .what());
    }
  }
  return shapes;
}

/// Returns how far from a wall anybody has to know of it.
template <class Walking>
float fit_settings_to_crowd(const std::vector<Agent>& agents, SteeringReach reach,
                            StepSettings& settings) {
  float fastest = 0.0F;
  settings.least_radius = settings.greatest_radius = agents.front().traits.radius;
  for (const Agent& agent : agents) {
    fastest = std::max(fastest, agent.traits.speed);
    settings.least_radius = std::min(settings.least_radius, agent.traits.radius);
    settings.greatest_radius = std::max(settings.greatest_radius, agent.traits.radius);
  }
  const float radius = settings.greatest_radius;
  const float stride = Walking::speed_limit(settings, fastest) * settings.time_step;
  // Besides the stride: a correction of overlaps, and being pushed out of the walls of a corner.
  settings.longest_move = stride + (CorrectOverlaps::kLongestCorrection + 2.0F) * radius;
  // However large or fast two people are, they see each other before they touch.
  settings.neighbour_distance =
      std::max(settings.neighbour_distance,
               2.0F * radius + std::max(2.0F * stride, reach.neighbours.value_or(0.0F)));
  return std::max({settings.neighbour_distance,
                   Walking::AtWalls::wall_reach(settings, radius, fastest), reach.walls,
                   settings.longest_move + radius});
}

StepSettings settings_of(const Scenario& scenario) {
  constexpr double kTimeToPart = 1.0;
  constexpr double kPatience = 1.5;

  StepSettings settings{};
  settings.model = static_cast<WalkingModel>(scenario.model);
  settings.time_step = static_cast<float>(scenario.time_step);
  settings.neighbour_distance = static_cast<float>(scenario.orca.neighbour_distance);
  if (scenario.model == Model::pedestrian)
    settings.neighbour_distance = Pedestrian::kNeighbourDistance;
  if (scenario.model == Model::none) settings.neighbour_distance = 0.0F;  // Raised to a touch.
  settings.time_horizon = static_cast<float>(scenario.orca.time_horizon);
  settings.wall_time_horizon = static_cast<float>(scenario.orca.wall_time_horizon);
  settings.top_speed = static_cast<float>(scenario.orca.top_speed);
  settings.first_overlap_step = steps_until(kTimeToPart, scenario.time_step);
  settings.patience_steps = steps_until(kPatience, scenario.time_step);
  return settings;
}

void lay_out_ground(const Layers& layers, float wall_reach, Scene& scene) {
  std::vector<std::vector<Wall>> walls;
  for (uint32_t layer = 0; layer < layers.count(); ++layer) {
    walls.push_back(walls_of(layers[layer].mesh()));
    for (Triangle triangle : layers[layer].mesh().triangles()) {
      for (int32_t& other : triangle.across)
        other += other == kNone ? 0 : layers.first_triangle(layer);
      scene.plan.push_back(triangle);
    }
  }
  scene.wall_grid = make_wall_grid(walls, wall_reach);
}

/// Only those who leave by an exit are sure to be done.
bool goes_on_after_arriving(const Group& group) {
  return group.states.size() > 1 && !std::holds_alternative<ToExits>(group.goal);
}

/// Moves those who enter later from the scene's agents to its entrants.
void set_entrants_apart(const Scenario& scenario, Scene& scene) {
  size_t kept = 0;
  size_t next = 0;
  for (const Group& group : scenario.groups) {
    for (size_t row = 0; row < group.size(); ++row) {
      const Agent& agent = scene.agents[next++];
      const uint32_t step =
          group.starts.empty() ? 0 : steps_until(group.starts[row].time, scenario.time_step);
      if (step > 0) {
        scene.entrants.push_back({agent, step, 0, 0});
      } else {
        scene.agents[kept++] = agent;
      }
    }
  }
  scene.agents.resize(kept);
}

}  // namespace

uint32_t steps_until(double seconds, double time_step) {
  constexpr double kRounding = 1e-6;  // 0.3 / 0.1 is not quite 3.
  return static_cast<uint32_t>(std::max(0.0, std::ceil(seconds / time_step - kRounding)));
}

Baked bake(const Scenario& scenario, const Workers& workers) {
  validate(scenario);
  Baked baked;
  baked.plan = std::make_unique<Plan>(scenario.walkable, scenario.obstacles);
  const Plan& plan = *baked.plan;
  baked.layers = std::make_unique<Layers>(plan, scenario.regions, baked.warnings);
  baked.router =
      std::make_unique<Router>(*baked.layers, exit_shapes(scenario, plan, baked.warnings), workers);

  Scene& scene = baked.scene;
  scene.agents = make_crowd(scenario, *baked.router, baked.warnings);
  scene.settings = settings_of(scenario);
  const SteeringReach reach = bake_steering(scenario, plan, *baked.router, scene);
  const float wall_reach = with_model(scene.settings.model, [&]<class Walking>(Walking) {
    return fit_settings_to_crowd<Walking>(scene.agents, reach, scene.settings);
  });
  scene.settings.with_goal = std::ranges::count_if(scene.agents, [&](const Agent& agent) {
    return baked.router->goal(agent.traits.goal).is_routed();
  });
  scene.settings.ends_on_arrival = scene.settings.with_goal == scene.agents.size() &&
                                   std::ranges::none_of(scenario.groups, goes_on_after_arriving);

  scene.settings.lists_neighbours = scenario.model != Model::none || scene.settings.with_goal > 0 ||
                                    reach.neighbours || scene.settings.steering.solids;
  scene.extent = nearest_point(plan.bounds().size());
  lay_out_ground(*baked.layers, wall_reach, scene);
  set_entrants_apart(scenario, scene);
  baked.router->plan_routes(scene);
  schedule_entries(scene);
  return baked;
}

}  // namespace vrimmel
