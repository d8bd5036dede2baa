// An exit on a wall stands for a door, but has no jambs for a crowd to squeeze through. So its flow
// is limited to that of a real door, which a short trial run measures for this model and crowd.
#pragma once

#include "bake/bake.hpp"

namespace vrimmel {

/// Puts the limits into the scene. Returns that of each part of an exit in people per second, if it
/// has one.
std::vector<std::optional<double>> limit_exit_flows(const Scenario& scenario, Baked& baked);

}  // namespace vrimmel
