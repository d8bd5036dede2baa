#pragma once

#include "state/scene.hpp"
#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// Moves those who enter later from the scene's agents, which are in order of id, to its entrants.
void set_entrants_apart(const Scenario& scenario, Scene& scene);

/// Puts the scene's entrants in order, queues those who share a spot, and sets each walking along
/// their route. The routes must have been planned.
void schedule_entries(Scene& scene);

}  // namespace vrimmel
