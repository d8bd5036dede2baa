#pragma once

#include <functional>

#include "vrimmel/simulation.hpp"
#include "vrimmel/trajectory.hpp"

namespace vrimmel {

/// Steps a fresh simulation until it has finished or reached its time limit, and writes its frames
/// to `trajectory`, if given; finishing that is left to the caller. `on_progress` is called every
/// few steps, and may throw to stop the run.
Tally run(Simulation& simulation, TrajectoryWriter* trajectory = nullptr,
          const std::function<void(const Tally&)>& on_progress = {});

}  // namespace vrimmel
