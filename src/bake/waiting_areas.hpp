// The capacities of waiting areas, their lines, and the order in which they fill.
#pragma once

#include "site/plan.hpp"
#include "state/scene.hpp"

namespace vrimmel {

/// Returns each stop's index among the waiting areas. Throws InputError.
std::vector<uint32_t> lay_out_waiting_areas(const Scenario& scenario, const Plan& plan,
                                            journeys::ItinerariesOf<HostArray>& itineraries);

/// Where a waiting area will become crowded, gives the spots that are far from its entrances to the
/// agents that come first. Later ones would otherwise pile up at the edge. The routes must be
/// ready.
void fill_from_the_far_side(Scene& scene);

}  // namespace vrimmel
