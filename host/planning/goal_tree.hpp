// Shortest path maps (routing/goal_map.hpp), each built by one search outward from its goal.
#pragma once

#include <span>

#include "planning/planner.hpp"
#include "state/scene.hpp"

namespace vrimmel {

/// A map, with what the host needs to read whole routes from it. Its mesh must outlive it.
class GoalTree : public GoalField {
 public:
  /// For each of the map's corners.
  struct Branch {
    double cost;      ///< To the goal.
    uint32_t next;    ///< The corner after it; kNoNode at the goal.
    uint32_t vertex;  ///< kNoNode at a point goal and at the edge of an exit.
    int32_t end;      ///< The triangle in which the route ends.
  };

  GoalTree(const RouteMesh& mesh, GoalMaps map, std::vector<Branch> branches,
           std::vector<float> vertex_costs)
      : mesh_(&mesh),
        map_(std::move(map)),
        branches_(std::move(branches)),
        vertex_costs_(std::move(vertex_costs)) {}

  const GoalMaps& map() const { return map_; }
  const std::vector<Branch>& branches() const { return branches_; }
  /// Infinite for a vertex that is cut off.
  const std::vector<float>& vertex_costs() const { return vertex_costs_; }

  void find(Place start, Route& route) const override;
  void warm_up(std::span<const Place> starts) const override;
  size_t bytes() const override;

 private:
  const RouteMesh* mesh_;
  GoalMaps map_;
  std::vector<Branch> branches_;
  std::vector<float> vertex_costs_;
};

/// The way to the nearest of the triangles that make up the exits.
GoalTree map_to_exits(const RouteMesh& mesh, std::span<const int32_t> exit_triangles);

GoalTree map_to_point(const RouteMesh& mesh, Place goal);

}  // namespace vrimmel
