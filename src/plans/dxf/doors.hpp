// Recognises the symbols of doors. Lengths are in the drawing's own unit.
#pragma once

#include "plans/features.hpp"

namespace vrimmel::plans::dxf {

/// An arc of about a quarter of a circle, which may be the swing of a door.
struct Swing {
  Coordinates hinge;
  std::array<Coordinates, 2> ends;
};

/// A swing is a door's if a leaf runs from its hinge to one of its ends. Returns a feature with the
/// doorways and with the lines of those swings and leaves, which are removed from `layer`. Adds
/// each door's width to `widths`, even if it is not plausible in that unit and the door is ignored.
Feature take_doors(Feature& layer, std::span<const Swing> swings, double metres_per_unit,
                   std::vector<double>& widths);

/// The doorway of a door block without a swing, such as a sliding door: the long axis of its lines.
/// `along` is the direction of either of the block's axes.
std::optional<Ring> doorway_along(std::span<const Ring> lines, Coordinates along,
                                  double metres_per_unit);

}  // namespace vrimmel::plans::dxf
