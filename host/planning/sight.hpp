#pragma once

#include "planning/route_mesh.hpp"

namespace vrimmel {

struct Crossing {
  Place end;
  double cost;  ///< In ticks.
};

/// Walks a straight line, and gives nothing if it leaves the mesh. Unlike the kernels' walk it is
/// exact for a line that grazes a corner or runs along a wall. Along the border between two
/// regions it pays for the cheaper. The triangles on the way are added to `triangles`.
std::optional<Crossing> cross_straight(const RouteMesh& mesh, Place from, Point to,
                                       std::vector<int32_t>* triangles = nullptr);

}  // namespace vrimmel
