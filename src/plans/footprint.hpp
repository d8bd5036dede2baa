#pragma once

#include "geometry/shape.hpp"

namespace vrimmel::plans {

/// The ground within the outermost walls, once their doorways are bridged.
struct Footprint {
  Shape ground;
  bool is_hull;  ///< The walls enclose little, so it is their convex hull.
};

/// The ground ends `inset` metres inside the outer faces of the walls.
Footprint footprint_of(const Shape& walls, const CoordinateFrame& frame, double inset = 0.02);

/// The parts outside a footprint that have walls on most sides, such as a room with one side open.
Shape recesses_of(const Footprint& footprint, const CoordinateFrame& frame);

Shape without_holes(const Shape& shape, const CoordinateFrame& frame);

}  // namespace vrimmel::plans
