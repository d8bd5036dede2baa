// Combines a floor, obstacles, walls and openings into one shape, and repairs small flaws.
#pragma once

#include "plans/outlining.hpp"
#include "plans/source.hpp"

namespace vrimmel::plans {

struct Parts {
  Drawn floor;
  Drawn obstacles;
  Drawn walls;
  Drawn openings;
  bool is_open_ground = false;  ///< The floor is a map's bounding box, and clips everything.
  Drawn water = {};
  Drawn bridges = {};
};

struct Rules {
  bool is_plan;
  bool mends_crossings;
  double tolerance;
};

struct Assembled {
  Shape shape;
  CoordinateFrame frame;
  Repairs repairs;
  std::vector<std::string> notes;
  /// A corner of a floor outline that lies mostly on another, and so may be meant as a hole.
  std::optional<Coordinates> stray;
};

/// Throws ShapeError.
Assembled assemble(Parts parts, const Rules& rules, const Source& source);

/// Largest first. Pieces of equal area are ordered from left to right.
std::vector<Shape> pieces_by_size(const Shape& shape);

/// Converts the 1-based option `piece` to an index. Throws ShapeError if it is out of range.
size_t index_of_piece(std::uint32_t piece, size_t pieces);

}  // namespace vrimmel::plans
