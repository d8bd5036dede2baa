#pragma once

#include "simulation/engine.hpp"

namespace vrimmel {

/// As Simulation::walks().
std::vector<Walk> walks_of(const Engine& engine);

/// By id: the step at which each came into the run, or nothing while they have yet to.
std::vector<std::optional<uint32_t>> entry_steps_of(const Engine& engine);

}  // namespace vrimmel
