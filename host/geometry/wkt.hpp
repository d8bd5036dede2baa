#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "geometry/shape.hpp"

namespace vrimmel {

/// Reads a polygon, a multipolygon or a collection of them. Throws ShapeError for anything else.
std::vector<Outline> read_wkt(std::string_view text);

/// Reads a LINESTRING that has a length. Throws ShapeError for anything else.
std::vector<Coordinates> read_wkt_line(std::string_view text);

/// In the user's coordinates.
std::string write_wkt(std::span<const Outline> outlines, const Frame& frame);
inline std::string write_wkt(const Shape& shape, const Frame& frame) {
  return write_wkt(shape.outlines(), frame);
}

Bounds bounds_of(std::span<const Outline> outlines);

/// Throws ShapeError if the outlines span more than ticks can.
Frame frame_around(std::span<const Outline> outlines);

}  // namespace vrimmel
