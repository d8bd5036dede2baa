// Builds a planner from PlannerSettings that have passed validate().
#pragma once

#include "planning/planner.hpp"
#include "site/access_classes.hpp"
#include "vrimmel/cell_map.hpp"

namespace vrimmel {

/// The geometry that a planner is built on. `eroded` must outlive the planner.
struct PlannerGeometry {
  const AccessClasses& access_classes;
  uint32_t access_class;
  const RouteMesh& eroded;         ///< The access class's plan, eroded for the body.
  double clearance;                ///< In metres. A point this far from all walls is in `eroded`.
  const CellMap* cells = nullptr;  ///< What the plan was made from, for its scale and its costs.
  std::span<const Segment> closed_doors = {};
};

/// Throws InputError, at `where`.
std::unique_ptr<Planner> make_planner(const PlannerSettings& settings,
                                      const PlannerGeometry& footing, const Location& where,
                                      std::vector<std::string>& warnings);

/// A grid planner for a body of no radius on the map's own cells, which needs no navmesh.
std::unique_ptr<Planner> make_planner(const PlannerSettings& settings, const CellMap& cells,
                                      const CoordinateFrame& frame);

}  // namespace vrimmel
