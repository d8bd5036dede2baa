// One shape from a floor and what stands on it, with small flaws repaired.
#pragma once

#include "plans/outlining.hpp"
#include "plans/source.hpp"

namespace vrimmel::plans {

struct Parts {
  Drawn floor;
  Drawn obstacles;
  Drawn walls;
  Drawn openings;
  bool is_open_ground = false;  ///< Then the floor is a box, and nothing may reach out of it.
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
  /// An outline of the floor that lies mostly on another, and so may be meant as a hole.
  std::optional<Coordinates> stray;
};

/// Throws ShapeError.
Assembled assemble(Parts parts, const Rules& rules, const Source& source);

/// Largest first; those of one size from left to right.
std::vector<Shape> pieces_by_size(const Shape& shape);

/// The index that the option `piece` stands for. Throws ShapeError if there are too few.
size_t index_of_piece(std::uint32_t piece, size_t pieces);

}  // namespace vrimmel::plans
