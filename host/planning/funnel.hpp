#pragma once

#include "planning/planner.hpp"

namespace vrimmel {

/// The shortest path that crosses the given edges in order (Lee and Preparata 1984). Each edge is
/// given as the triangle that the path leaves has it.
std::vector<Turn> pull_taut(const RouteMesh& mesh, Point start, std::span<const MeshCorner> channel,
                            Point goal);

}  // namespace vrimmel
