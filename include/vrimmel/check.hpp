#pragma once

#include <string>
#include <vector>

#include "vrimmel/scenario.hpp"

namespace vrimmel {

struct NarrowGap {
  Position at;
  double width = 0.0;
};

struct CutOffArea {
  Position at;        ///< A point in it.
  double area = 0.0;  ///< Roughly.
};

struct ExitReport {
  std::string name;
  std::optional<double> width;  ///< Of the wall that it covers. Absent if it is open all round.
  std::optional<double> flow_limit;  ///< In people per second, by that width or by its `max_flow`.
};

struct PlanReport {
  double area = 0.0;  ///< In square metres.
  std::size_t pieces = 0;
  std::size_t triangles = 0;
  std::size_t walls = 0;
  Position low;  ///< The corners of its bounding box.
  Position high;
  std::vector<std::string> warnings;

  /// For the widest body in a scenario; for a plan alone, for one of radius 0.2 m. Widest first.
  std::vector<NarrowGap> narrow_gaps = {};
  /// From every exit; in a plan that has none, from its largest part. Largest first.
  std::vector<CutOffArea> cut_off = {};
  std::vector<ExitReport> exits = {};  ///< Of a scenario: one for each separate part of an exit.
};

/// Both throw InputError if the area cannot serve as a plan.
PlanReport check(const Area& plan);
PlanReport check(const LoadedPlan& plan);

/// Does all that a run does before its first step, and throws the same InputError.
PlanReport check(const Scenario& scenario);

/// As SVG, with what was repaired and what check() warns of. Both throw InputError for a shape
/// that cannot be read, but not for a crowd that cannot run.
std::string draw_plan(const LoadedPlan& plan);
std::string draw_plan(const Scenario& scenario);

/// The text of a scenario that runs, for a file in `folder`. Throws InputError.
std::string starter_scenario(const std::filesystem::path& plan, const PlanOptions& options = {},
                             const std::filesystem::path& folder = ".");

}  // namespace vrimmel
