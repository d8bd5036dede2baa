#pragma once

#include <string>
#include <vector>

#include "vrimmel/scenario.hpp"

namespace vrimmel {

struct PlanReport {
  double area = 0.0;  ///< In square metres.
  std::size_t pieces = 0;
  std::size_t triangles = 0;
  std::size_t walls = 0;
  Position low;  ///< The corners of its bounding box.
  Position high;
  std::vector<std::string> warnings;
};

/// Throws InputError if the area cannot serve as a plan.
PlanReport check(const Area& plan);

/// Does all that a run does before its first step, and throws the same InputError.
PlanReport check(const Scenario& scenario);

}  // namespace vrimmel
