#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/shape.hpp"

namespace vrimmel {

/// Reads a polygon, a multipolygon or a collection of them. Throws ShapeError for anything else.
std::vector<Outline> read_wkt(std::string_view text);

/// Reads a LINESTRING that has a length. Throws ShapeError for anything else.
std::vector<Coordinates> read_wkt_line(std::string_view text);

/// A member of the outermost collection, or the whole geometry if it is not a collection.
struct WktPart {
  std::vector<Outline> areas;
  std::vector<Ring> lines = {};
  std::vector<Coordinates> points = {};
  bool is_collection = false;
};

/// Empty parts are kept, since a part's number may say what it is for. Throws ShapeError.
std::vector<WktPart> read_wkt_parts(std::string_view text);

/// Reads a prefix such as "SRID=4326;". The functions above ignore it, and Z and M values.
std::optional<int> srid_of(std::string_view text);

/// Throws ShapeError if a plan has too many vertices.
void refuse_many_vertices(size_t vertices);

std::string write_wkt_line(const Ring& metres);

/// In the user's coordinates.
std::string write_wkt(std::span<const Outline> outlines, const CoordinateFrame& frame);
inline std::string write_wkt(const Shape& shape, const CoordinateFrame& frame) {
  return write_wkt(shape.outlines(), frame);
}

Bounds bounds_of(std::span<const Outline> outlines);

/// Throws ShapeError if the outlines span more than ticks can.
CoordinateFrame frame_around(std::span<const Outline> outlines);

}  // namespace vrimmel
