// A building's levels as the kernels need them.
#pragma once

#include "bake/fit.hpp"
#include "bake/parties.hpp"

namespace vrimmel {

/// What a metre in plan costs on each connector: its time, or else its length along the slope.
std::vector<CostRegion> priced_connectors(const Plan& plan, bool is_by_time);

/// Adds the levels and the agents' own speeds on slopes. The scene has all agents, in order of id.
void bake_levels(const Scenario& scenario, const Parties& parties, const Plan& plan,
                 CrowdBounds& demands, Scene& scene);

/// Adds the seams. `reach` is the distance within which agents must know of one.
void lay_out_seams(const AccessClasses& access_classes, float reach, Scene& scene);

}  // namespace vrimmel
