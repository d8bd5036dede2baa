#pragma once

#include "routing/router.hpp"

namespace vrimmel {

/// The area at which each stop is reached, in the scenario's order. Throws InputError.
std::vector<Shape> stop_shapes(const Scenario& scenario, const Plan& plan);

/// Draws everybody's pre-movement and journey, and lays out the zones. The scene's agents are in
/// order of id and have their last goal; those on a journey are left with their first. Throws
/// InputError.
void bake_journeys(const Scenario& scenario, Router& router, Scene& scene);

}  // namespace vrimmel
