#pragma once

#include "simulation/backend_choice.hpp"
#include "step/backend.hpp"
#include "threads/workers.hpp"

namespace vrimmel {

/// Steps several runs together. On a GPU each kernel is launched once for all of them. On the CPU
/// the threads take whole runs. Each run gives the same result as it does alone.
class Lockstep {
 public:
  struct Turn {
    Simulation* run;
    uint32_t steps;
  };

  /// Up to `runs` runs may exist at a time.
  Lockstep(BackendChoice choice, size_t runs);

  /// Several threads may call this at once, and also while other runs are stepped.
  Simulation set_up(const Scenario& scenario, int threads) const;
  void step(std::span<const Turn> turns, WhenFinished then) const;
  /// Takes each run a few steps toward its end, where vrimmel::run() would stop. Returns those that
  /// have ended, and removes them from `runs`.
  std::vector<Simulation*> advance(std::vector<Simulation*>& runs) const;

  bool is_on_gpu() const { return backend_.choice.hardware.device.has_value(); }
  const Workers& workers() const { return workers_; }

 private:
  Workers workers_;
  SharedBackend backend_;
};

}  // namespace vrimmel
