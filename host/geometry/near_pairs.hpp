// Finds the pairs of edges in a drawing that come near each other, avoiding quadratic time.
#pragma once

#include <functional>

#include "geometry/shape.hpp"

namespace vrimmel {

/// An edge of a line or ring, in metres. `owner` numbers what it belongs to.
struct DrawnEdge {
  Coordinates start;
  Coordinates end;
  uint32_t owner;
};

void add_edges(const Ring& line, uint32_t owner, std::vector<DrawnEdge>& edges);

Bounds bounds_around(std::span<const Coordinates> points);

/// Positive for a ring that runs counter-clockwise.
double signed_area_of(const Ring& ring);
double length_of_line(const Ring& line);

using IndexPair = std::pair<uint32_t, uint32_t>;
using PairTest = std::function<bool(uint32_t, uint32_t)>;

/// The pairs of boxes that overlap and pass `test`, in order, with the lower index first. Throws
/// ShapeError if so many lie on top of each other that the work would grow with their square.
std::vector<IndexPair> overlapping_pairs(std::span<const Bounds> boxes, const PairTest& test);

/// The same for edges that may be within `reach` of each other. `test` may see a pair twice.
std::vector<IndexPair> near_pairs(std::span<const DrawnEdge> edges, double reach,
                                  const PairTest& test);

/// Throws ShapeError if the edges cross so often that noding them would take hours.
void refuse_tangles(std::span<const DrawnEdge> edges);

}  // namespace vrimmel
