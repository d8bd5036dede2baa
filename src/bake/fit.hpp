// Fits the parts of a scene that depend on its largest and fastest agents. Adding agents to a run
// can widen these bounds, and nothing narrows them again.
#pragma once

#include "bake/steering.hpp"
#include "site/access_classes.hpp"

namespace vrimmel {

struct CrowdBounds {
  float least_radius = INFINITY;
  float greatest_radius = 0.0F;
  float fastest = 0.0F;
  float fastest_override = 0.0F;  ///< An upper bound on the speed of velocity overrides.
  float fastest_belt = 0.0F;
  SteeringReach reach = {};

  void include(float radius, float speed);
};

/// Sets the search ranges. Returns the distance within which agents must know of a wall.
float fit_settings(const CrowdBounds& demands, Scene& scene);

/// Builds the scene's navmesh and wall grid. `people` limits how fine the grid may be.
void build_navmesh_and_walls(const AccessClasses& access_classes, float wall_reach, size_t people,
                             Scene& scene);

/// Marks the cells in which measurement must track agents, and sizes the crossing log.
void fit_active_cells(const Bounds& plan, Scene& scene);

}  // namespace vrimmel
