#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "vrimmel/trajectory.hpp"

namespace vrimmel {

/// Evenly spaced frames, numbered from 0: those of a trajectory, or the steps of a simulation.
class FrameSource {
 public:
  FrameSource() = default;
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;
  virtual ~FrameSource() = default;

  virtual const RunDescription& description() const = 0;
  virtual double frames_per_second() const = 0;
  /// For a simulation, its step_limit() until it is found to finish sooner. That may move on.
  virtual std::uint32_t last() const = 0;
  /// Gives the last frame in place of any later one. Reading in order is fastest.
  virtual Snapshot read(std::uint32_t frame) = 0;
  /// What is doubtful, though it can be played.
  virtual std::vector<std::string> warnings() = 0;
  /// Stands at the frame that was read last. Null for a trajectory.
  virtual Simulation* simulation() { return nullptr; }
  /// Of everybody in any frame. Only a trajectory can lack a plan and need them.
  virtual std::pair<Position, Position> bounds() { return {}; }
};

/// `plan` takes the place of the trajectory's own. Throws InputError.
std::unique_ptr<FrameSource> recorded_frames(const std::filesystem::path& file,
                                             const TrajectoryHints& hints,
                                             const std::optional<Area>& plan);

/// `on_step` is called every few steps, and may throw to stop a long read. Throws InputError.
std::unique_ptr<FrameSource> live_frames(Scenario scenario, const Hardware& hardware,
                                         std::function<void(const Tally&)> on_step = {});

}  // namespace vrimmel
