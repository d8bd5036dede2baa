// What in a scene depends on the largest and the fastest of its crowd. People who are added to a
// run can widen all of it, and nothing narrows it again.
#pragma once

#include "bake/steering.hpp"
#include "site/access_classes.hpp"

namespace vrimmel {

struct Demands {
  float least_radius = INFINITY;
  float greatest_radius = 0.0F;
  float fastest = 0.0F;
  float fastest_override = 0.0F;  ///< No velocity that a program has set is faster.
  SteeringReach reach = {};

  void include(float radius, float speed);
};

/// Returns how far from a wall anybody has to know of it.
float fit_settings(const Demands& demands, Scene& scene);

/// `people` decides how fine the cells that list the walls may be.
void lay_out_ground(const AccessClasses& access_classes, float wall_reach, size_t people,
                    Scene& scene);

/// Marks where measuring has to follow people, and makes room for their crossings.
void fit_active_cells(const Bounds& plan, Scene& scene);

}  // namespace vrimmel
