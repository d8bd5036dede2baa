#include "study/capacity.hpp"

#include <algorithm>
#include <thread>

#include "cpu/memory.hpp"
#include "cuda/gpu_backend.hpp"
#include "scenario/limits.hpp"
#include "threads/workers.hpp"

namespace vrimmel {
namespace {

int runs_that_fit(int most, int ranks_on_machine) {
  // After set-up, a run's memory grows by its measurements and by its RunRecord.
  constexpr double kGrowth = 2.0;
  const std::optional<double> peak = peak_resident_memory();
  const std::optional<double> available = available_memory();
  if (!peak || !available) return most;
  return static_cast<int>(
      std::clamp<double>(*available / ranks_on_machine / (kGrowth * *peak), 1.0, most));
}

size_t most_people_in(const Design& design) {
  size_t people = 0;
  for (const Variant& variant : design.variants) people = std::max(people, variant.people());
  return people;
}

/// Enough runs to fill a GPU, in at most half of its free memory.
int runs_for_gpu(const Design& design, const Hardware& hardware, int ranks_on_machine) {
  constexpr size_t kPeopleToFillGpu = 1'000'000;
  constexpr size_t kMostRuns = 256;
  size_t bytes = 1;
  for (const Variant& variant : design.variants) bytes = std::max(bytes, variant.backend_bytes);
  const size_t free = share_gpu(hardware, 1)->make_backend()->bytes_free().value_or(0);
  const size_t runs = std::min(kPeopleToFillGpu / std::max<size_t>(most_people_in(design), 1),
                               free / ranks_on_machine / (2 * bytes));
  return static_cast<int>(std::clamp<size_t>(runs, 1, kMostRuns));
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
  size_t runs = design.runs() / (ranks != nullptr ? ranks->count() : 1);
  if (request.runs_at_once > 0) runs = std::min<size_t>(runs, request.runs_at_once);
  const size_t people = people_together(most_people_in(design), std::max<size_t>(runs, 1));
  const int own_on_machine = ranks != nullptr ? ranks->own_on_this_machine() : 0;
  return choose_backend(hardware, people, own_on_machine);
}

Capacity capacity_for(const StudyRequest& request, const Design& design, const Hardware& hardware,
                      int ranks_on_machine) {
  if (request.runs_at_once > 0) return {hardware.threads, request.runs_at_once};
  const int most = hardware.backend == BackendKind::cuda
                       ? runs_for_gpu(design, hardware, ranks_on_machine)
                       : hardware.threads;
  return {hardware.threads, runs_that_fit(most, ranks_on_machine)};
}

}  // namespace vrimmel
