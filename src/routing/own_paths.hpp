#pragma once

#include "planning/planner.hpp"

namespace vrimmel {

/// The paths of agents that follow no shared goal map, in one array as the kernels read them.
class OwnPaths {
 public:
  const std::vector<Corner>& corners() const { return corners_; }
  std::span<const Corner> of(const Goal& goal) const {
    // The place of a path that was dropped may lie beyond the array since compact().
    if (!goal.has_path || goal.count == 0) return {};
    return std::span(corners_).subspan(goal.first, goal.count);
  }

  /// A route's turns after its start.
  static std::vector<Corner> corners_of(const RouteMesh& mesh, const Route& route);

  /// Appends the goal's new path. Its old one stays in the array until compact().
  void replace(Goal& goal, std::span<const Corner> path);

  /// Call it after goals have been dropped, or have lost their paths.
  void recount(std::span<const Goal> goals);

  /// Drops the paths that have been replaced, if they are most of the array.
  bool compact(std::span<Goal> goals);

 private:
  std::vector<Corner> corners_;
  size_t in_use_ = 0;
};

}  // namespace vrimmel
