#pragma once

#include "simulation/engine.hpp"

namespace vrimmel {

/// The corners of the agent's route, from its position to its goal. Empty if it has no route.
std::vector<Position> trace_route(const Engine& engine, const Agent& agent);

}  // namespace vrimmel
