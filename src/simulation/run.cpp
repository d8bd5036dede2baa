#include "vrimmel/run.hpp"

#include <algorithm>
#include <cmath>

#include "simulation/snapshots.hpp"

namespace vrimmel {
namespace {

constexpr double kRounding = 1e-6;

/// Writes frames at their own rate, which need not divide that of the steps.
class Recorder {
 public:
  Recorder(TrajectoryWriter& writer, const Simulation& simulation)
      : writer_(writer),
        steps_per_frame_(1.0 / (writer.frames_per_second() * simulation.time_step())),
        frames_(next_frame(simulation, writer.frames_per_second())) {}

  /// The next step that record() has to see.
  double next_step(std::uint32_t now) const {
    return std::max(std::floor(due() + kRounding), now + 1.0);
  }

  void record(const Simulation& simulation, const Tally& tally) {
    const double now = tally.steps;
    if (due() >= now + 1.0 - kRounding && !tally.finished) return;
    Snapshot current = simulation.snapshot();
    bool current_is_written = false;
    for (; due() <= now + kRounding; ++frames_) {
      current_is_written = due() >= now - kRounding;
      writer_.write(current_is_written ? current
                                       : between(previous_, current, due() - (now - 1.0)));
    }
    // Those who have arrived stay where they are, so the last frame can show them there, and the
    // others gone.
    if (tally.finished && !current_is_written) writer_.write(current);
    previous_ = std::move(current);
  }

 private:
  /// The time of the next frame, in steps.
  double due() const { return static_cast<double>(frames_) * steps_per_frame_; }

  TrajectoryWriter& writer_;
  double steps_per_frame_;
  std::uint64_t frames_;
  Snapshot previous_;
};

}  // namespace

std::uint32_t next_frame(const Simulation& simulation, double frames_per_second) {
  return static_cast<std::uint32_t>(
      std::ceil(simulation.tally().time * frames_per_second - kRounding));
}

Tally run(Simulation& simulation, TrajectoryWriter* trajectory,
          const std::function<void(const Tally&)>& on_progress) {
  constexpr double kStepsBetweenLooks = 10;  // Each look waits for the GPU.
  std::optional<Recorder> recorder;
  if (trajectory != nullptr) recorder.emplace(*trajectory, simulation);
  for (;;) {
    const Tally tally = simulation.tally();
    if (recorder) recorder->record(simulation, tally);
    if (on_progress) on_progress(tally);
    if (tally.finished || tally.steps >= simulation.step_limit()) return tally;

    double until = std::min<double>(tally.steps + kStepsBetweenLooks, simulation.step_limit());
    if (recorder) until = std::min(until, recorder->next_step(tally.steps));
    simulation.step(static_cast<std::uint32_t>(until) - tally.steps);
  }
}

}  // namespace vrimmel
