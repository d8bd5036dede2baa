// From a file's coordinates to the plan's metres.
#pragma once

#include "plans/crs.hpp"
#include "plans/features.hpp"
#include "plans/source.hpp"

namespace vrimmel::plans {

struct Conversion {
  double metres_per_unit = 1.0;
  std::optional<Transformation> transformation = {};
  std::string crs = {};  ///< Of the result.
  std::string note = {};
  std::string warning = {};

  Coordinates operator()(Coordinates point) const {
    return transformation ? (*transformation)(point) : point * metres_per_unit;
  }
};

/// `extent` is the shape's bounding box in file coordinates. A projection is centred on it.
/// `crs_of_plan` is absent when the shape is the plan itself. Throws InputError or ShapeError.
Conversion conversion_for(const Features& features, const Bounds& extent, const Source& source,
                          const std::optional<std::string>& crs_of_plan);

}  // namespace vrimmel::plans
