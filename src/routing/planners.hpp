// From PlannerSettings, which validate() has taken, to a planner.
#pragma once

#include "planning/planner.hpp"
#include "site/access_classes.hpp"
#include "vrimmel/cell_map.hpp"

namespace vrimmel {

/// What a planner is made on. The room must outlive the planner.
struct Footing {
  const AccessClasses& access_classes;
  uint32_t access_class;
  const RouteMesh& eroded;         ///< The layer, shrunk for the body.
  double clearance;                ///< In metres. A point this far from every wall is in the room.
  const CellMap* cells = nullptr;  ///< What the plan was made from, for its scale and its costs.
  std::span<const Segment> closed_doors = {};
};

/// Throws InputError, at `where`.
std::unique_ptr<Planner> make_planner(const PlannerSettings& settings, const Footing& footing,
                                      const Location& where, std::vector<std::string>& warnings);

/// A planner on a grid, for a point on the map's own cells: that needs no mesh.
std::unique_ptr<Planner> make_planner(const PlannerSettings& settings, const CellMap& cells,
                                      const CoordinateFrame& frame);

}  // namespace vrimmel
