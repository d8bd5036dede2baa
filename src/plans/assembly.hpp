// Combines a floor, obstacles, walls and openings into one shape, and repairs small flaws.
#pragma once

#include "plans/outlining.hpp"
#include "plans/source.hpp"
#include "plans/water.hpp"

namespace vrimmel::plans {

struct Parts {
  Drawn floor;
  Drawn obstacles;
  Drawn walls;
  Drawn openings;
  bool is_open_ground = false;  ///< The floor is a map's bounding box, and clips everything.
  Water water = {};
  Drawn bridges = {};
  std::vector<Ring> doorways = {};
  std::vector<Ring> joinery = {};  ///< Long straight lines of windows and doors.
  Ring crop = {};
  Ring sheet = {};  ///< The frame around a drawing.
};

struct Rules {
  bool is_plan;
  bool mends_crossings;
  double tolerance;
  double thickest_wall;  ///< How far a doorway is cut.
  bool has_door_symbols;
};

struct Assembled {
  Shape shape;
  CoordinateFrame frame;
  Repairs repairs;
  std::vector<std::string> notes;
  /// A corner of a floor outline that lies mostly on another, and so may be meant as a hole.
  std::optional<Coordinates> stray;
  std::vector<DroppedPart> dropped;
  std::vector<MarkedDoor> doors;
  bool is_hull;  ///< Walls that enclose little were given, so the floor is their convex hull.
};

/// Throws ShapeError.
Assembled assemble(Parts parts, const Rules& rules, const Source& source);

/// Adds the part to `dropped`, unless it has no area to speak of.
void note_dropped(const std::string& what, const Shape& part, const CoordinateFrame& frame,
                  std::vector<DroppedPart>& dropped);

/// Largest first. Pieces of equal area are ordered from left to right.
std::vector<Shape> pieces_by_size(const Shape& shape);

/// Converts the 1-based option `piece` to an index. Throws ShapeError if it is out of range.
size_t index_of_piece(std::uint32_t piece, size_t pieces);

}  // namespace vrimmel::plans
