#pragma once

#include <functional>

#include "vrimmel/simulation.hpp"
#include "vrimmel/trajectory.hpp"

namespace vrimmel {

/// Called every few steps. It may throw to stop them.
using OnProgress = std::function<void(const Tally&)>;

/// Steps a simulation until it has finished or reached its step_limit(), and writes its frames
/// to `trajectory`, if given; finishing that is left to the caller.
Tally run(Simulation& simulation, TrajectoryWriter* trajectory = nullptr,
          const OnProgress& on_progress = {});

/// Takes exactly that many steps, also past the time limit and after everybody has arrived.
Tally advance(Simulation& simulation, std::uint32_t steps, const OnProgress& on_progress = {});

/// The trajectory of a run that is stepped piece by piece, and perhaps changed in between. Until
/// finish(), the simulation must stay where it is and be stepped only through this.
class Recording {
 public:
  /// Treats the file as create_trajectory() does or, for a resumed run, as continue_trajectory().
  Recording(Simulation& simulation, const std::filesystem::path& file, double frames_per_second);
  Recording(Recording&&) noexcept;
  Recording& operator=(Recording&&) noexcept;
  ~Recording();

  Tally run(const OnProgress& on_progress = {});
  Tally advance(std::uint32_t steps, const OnProgress& on_progress = {});
  /// As in TrajectoryWriter.
  void sync();
  std::optional<std::filesystem::path> keep_earlier();
  /// Without it or sync() there is no file. Any call after it throws std::logic_error.
  void finish();

 private:
  struct Parts;
  Parts& parts();
  std::unique_ptr<Parts> parts_;
};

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
