#pragma once

#include "routing/router.hpp"

namespace vrimmel {

/// How far behaviours need to know of walls and of their nearest neighbours, in metres.
struct SteeringReach {
  float walls = 0.0F;
  std::optional<float> neighbours;
};

/// Fills in the scene's program and its needs. The scene's agents are everybody, in order of id;
/// the speed of those who steer becomes their top speed. Throws InputError.
SteeringReach bake_steering(const Scenario& scenario, const Plan& plan, Router& router,
                            Scene& scene);

}  // namespace vrimmel
