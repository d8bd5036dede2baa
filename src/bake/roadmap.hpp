#pragma once

#include "navmesh/navmesh.hpp"
#include "state/steering_program.hpp"

namespace vrimmel {

/// Builds a roadmap over `eroded`. Nodes lie on a lattice of `spacing` metres and at the middle of
/// each triangle and shared edge, which connects them through any door. Empty if over `most` nodes.
std::vector<steering::RoadmapNode> make_roadmap(const Shape& eroded, double spacing, size_t most);

}  // namespace vrimmel
