#pragma once

#include "bake/parties.hpp"
#include "state/scene.hpp"
#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// Moves agents that enter later from the scene's agents, which are in id order, to its entrants.
void split_off_entrants(const Scenario& scenario, const Parties& parties, Scene& scene);

/// Sorts the scene's entrants by entry step, queues those that share a spot, and gives each an
/// initial velocity along its route. The routes must have been planned.
void schedule_entries(Scene& scene);

}  // namespace vrimmel
