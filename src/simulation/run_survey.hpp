#pragma once

#include "simulation/engine.hpp"

namespace vrimmel {

/// As Simulation::survey(). The description needs neither the plan nor the walks.
Survey survey_of(const Engine& engine, RunDescription run);

}  // namespace vrimmel
