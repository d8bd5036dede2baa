#pragma once

#include "simulation/engine.hpp"

namespace vrimmel {

/// From where the agent stands to their goal, corner by corner; empty if they have no way to go.
std::vector<Position> trace_route(const Engine& engine, const Agent& agent);

}  // namespace vrimmel
