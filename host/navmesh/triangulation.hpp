#pragma once

#include <span>
#include <vector>

#include "geometry/shape.hpp"
#include "mesh/walk.hpp"
#include "threads/workers.hpp"

namespace vrimmel {

/// Covers the convex hull of the borders.
struct Triangulation {
  std::vector<Triangle> triangles;
  /// Triangles with no border between them have the same region.
  std::vector<uint32_t> region;
  uint32_t region_count = 0;
};

/// The constrained Delaunay triangulation. Borders may touch and overlap, but not cross.
Triangulation triangulate(std::span<const Segment> borders, const Workers& workers);

}  // namespace vrimmel
