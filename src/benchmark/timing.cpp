#include <fmt/format.h>

#include "vrimmel/benchmark.hpp"

namespace vrimmel {

Timing time_steps(Simulation& simulation, uint32_t warm_up, uint32_t steps, Timed what) {
  if (steps == 0) throw InputError("there is no step to time. Give 1 or more");
  simulation.step_unless_finished(warm_up);
  // Allocates the snapshot before timing, and leaves one in flight at the start as at the end.
  if (what == Timed::frames) simulation.begin_snapshot();
  const Tally before = simulation.tally();
  if (what == Timed::passes) simulation.time_passes();

  simulation.start_stopwatch();
  for (uint32_t step = 0; step < steps; ++step) {
    simulation.step_unless_finished(1);
    if (what == Timed::frames) simulation.begin_snapshot();
  }
  Timing timing{simulation.stopwatch() / steps, {}, 0.0};

  const Tally after = simulation.tally();
  if (after.steps - before.steps < steps) {
    throw InputError(
        fmt::format("everybody has arrived after {} steps, too soon to time {} after "
                    "a warm-up of {}. Ask for fewer",
                    after.steps, steps, warm_up));
  }
  timing.agents = (static_cast<double>(before.present) + after.present) / 2.0;
  if (what == Timed::passes) timing.passes = simulation.pass_times();
  for (PassTime& pass : timing.passes) pass.seconds /= steps;
  return timing;
}

}  // namespace vrimmel
