#pragma once

#include <functional>

#include "vrimmel/simulation.hpp"
#include "vrimmel/trajectory.hpp"

namespace vrimmel {

/// Called every few steps. It may throw to stop the run.
using OnProgress = std::function<void(const Tally&)>;

/// Steps a simulation until it has finished or reached its step_limit(), and writes its frames to
/// `trajectory`, if given. The caller must finish() the trajectory.
Tally run(Simulation& simulation, TrajectoryWriter* trajectory = nullptr,
          const OnProgress& on_progress = {});

/// Takes exactly that many steps, also past the time limit and after everybody has arrived.
Tally advance(Simulation& simulation, std::uint32_t steps, const OnProgress& on_progress = {});

/// Records the trajectory of a run that is stepped in stages, and perhaps edited in between. Until
/// finish(), the simulation must not be moved, and must be stepped only through this object.
class Recording {
 public:
  /// Opens the file as create_trajectory() does or, for a resumed run, as continue_trajectory().
  Recording(Simulation& simulation, const std::filesystem::path& file, double frames_per_second);
  Recording(Recording&&) noexcept;
  Recording& operator=(Recording&&) noexcept;
  ~Recording();

  Tally run(const OnProgress& on_progress = {});
  Tally advance(std::uint32_t steps, const OnProgress& on_progress = {});
  /// As in TrajectoryWriter.
  void sync();
  std::optional<std::filesystem::path> keep_earlier();
  /// Completes the file, which exists only after this or sync(). Any later call on this object
  /// throws std::logic_error.
  void finish();

 private:
  struct Parts;
  Parts& parts();
  std::unique_ptr<Parts> parts_;
};

/// Whether a file starts with a checkpoint's header.
bool is_checkpoint(const std::filesystem::path& file);

/// The number of the first frame that run() would write from now on.
std::uint32_t next_frame(const Simulation& simulation, double frames_per_second);

/// A writer for a resumed simulation. If the file holds the run up to the checkpoint, those frames
/// are kept; if there is no file, the trajectory starts now. Throws InputError for any other file,
/// so that it is not overwritten.
std::unique_ptr<TrajectoryWriter> continue_trajectory(const std::filesystem::path& file,
                                                      double frames_per_second,
                                                      const Simulation& simulation);

}  // namespace vrimmel
