#pragma once

#include <string>
#include <vector>

#include "vrimmel/simulation.hpp"

namespace vrimmel {

/// People on a jittered square lattice, each walking along one of the four axis directions, with
/// no wall in reach. `density` is in people per square metre.
Scenario open_field(std::uint32_t agents, double density, Model model = Model::orca);

/// The same lattice as one flock of point masses, with separation, alignment and cohesion.
Scenario flock(std::uint32_t agents, double density, Model model = Model::none);

struct Timing {
  double seconds_per_step = 0.0;  ///< By the wall clock, with everything in a step included.
  std::vector<PassTime> passes;   ///< Per step.
};

/// Takes `warm_up` steps, then times `steps` more.
Timing time_steps(Simulation& simulation, std::uint32_t warm_up, std::uint32_t steps);

}  // namespace vrimmel
