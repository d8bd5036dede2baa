// GEOS takes time quadratic in the number of rings in one call. Clusters that lie apart can be
// given to it in separate calls.
#pragma once

#include "geometry/shape.hpp"

namespace vrimmel {

/// Snap rounding cannot join lines that are more than this many ticks apart.
inline constexpr double kSnappingReach = 4.0;

/// Indices in ascending order. Clusters are ordered by their first index.
using Cluster = std::vector<uint32_t>;

/// Lines that are within `reach` of each other are in one cluster.
std::vector<Cluster> clusters_of_lines(std::span<const Ring> lines, double reach);

/// Boxes that are within `reach` of each other in x and y are in one cluster.
std::vector<Cluster> clusters_of_boxes(std::span<const Bounds> boxes, double reach);

/// Joins small clusters, to spread the fixed cost of a call.
std::vector<Cluster> in_batches(std::span<const Cluster> clusters);

}  // namespace vrimmel
