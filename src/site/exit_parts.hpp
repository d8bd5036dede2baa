// How an exit lies on the plan: on a wall, where it stands for a door, or in open floor.
#pragma once

#include "site/plan.hpp"

namespace vrimmel {

/// A connected part of an exit's area on the plan.
struct ExitGeometry {
  uint32_t exit;
  Shape shape;
  /// In metres: the width of the wall it covers or the passage it closes. Absent in open floor.
  std::optional<double> width = {};
  /// People reach it only through a passage of that width, which limits the flow by itself.
  bool is_in_passage = false;
  /// If the part lies across a doorway or a passage and is reachable from both sides: the midpoint
  /// between its walls.
  std::optional<Coordinates> middle = {};
  Coordinates outward = {0.0, 0.0};  ///< A unit vector through the door that it stands for.
};

/// The connected parts of all exits, in exit order.
std::vector<ExitGeometry> exit_geometries(const Plan& plan, std::span<const Shape> exits);

/// The outer borders and the holes.
std::vector<Ring> rings_of(const Shape& shape);

}  // namespace vrimmel
