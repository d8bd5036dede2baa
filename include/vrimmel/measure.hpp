// Flow, density and speed from a trajectory. docs/measuring.md has the definitions.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "vrimmel/scenario.hpp"
#include "vrimmel/survey.hpp"
#include "vrimmel/trajectory.hpp"

namespace vrimmel {

struct MeasureRequest {
  std::optional<Line> line = {};
  std::optional<Area> area = {};
  /// If absent: from the 20th to the 80th percentile of crossing times or, with fewer than two
  /// crossings, the whole trajectory.
  std::optional<Window> window = {};
};

struct Measures {
  std::size_t people = 0;
  double duration = 0.0;
  double mean_travel_time =
      0.0;  ///< From a person's first record to their last, or to their arrival.
  Window window;
  std::optional<LineMeasures> line = {};
  std::optional<AreaMeasures> area = {};
};

/// Reads text, SQLite or HDF5, written by Vrimmel or by others. Throws InputError.
Measures measure(const std::filesystem::path& trajectory, const MeasureRequest& request,
                 const TrajectoryHints& hints = {});

/// The measures as one line of JSON, as `vrimmel measure --json` prints them.
std::string to_json(const Measures& measures);
/// Warnings for a line that nobody crossed, or an area that was empty during the window.
std::vector<std::string> warnings_of(const Measures& measures);

/// Computes from a trajectory the survey that a run of `scenario` would gather. The scenario
/// supplies the doors and what to measure, and also the plan and exits if the trajectory has none.
/// Throws InputError.
Survey survey(const std::filesystem::path& trajectory, const Scenario& scenario,
              const TrajectoryHints& hints = {});

}  // namespace vrimmel
