#pragma once

#include <string>
#include <vector>

#include "vrimmel/paths.hpp"
#include "vrimmel/simulation.hpp"

namespace vrimmel {

/// People on a jittered square lattice, each walking along one of the four axis directions, with
/// no wall in reach. `density` is in people per square metre.
Scenario open_field(std::uint32_t agents, double density, Model model = Model::orca);

/// The same lattice as one flock of point masses, with separation, alignment and cohesion.
Scenario flock(std::uint32_t agents, double density, Model model = Model::none);

/// `rooms` by `rooms` rooms of 3 m with walls of 1 m between them. Every room can be reached, and a
/// tenth of the walls that a perfect maze would have are gone, so that there are ways to choose
/// from.
CellMap maze(std::uint32_t rooms, std::uint64_t seed = 1);

/// Between the centres of free cells, drawn at random.
std::vector<PathQuery> random_queries(const CellMap& map, std::size_t count,
                                      std::uint64_t seed = 1);

struct Timing {
  double seconds_per_step = 0.0;  ///< By the wall clock, with everything in a step included.
  std::vector<PassTime> passes;   ///< Per step.
};

/// Takes `warm_up` steps, then times `steps` more.
Timing time_steps(Simulation& simulation, std::uint32_t warm_up, std::uint32_t steps);

}  // namespace vrimmel
