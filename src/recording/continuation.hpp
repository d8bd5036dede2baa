// Continues the trajectory file of a resumed run.
#pragma once

#include "vrimmel/run.hpp"

namespace vrimmel {

struct BegunTrajectory {
  std::unique_ptr<TrajectoryWriter> writer;
  std::uint32_t first_frame = 0;
};

/// As continue_trajectory().
BegunTrajectory resume_trajectory(const std::filesystem::path& file, double frames_per_second,
                                  const Simulation& simulation);

}  // namespace vrimmel
