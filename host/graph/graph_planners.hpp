// The planners that search a graph over a mesh, which must outlive them. Without `estimates` they
// run Dijkstra's algorithm.
#pragma once

#include "planning/planner.hpp"

namespace vrimmel {

/// The graph of corners that see each other. Exact, unless the mesh has costs.
std::unique_ptr<Planner> make_visibility_planner(const PlannerBasis& basis, bool estimates);

struct WaypointLink {
  Place from;
  Point to;
  double rate;  ///< A factor on the cost of the terrain that the link crosses.
  bool one_way;
};

/// The start and the goal join the graph at the nearest point of a link that each can see. Links
/// that leave the mesh are passed over.
std::unique_ptr<Planner> make_waypoint_planner(const PlannerBasis& basis,
                                               std::span<const WaypointLink> links, bool estimates);

}  // namespace vrimmel
