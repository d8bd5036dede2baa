// The planners that search a mesh. The basis's mesh must outlive them.
#pragma once

#include "planning/goal_tree.hpp"

namespace vrimmel {

/// Gives the shortest path in the plane, so a map of the goal can answer in its place.
class AnyAnglePlanner : public Planner {
 public:
  using Planner::Planner;

  size_t worth_a_field() const override {
    constexpr size_t kQueriesPerMap = 100;
    return basis().effort.is_full() ? kQueriesPerMap : kNever;
  }
  std::unique_ptr<GoalField> field_to(Place goal) const override {
    return std::make_unique<GoalTree>(map_to_point(mesh(), goal));
  }
};

/// A* over intervals of edges. Exact, unless the mesh has costs.
std::unique_ptr<Planner> make_interval_planner(const PlannerBasis& basis);

/// Builds a shortest path map for every goal.
std::unique_ptr<Planner> make_goal_map_planner(const PlannerBasis& basis);

/// Where a channel search has its nodes, and how it estimates the way from one to the goal.
struct ChannelNodes {
  bool at_centroids = false;  ///< Excludes the other node placements.
  bool at_vertices = false;
  uint32_t per_edge = 1;

  enum class Estimate : uint8_t { zero, from_node, from_midpoint, from_closest_point };
  Estimate estimate = Estimate::from_closest_point;
};

/// A* finds a channel of triangles, and the funnel algorithm pulls the path through it taut.
std::unique_ptr<Planner> make_channel_planner(const PlannerBasis& basis, const ChannelNodes& nodes);

}  // namespace vrimmel
