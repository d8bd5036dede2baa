#pragma once

#include "navmesh/navmesh.hpp"
#include "state/steering_program.hpp"

namespace vrimmel {

/// Lookouts all over `eroded`: on a lattice `spacing` metres wide, and in the middle of each
/// triangle and of each edge between two, which joins them up through any door. Empty if over
/// `most`.
std::vector<steering::RoadmapNode> make_roadmap(const Shape& eroded, double spacing, size_t most);

}  // namespace vrimmel
