// Improving a route that has been found. All of these keep it on the mesh, and never raise its
// cost.
#pragma once

#include "planning/planner.hpp"

namespace vrimmel {

/// What the legs from `start` on cost; kNoWay if one leaves the mesh.
double cost_along(const RouteMesh& mesh, Place start, std::span<const Turn> turns);

std::vector<int32_t> triangles_along(const RouteMesh& mesh, Place start,
                                     std::span<const Turn> turns);

/// Skips each turn that a straight line can bypass at no extra cost. Returns whether any was.
bool take_shortcuts(const RouteMesh& mesh, Place start, Route& route);

/// A search crosses between regions only at cost portals. This slides each crossing along its
/// border to where the route is cheapest, which is where it bends by Snell's law.
void slide_crossings(const RouteMesh& mesh, Place start, Route& route);

}  // namespace vrimmel
