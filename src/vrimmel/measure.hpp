// Flow, density and speed from a trajectory. docs/measuring.md has the definitions.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "vrimmel/scenario.hpp"
#include "vrimmel/trajectory.hpp"

namespace vrimmel {

/// A LINESTRING.
struct Line {
  std::string wkt;
  Location origin = {};
};

/// In seconds from the start of the trajectory, both ends included.
struct Window {
  double start = 0.0;
  double end = 0.0;
};

struct MeasureRequest {
  std::optional<Line> line = {};
  std::optional<Area> area = {};
  /// If absent: from the 20th to the 80th percentile of crossing times or, with fewer than two
  /// crossings, the whole trajectory.
  std::optional<Window> window = {};
};

/// Only a person's first crossing counts. Times and flows are absent where too few cross.
struct LineMeasures {
  std::size_t crossings = 0;
  std::size_t left_to_right = 0;  ///< As seen along the line, from its first point.
  std::optional<double> first_crossing = {};
  std::optional<double> last_crossing = {};
  std::optional<double> flow = {};  ///< Per second, from the first crossing to the last.
  std::optional<double> window_flow = {};
};

/// Within the window.
struct AreaMeasures {
  double area = 0.0;
  double density = 0.0;
  double peak_density = 0.0;
  std::optional<double> speed = {};  ///< Absent if nobody was there.
};

struct Measures {
  std::size_t people = 0;
  double duration = 0.0;
  double mean_travel_time = 0.0;  ///< From a person's first record to their last.
  Window window;
  std::optional<LineMeasures> line = {};
  std::optional<AreaMeasures> area = {};
};

/// Reads text, SQLite or HDF5, written by Vrimmel or by others. Throws InputError.
Measures measure(const std::filesystem::path& trajectory, const MeasureRequest& request,
                 const TrajectoryHints& hints = {});

}  // namespace vrimmel
