// Finds hairline gaps and bottlenecks between facing borders. All lengths are in metres.
#pragma once

#include "geometry/shape.hpp"

namespace vrimmel {

/// A strip between two edges. It reaches a little into both, so that rounding leaves no crack.
struct Hairline {
  Outline patch;
  double width;
};

/// Finds gaps up to `widest` between two different outlines. A gap within a single outline is taken
/// to be an intended thin wall.
std::vector<Hairline> hairlines_between(std::span<const Outline> outlines, double widest);

/// Strips of up to `widest` that lie inside the outlines.
std::vector<Hairline> hairlines_within(std::span<const Outline> outlines, double widest);

struct Narrows {
  Coordinates middle;
  double width;
};

/// Where the outlines are narrower than `width` with room on both sides, widest first. A niche does
/// not count, and of several within a metre only one does.
std::vector<Narrows> narrows_in(std::span<const Outline> outlines, double width);

}  // namespace vrimmel
