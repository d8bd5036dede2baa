#include "vrimmel/benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "core/random.hpp"
#include "scenario/limits.hpp"

namespace vrimmel {

Scenario open_field(uint32_t agents, double density, Model model) {
  constexpr double kRadius = 0.2;
  constexpr double kMargin = 20.0;  // Nobody comes within reach of the walls in 10 s.
  constexpr double kDensest = 1.0 / (4.0 * kRadius * kRadius);
  if (!(density >= 0.001 && density <= kDensest * 1.000001)) {
    throw InputError(fmt::format("a density of {} is out of range. Give 0.001 to {:.3g} per m2",
                                 density, kDensest));
  }
  if (agents == 0 || agents > kMaxAgents) {
    throw InputError(fmt::format("{} agents is out of range. Give 1 to {}", agents, kMaxAgents));
  }
  const double spacing = 1.0 / std::sqrt(density);
  const auto side = static_cast<uint32_t>(std::ceil(std::sqrt(agents)));

  Scenario scenario;
  scenario.model = model;
  scenario.time_step = 0.1;
  scenario.walkable.wkt = fmt::format("POLYGON (({0} {0}, {1} {0}, {1} {1}, {0} {1}, {0} {0}))",
                                      -kMargin, std::ceil(side * spacing) + kMargin);
  for (const Direction way : std::array<Direction, 4>{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}}) {
    Group& group = scenario.groups.emplace_back();
    group.goal = way;
    group.speed = 1.34;
    group.radius = kRadius;
    group.starts.reserve(agents / 4 + agents / 64);
  }
  const double jitter = 0.45 * (spacing - 2.0 * kRadius);
  for (uint32_t i = 0; i < agents; ++i) {
    const auto bits = [&](uint64_t draw) {
      return random_bits(scenario.seed, Purpose::workload, draw, i);
    };
    const uint32_t row = i / side;
    scenario.groups[bits(0) % 4].starts.push_back(
        {{(i % side) * spacing + jitter * (2.0 * unit_double(bits(1)) - 1.0),
          row * spacing + jitter * (2.0 * unit_double(bits(2)) - 1.0)}});
  }
  return scenario;
}

Scenario flock(uint32_t agents, double density, Model model) {
  Scenario scenario = open_field(agents, density, model);
  Group all;
  all.speed = scenario.groups.front().speed;
  all.radius = scenario.groups.front().radius;
  for (const Group& group : scenario.groups)
    all.starts.insert(all.starts.end(), group.starts.begin(), group.starts.end());
  all.locomotion = Locomotion{PointMass{}};
  all.states = {{"", {{"separation"}, {"alignment"}, {"cohesion"}}}};
  scenario.groups = {std::move(all)};
  return scenario;
}

Timing time_steps(Simulation& simulation, uint32_t warm_up, uint32_t steps) {
  // Reading the tally waits for a GPU.
  simulation.step(warm_up);
  const uint32_t before = simulation.tally().steps;
  simulation.time_passes();
  const auto start = std::chrono::steady_clock::now();
  simulation.step(steps);
  const double taken = std::max(simulation.tally().steps - before, 1U);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  Timing timing{elapsed.count() / taken, simulation.pass_times()};
  for (PassTime& pass : timing.passes) pass.seconds /= taken;
  return timing;
}

}  // namespace vrimmel
