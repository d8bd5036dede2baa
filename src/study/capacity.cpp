#include "study/capacity.hpp"

#include <algorithm>
#include <thread>

#include "cpu/memory.hpp"
#include "scenario/limits.hpp"
#include "threads/workers.hpp"

namespace vrimmel {
namespace {

int runs_that_fit(int threads, int ranks_on_machine) {
  // After set-up, a run's memory grows by its measurements and by its RunRecord.
  constexpr double kGrowth = 2.0;
  const std::optional<double> peak = peak_resident_memory();
  const std::optional<double> available = available_memory();
  if (!peak || !available) return threads;
  return static_cast<int>(
      std::clamp<double>(*available / ranks_on_machine / (kGrowth * *peak), 1.0, threads));
}

}  // namespace

BackendChoice hardware_for(const StudyRequest& request, const Design& design, const Ranks* ranks) {
  const int ranks_on_machine = ranks != nullptr ? ranks->count_on_this_machine() : 1;
  Hardware hardware = request.hardware;
  if (checked_threads(hardware.threads) == 0) {
    // A rank that is pinned to cores sees only its share. An unpinned one sees the whole machine.
    const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_machine;
    hardware.threads = std::clamp(share, 1, Workers(0).threads());
  }
  size_t people = 0;
  for (const Variant& variant : design.variants) people = std::max(people, variant.people());
  const int own_on_machine = ranks != nullptr ? ranks->own_on_this_machine() : 0;
  return choose_backend(hardware, people, own_on_machine);
}

Capacity capacity_for(const StudyRequest& request, const Hardware& hardware, int ranks_on_machine) {
  if (request.runs_at_once > 0) return {hardware.threads, request.runs_at_once};
  if (hardware.backend == BackendKind::cuda) return {hardware.threads, 1};
  return {hardware.threads, runs_that_fit(hardware.threads, ranks_on_machine)};
}

}  // namespace vrimmel
