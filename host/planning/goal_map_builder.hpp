// Builds shortest path maps (routing/goal_map.hpp) by one search outward from the goal.
#pragma once

#include <span>

#include "planning/route_mesh.hpp"
#include "step/scene.hpp"

namespace vrimmel {

/// The way to the nearest of the triangles that make up the exits.
GoalMaps map_to_exits(const RouteMesh& mesh, std::span<const int32_t> exit_triangles);

GoalMaps map_to_point(const RouteMesh& mesh, Place goal);

/// Adds one map to a pool of them, and returns the index of its first region there.
uint32_t append_map(GoalMaps& pool, const GoalMaps& map);

}  // namespace vrimmel
