// Opens walls where a drawing or a map marks a door. Lengths are in metres.
#pragma once

#include <map>

#include "geometry/shape.hpp"
#include "vrimmel/plan_file.hpp"

namespace vrimmel::plans {

/// Each doorway runs from jamb to jamb, and the wall may lie up to `depth` to its right. Only
/// doorways that are blocked are cut. `floor` is the shape before walls were taken from it.
Shape with_doorways(const Shape& shape, const Shape& floor, std::span<const Ring> doorways,
                    double depth, const CoordinateFrame& frame);

std::vector<MarkedDoor> doors_along(std::span<const Ring> doorways, const Shape& floor,
                                    const CoordinateFrame& frame);

/// The doorway of that width at a point on one of the walls, for each point that lies on one.
/// Those points are removed.
std::vector<Ring> doorways_at(std::map<double, std::vector<Ring>>& points_by_width,
                              std::span<const Ring> walls);

}  // namespace vrimmel::plans
