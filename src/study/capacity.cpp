#include "study/capacity.hpp"

#include <algorithm>
#include <fstream>
#include <thread>

#include "cpu/workers.hpp"
#include "cuda/gpu_backend.hpp"
#include "scenario/limits.hpp"

namespace vrimmel {
namespace {

/// Below this, a GPU spends its step on launches, and the cores do more with a run each.
constexpr size_t kFewestPeopleForGpu = 10'000;

/// From a line such as "MemAvailable: 123 kB".
std::optional<double> bytes_listed(const char* file, std::string_view label) {
  std::ifstream stream(file);
  for (std::string word; stream >> word;) {
    if (double kilobytes = 0.0; word == label && stream >> kilobytes) return kilobytes * 1024.0;
  }
  return std::nullopt;
}

/// The least that this process's control group and those above it allow, as set by a container or
/// a batch system.
std::optional<double> control_group_limit() {
  std::ifstream groups("/proc/self/cgroup");
  std::filesystem::path group;
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::/")) group = line.substr(4);
  }
  for (std::optional<double> least;; group = group.parent_path()) {
    std::ifstream limit("/sys/fs/cgroup" / group / "memory.max");
    if (double bytes = 0.0; limit >> bytes) least = std::min(bytes, least.value_or(bytes));
    if (!group.has_relative_path()) return least;
  }
}

int runs_that_fit(int threads, int ranks_on_machine) {
  // A run grows past its set-up by its survey, and by the record that is made of it.
  constexpr double kGrowth = 2.0;
  const std::optional<double> peak = bytes_listed("/proc/self/status", "VmHWM:");
  const std::optional<double> available = bytes_listed("/proc/meminfo", "MemAvailable:");
  if (!peak || !available) return threads;
  const double share = std::min(*available, control_group_limit().value_or(*available));
  return static_cast<int>(
      std::clamp<double>(share / ranks_on_machine / (kGrowth * *peak), 1.0, threads));
}

}  // namespace

Hardware hardware_for(const StudyRequest& request, const Design& design, int ranks_on_machine) {
  Hardware hardware = request.hardware;
  if (checked_threads(hardware.threads) == 0) {
    // Ranks that are bound to cores have their share already; others see all of the machine.
    const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_machine;
    hardware.threads = std::clamp(share, 1, Workers(0).threads());
  }
  if (hardware.backend == BackendKind::automatic) {
    const bool is_large = std::ranges::any_of(
        design.variants, [](const Variant& one) { return one.people() >= kFewestPeopleForGpu; });
    hardware.backend =
        is_large && !cuda_gpu::why_unavailable() ? BackendKind::cuda : BackendKind::cpu;
  }
  return hardware;
}

Capacity capacity_for(const StudyRequest& request, const Hardware& hardware, int ranks_on_machine) {
  if (request.runs_at_once > 0) return {hardware.threads, request.runs_at_once};
  if (hardware.backend == BackendKind::cuda) return {hardware.threads, 1};
  return {hardware.threads, runs_that_fit(hardware.threads, ranks_on_machine)};
}

}  // namespace vrimmel
