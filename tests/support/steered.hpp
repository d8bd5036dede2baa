#pragma once

#include <fmt/format.h>

#include <cmath>

#include "support/plain_geometry.hpp"
#include "support/runs.hpp"

namespace vrimmel::test {

/// Groups on a plain from -50 to 50. Each is the body of a [[group]]. Nobody avoids anybody.
inline Scenario steered(const std::vector<std::string>& groups, double seconds,
                        const std::vector<std::string>& obstacles = {}) {
  std::string toml = fmt::format("format = 1\ngeometry.walkable = '{}'\n", box(-50, -50, 50, 50));
  for (const std::string& group : groups) toml += "[[group]]\n" + group + '\n';
  Scenario scenario = parse_scenario(toml);
  scenario.model = Model::none;
  scenario.time_limit = seconds;
  for (const std::string& obstacle : obstacles) scenario.obstacles.push_back({obstacle});
  return scenario;
}

/// One agent at 1 m/s, who at first faces +x.
inline std::string one(Position start, const std::string& behaviours,
                       const std::string& body = "") {
  return fmt::format(
      "starts = [[{}, {}]]\nspeed = 1\nbehaviours = [{}]\nlocomotion = {{ heading = [1, 0]{}{} "
      "}}\n",
      start.x, start.y, behaviours, body.empty() ? "" : ", ", body);
}

inline std::string mover(Position start, Direction way, double speed) {
  return fmt::format("name = 'mover'\nstarts = [[{}, {}]]\ndirection = [{}, {}]\nspeed = {}\n",
                     start.x, start.y, way.x, way.y, speed);
}

inline Snapshot at_end(const Scenario& scenario) {
  Simulation simulation(scenario, test_hardware());
  simulation.step(simulation.step_limit());
  return simulation.snapshot();
}

inline double size_of(Direction vector) {
  return std::hypot(vector.x, vector.y);
}

}  // namespace vrimmel::test
