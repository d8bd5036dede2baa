#include "simulation/memory_check.hpp"

#include <fmt/format.h>

#include "cpu/memory.hpp"
#include "vrimmel/errors.hpp"

namespace vrimmel {
namespace {

std::string in_words(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6)
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

void require(size_t people, double needed, double free, bool is_on_gpu) {
  if (needed <= free) return;
  throw MemoryError(
      fmt::format("{} agents need at least {} of {}memory, and {} is free. Use fewer agents{}",
                  people, in_words(needed), is_on_gpu ? "the GPU's " : "", in_words(free),
                  is_on_gpu ? ", or the setting backend = cpu" : ""),
      is_on_gpu);
}

}  // namespace

void require_host_memory(size_t people, size_t bytes) {
  // Querying free memory takes longer than a small run, and a study makes thousands of those.
  constexpr size_t kNotWorthAsking = size_t{1} << 24U;
  if (bytes < kNotWorthAsking) return;
  if (const std::optional<double> free = available_memory())
    require(people, static_cast<double>(bytes), *free, false);
}

void require_memory(const Backend& backend, const Scene& scene, size_t people, size_t host_bytes) {
  const size_t needed = backend.bytes_needed(scene, people);
  const std::optional<size_t> on_gpu = backend.bytes_free();
  const size_t frame = people * sizeof(FrameEntry);
  if (on_gpu)
    require(people, static_cast<double>(needed + frame), static_cast<double>(*on_gpu), true);
  require_host_memory(people, host_bytes + (on_gpu ? 0 : needed));
}

}  // namespace vrimmel
