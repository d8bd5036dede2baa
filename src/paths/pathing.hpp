// One terrain, traveller and planner: from the user's positions to the planner's places, and back.
#pragma once

#include "grid/grid.hpp"
#include "routing/planners.hpp"
#include "vrimmel/paths.hpp"

namespace vrimmel {

/// The start or the goal of a path.
struct PathEnd {
  PathStatus status = PathStatus::found;  ///< Any query with this end gets it; `found` if usable.
  Position given;
  /// Where the planner takes over. A straight leg leads here from a point too close to a wall.
  Place anchor{};
  double lead = 0.0;  ///< The length of that leg, in metres.
};

/// Its const functions may be called from any number of threads at once.
class Pathing {
 public:
  /// Throws InputError.
  Pathing(const Terrain& terrain, const PlannerSettings& settings, const Traveller& traveller);

  PathEnd end_at(Position position) const;

  /// `field`, if there is one, leads to the only goal.
  void answer(const PathEnd& start, std::span<const PathEnd> goals, PathResult& result,
              const GoalField* field = nullptr, Trace* trace = nullptr) const;

  Planner& planner() { return *planner_; }
  const Planner& planner() const { return *planner_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  // For drawings.
  const CoordinateFrame& frame() const { return frame_; }
  PlannerKind kind() const { return kind_; }
  double radius() const { return radius_; }
  bool y_points_down() const { return y_points_down_; }
  const std::optional<Grid>& cells() const { return cells_; }
  /// Null for a grid planner on a map's own cells.
  const AccessClasses* access_classes() const { return access_classes_.get(); }
  uint32_t access_class() const { return access_class_; }
  const RouteMesh* eroded() const { return eroded_.get(); }
  const std::vector<GraphLink>& graph() const { return graph_; }

 private:
  void refuse(const PathEnd& end, std::string_view which, PathResult& result) const;
  void report(const Route& route, const PathEnd& start, const PathEnd& goal,
              PathResult& result) const;

  PlannerKind kind_;
  double radius_;
  double most_cost_;
  std::vector<GraphLink> graph_;
  CoordinateFrame frame_;
  bool y_points_down_ = false;
  bool has_costs_ = false;
  std::optional<Grid> cells_;
  std::unique_ptr<Plan> plan_;
  std::unique_ptr<AccessClasses> access_classes_;
  uint32_t access_class_ = 0;
  std::unique_ptr<RouteMesh> eroded_;
  std::unique_ptr<Planner> planner_;
  std::vector<std::string> warnings_;
};

}  // namespace vrimmel
