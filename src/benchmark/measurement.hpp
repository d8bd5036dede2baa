// One workload on one backend, timed over several runs.
#pragma once

#include <functional>

#include "vrimmel/benchmark.hpp"

namespace vrimmel::benchmark {

struct Method {
  uint32_t warm_up = 10;
  uint32_t steps = 10;
  int repeats = 3;
  uint32_t worlds = 0;  ///< If not 0, a batch of this many is timed.
};

/// Seconds per step, over the runs.
struct Spread {
  double median = 0.0;
  double least = 0.0;
  double greatest = 0.0;
};

Spread spread_of(std::vector<double> values);

struct Measurement {
  uint32_t agents = 0;  ///< In the scenario, or in all worlds of a batch.
  double present = 0.0;
  Model model = Model::orca;
  std::string backend;
  std::string hardware;
  NeighbourSearch search = NeighbourSearch::adaptive;

  Spread step;
  std::optional<Spread> with_frames;  ///< With a snapshot per step. Absent on `cpu`.
  std::vector<PassTime> passes;
  double setup_seconds = 0.0;
  double infeasible_share = 0.0;
  size_t backend_bytes = 0;
  double peak_host_bytes = 0.0;
  uint64_t state_hash = 0;  ///< After the timed steps.
  bool runs_agree = true;   ///< All runs ended with the same hash.

  double agent_steps_per_second() const { return present / step.median; }
  /// The backend's name, followed by the neighbour search if that is not the default.
  std::string label() const;
};

/// Each run builds its own scenario, so none stays in memory beside the simulation. Runs on the
/// different hardware are interleaved, so drift in the machine's speed affects all alike. Any
/// out-of-memory failure is thrown as MemoryError.
std::vector<Measurement> measure(const std::function<Scenario()>& make_scenario,
                                 const std::vector<Hardware>& hardware, const Method& method);

std::string_view name_of(NeighbourSearch search);

/// The CPU's model name, from /proc/cpuinfo.
std::string processor_name();

}  // namespace vrimmel::benchmark
