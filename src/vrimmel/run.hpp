#pragma once

#include <functional>

#include "vrimmel/simulation.hpp"
#include "vrimmel/trajectory.hpp"

namespace vrimmel {

/// Steps a simulation until it has finished or reached its time limit, and writes its frames
/// to `trajectory`, if given; finishing that is left to the caller. `on_progress` is called every
/// few steps, and may throw to stop the run.
Tally run(Simulation& simulation, TrajectoryWriter* trajectory = nullptr,
          const std::function<void(const Tally&)>& on_progress = {});

/// Whether a file begins as a checkpoint does.
bool is_checkpoint(const std::filesystem::path& file);

/// The number of the first frame that run() would write from now on.
std::uint32_t next_frame(const Simulation& simulation, double frames_per_second);

/// A writer for a simulation that has been resumed. If the file holds the run up to there, the
/// writer begins with those frames; if there is no file, the trajectory begins now. Throws
/// InputError for any other file, so that none is lost.
std::unique_ptr<TrajectoryWriter> continue_trajectory(const std::filesystem::path& file,
                                                      double frames_per_second,
                                                      const Simulation& simulation);

}  // namespace vrimmel
