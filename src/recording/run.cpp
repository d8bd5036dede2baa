#include "vrimmel/run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "recording/continuation.hpp"
#include "scenario/time_steps.hpp"
#include "simulation/snapshots.hpp"
#include "trajectory/formats.hpp"

namespace vrimmel {
namespace {

constexpr double kRounding = 1e-6;

/// Writes frames at the trajectory's frame rate, which need not divide the step rate.
class Recorder {
 public:
  Recorder(TrajectoryWriter& writer, Simulation& simulation)
      : writer_(writer),
        steps_per_frame_(1.0 / (writer.frames_per_second() * simulation.time_step())),
        frames_(next_frame(simulation, writer.frames_per_second())) {
    simulation.keep_history();
  }

  /// The next step that take() has to see.
  double next_step(std::uint32_t now) const {
    return std::max(std::floor(due(frames_) + kRounding), now + 1.0);
  }

  /// Begins the snapshot of this step, if a frame needs it.
  void take(Simulation& simulation, const Tally& tally) {
    const double now = tally.steps;
    if (due(frames_) >= now + 1.0 - kRounding && !tally.finished) return;
    simulation.begin_snapshot();
    taken_ = tally;
    const bool is_overdue = due(frames_) < now - kRounding;
    while (due(frames_) <= now + kRounding) ++frames_;
    // A checkpoint of this step needs the frames before it.
    if (is_overdue) write(simulation);
  }

  /// Writes the frames of the snapshot that take() began, while a GPU runs the next steps.
  void write(Simulation& simulation) {
    if (!taken_) return;
    const double now = taken_->steps;
    const bool is_last = taken_->finished;
    taken_.reset();
    simulation.finish_snapshot(current_);
    bool current_is_written = false;
    for (; written_ < frames_; ++written_) {
      current_is_written = due(written_) >= now - kRounding;
      if (current_is_written) {
        writer_.write(current_);
      } else {
        writer_.write(between(previous_, current_, due(written_) - (now - 1.0)));
      }
    }
    // Arrived agents stay where they are, so the last frame can show them at their goals, without
    // the agents that have left.
    if (is_last && !current_is_written) writer_.write(current_);
    // Only a frame that falls between two steps needs both.
    if (due(frames_) < now + 1.0 - kRounding) std::swap(previous_, current_);
  }

  /// Writes what is left, up to the present step.
  void close(Simulation& simulation) {
    take(simulation, simulation.tally());
    write(simulation);
    writer_.set_walks(simulation.walks());
  }

  /// Writes the frames before the present step. The one at it may yet have to show an edit.
  void catch_up(Simulation& simulation) {
    const double now = simulation.tally().steps;
    if (taken_ || due(frames_) >= now - kRounding) return;
    simulation.snapshot(current_);
    for (; due(frames_) < now - kRounding; written_ = ++frames_)
      writer_.write(between(previous_, current_, due(frames_) - (now - 1.0)));
  }

 private:
  /// The time of a frame, in steps.
  double due(std::uint64_t frame) const { return static_cast<double>(frame) * steps_per_frame_; }

