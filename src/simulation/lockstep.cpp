#include "simulation/lockstep.hpp"

#include <algorithm>
#include <utility>

#include "cuda/gpu_backend.hpp"
#include "scenario/limits.hpp"
#include "scenario/time_steps.hpp"
#include "simulation/engine.hpp"

namespace vrimmel {

Lockstep::Lockstep(BackendChoice choice, size_t runs)
    : workers_(checked_threads(choice.hardware.threads)), backend_{std::move(choice), nullptr} {
  backend_.gpu = share_gpu(backend_.choice.hardware, runs);
}

Simulation Lockstep::set_up(std::shared_ptr<const Scenario> scenario, uint64_t seed, int threads,
                            const Simulation* like) const {
  SharedBackend backend = backend_;
  backend.choice.hardware.threads = threads;
  return {std::move(scenario), seed, backend, like};
}

void Lockstep::step(std::span<const Turn> turns, WhenFinished then) const {
  if (!backend_.gpu) {
    return workers_.for_ranges(turns.size(), 1, [&](size_t begin, size_t end) {
      for (const Turn& turn : turns.subspan(begin, end - begin)) {
        for (uint32_t step = 0; step < turn.steps; ++step) turn.run->engine().step(then);
      }
    });
  }
  std::vector<Engine*> engines;
  for (uint32_t step = 0;; ++step) {
    engines.clear();
    for (const Turn& turn : turns) {
      if (step < turn.steps) engines.push_back(&turn.run->engine());
    }
    if (engines.empty()) return;
    for (Engine* engine : engines) engine->prepare_step(then);
    backend_.gpu->launch_together([&] {
      for (Engine* engine : engines) engine->launch_step(then);
    });
    for (Engine* engine : engines) engine->end_step(then);
    for (Engine* engine : engines) engine->answer_requests();
  }
}

std::vector<Simulation*> Lockstep::advance(std::vector<Simulation*>& runs) const {
  std::vector<Simulation*> ended;
  std::vector<Turn> turns;
  for (Simulation* run : std::exchange(runs, {})) {
    const Tally tally = run->tally();
    const uint32_t limit = run->step_limit();
    if (tally.finished || tally.steps >= limit) {
      ended.push_back(run);
    } else {
      runs.push_back(run);
      turns.push_back({run, std::min(kStepsBetweenCounterReads, limit - tally.steps)});
    }
  }
  step(turns, WhenFinished::stop);
  if (backend_.gpu) {
    backend_.gpu->launch_together([&] {
      for (Simulation* run : runs) run->look_ahead();
    });
  }
  return ended;
}

}  // namespace vrimmel
