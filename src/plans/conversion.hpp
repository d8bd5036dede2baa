// From a file's coordinates to the plan's metres.
#pragma once

#include "plans/choice.hpp"
#include "plans/projection.hpp"

namespace vrimmel::plans {

struct Conversion {
  double metres_per_unit = 1.0;
  bool is_from_web_map = false;
  std::optional<Projection> projection;
  std::string crs;
  std::string note;
  std::string warning;

  Coordinates operator()(Coordinates point) const;
};

/// Empty if the options give neither a scale nor a unit of length.
std::optional<double> metres_per_unit_in(const PlanOptions& options);

/// `extent` is the shape's bounding box in file coordinates. `crs_of_plan` is absent when the shape
/// is the plan itself. Throws InputError if the unit is implausible.
Conversion conversion_for(const Features& features, const Bounds& extent, const Source& source,
                          const std::optional<std::string>& crs_of_plan);

}  // namespace vrimmel::plans