  TrajectoryWriter& writer_;
  double steps_per_frame_;
  std::uint64_t frames_;  ///< The frames due up to the step last passed to take().
  std::uint64_t written_ = frames_;
  std::optional<Tally> taken_;
  Snapshot current_;
  Snapshot previous_;
};

/// Runs for `steps` steps or, if absent, until the run is over. The last step's frame is not
/// recorded yet, so that it can show any edit made before the next step.
Tally drive(Simulation& simulation, Recorder* recorder, std::optional<std::uint32_t> steps,
            const OnProgress& on_progress) {
  Tally tally = simulation.tally();
  const double last = 1.0 * tally.steps + steps.value_or(0);
  if (last > UINT32_MAX) throw InputError("a run cannot count that many steps. Take fewer");
  for (;; tally = simulation.tally()) {
    const double end = steps ? last : simulation.step_limit();
    if (tally.steps >= end || (!steps && tally.finished)) break;
    double until = std::min(1.0 * tally.steps + kStepsBetweenCounterReads, end);
    tally.finished = false;
    if (recorder != nullptr) {
      recorder->take(simulation, tally);
      until = std::min(until, recorder->next_step(tally.steps));
    }
    try {
      if (on_progress) on_progress(tally);
    } catch (...) {
      if (recorder != nullptr) recorder->write(simulation);  // A stopped run has all its frames.
      throw;
    }
    const std::uint32_t count = static_cast<std::uint32_t>(until) - tally.steps;
    if (steps) {
      simulation.step(count);
    } else {
      simulation.step_unless_finished(count);
    }
    if (until < end) simulation.look_ahead();
    if (recorder != nullptr) recorder->write(simulation);
  }
  if (recorder != nullptr) recorder->catch_up(simulation);
  return tally;
}

}  // namespace

std::uint32_t next_frame(const Simulation& simulation, double frames_per_second) {
  return static_cast<std::uint32_t>(
      std::ceil(simulation.tally().time * frames_per_second - kRounding));
}

Tally run(Simulation& simulation, TrajectoryWriter* trajectory, const OnProgress& on_progress) {
  std::optional<Recorder> recorder;
  if (trajectory != nullptr) recorder.emplace(*trajectory, simulation);
  const Tally tally = drive(simulation, recorder ? &*recorder : nullptr, {}, on_progress);
  if (recorder) recorder->close(simulation);
  if (on_progress) on_progress(tally);
  return tally;
}

Tally advance(Simulation& simulation, std::uint32_t steps, const OnProgress& on_progress) {
  return drive(simulation, nullptr, steps, on_progress);
}

struct Recording::Parts {
  Parts(Simulation& run, const std::filesystem::path& file, double frames_per_second)
      : simulation(run),
        trajectory(begin(run, file, checked_frame_rate(frames_per_second))),
        recorder(*trajectory.writer, run) {}

  static BegunTrajectory begin(const Simulation& simulation, const std::filesystem::path& file,
                               double frames_per_second) {
    if (simulation.is_resumed()) return resume_trajectory(file, frames_per_second, simulation);
    RunDescription run = simulation.description();
    run.first_frame = next_frame(simulation, frames_per_second);
    return {create_trajectory(file, frames_per_second, run), run.first_frame};
  }

  void describe() const {
    RunDescription run = simulation.description();
    run.first_frame = trajectory.first_frame;
    trajectory.writer->describe(run);
  }

  Simulation& simulation;
  BegunTrajectory trajectory;
  Recorder recorder;
};

Recording::Recording(Simulation& simulation, const std::filesystem::path& file,
                     double frames_per_second)
    : parts_(std::make_unique<Parts>(simulation, file, frames_per_second)) {}
Recording::Recording(Recording&&) noexcept = default;
Recording& Recording::operator=(Recording&&) noexcept = default;
Recording::~Recording() = default;

Recording::Parts& Recording::parts() {
  if (!parts_) throw std::logic_error("the recording is finished");
  return *parts_;
}

Tally Recording::run(const OnProgress& on_progress) {
  return drive(parts().simulation, &parts().recorder, {}, on_progress);
}

Tally Recording::advance(std::uint32_t steps, const OnProgress& on_progress) {
  return drive(parts().simulation, &parts().recorder, steps, on_progress);
}

void Recording::sync() {
  Parts& all = parts();
  all.trajectory.writer->set_walks(all.simulation.walks());
  all.describe();
  all.trajectory.writer->sync();
}

std::optional<std::filesystem::path> Recording::keep_earlier() {
  return parts().trajectory.writer->keep_earlier();
}

void Recording::finish() {
  Parts& all = parts();
  const std::unique_ptr<Parts> done = std::move(parts_);
  all.recorder.close(all.simulation);
  all.describe();
  all.trajectory.writer->finish();
}

}  // namespace vrimmel
