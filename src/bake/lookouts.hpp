#pragma once

#include "navmesh/navmesh.hpp"
#include "steering/program.hpp"

namespace vrimmel {

/// Lookouts all over `room`: on a lattice `spacing` metres wide, and in the middle of each triangle
/// and of each edge between two, which joins them up through any door. Empty if over `most`.
std::vector<steering::Lookout> make_lookouts(const Shape& room, double spacing, size_t most);

}  // namespace vrimmel
