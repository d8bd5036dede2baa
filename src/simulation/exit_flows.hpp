// An exit on a wall stands for a door, but has no jambs for a crowd to squeeze through. So its flow
// is limited to that of a real door, which a short trial run measures for this model and crowd.
#pragma once

#include "bake/bake.hpp"

namespace vrimmel {

/// Sets the scene's exit flow limits. Returns each exit part's limit in people per second, if any.
std::vector<std::optional<double>> limit_exit_flows(const Scenario& scenario, Baked& baked);

}  // namespace vrimmel
