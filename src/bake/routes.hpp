// How a scenario's agents choose their routes, and their first routes.
#pragma once

#include "bake/parties.hpp"
#include "routing/router.hpp"

namespace vrimmel {

/// The speed zones, as regions whose cost is their slowness. Empty unless routes go by time.
std::vector<CostRegion> priced_zones(const Scenario& scenario, const Plan& plan);

/// Sets the scene's routing settings and each agent's habit.
void bake_route_choice(const Scenario& scenario, const Parties& parties, Scene& scene,
                       std::vector<std::string>& warnings);

/// Closes what is closed at the start, and plans all routes. Returns how many agents are shut in.
size_t plan_first_routes(Router& router, Scene& scene);

}  // namespace vrimmel
