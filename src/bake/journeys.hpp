#pragma once

#include "bake/parties.hpp"
#include "routing/router.hpp"

namespace vrimmel {

/// The area at which each stop is reached, in the scenario's order. Throws InputError.
std::vector<Shape> stop_shapes(const Scenario& scenario, const Plan& plan);

/// Draws each agent's pre-movement time and journey, and builds the speed zones. On entry the
/// scene's agents are in id order with their final goal; an agent with a journey then gets its
/// first stage's goal instead. Throws InputError.
void bake_journeys(const Scenario& scenario, const Parties& parties, Router& router, Scene& scene);

}  // namespace vrimmel
