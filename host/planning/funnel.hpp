#pragma once

#include "planning/planner.hpp"

namespace vrimmel {

/// The funnel algorithm (Lee and Preparata 1984): the shortest path that crosses the given edges in
/// order. Each is the half-edge of the triangle that the path leaves.
std::vector<Turn> pull_taut(const RouteMesh& mesh, Point start, std::span<const MeshCorner> channel,
                            Point goal);

}  // namespace vrimmel
