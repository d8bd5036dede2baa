#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace vrimmel {

/// How often a run reads its counters. Each read waits for the GPU.
inline constexpr std::uint32_t kStepsBetweenCounterReads = 10;

/// The first step at or after a time.
inline std::uint32_t steps_until(double seconds, double time_step) {
  constexpr double kStepRounding = 1e-6;  // 0.3 / 0.1 is not quite 3.
  return static_cast<std::uint32_t>(std::max(0.0, std::ceil(seconds / time_step - kStepRounding)));
}

inline std::uint32_t steps_between_load_counts(double time_step) {
  return steps_until(0.5, time_step);
}

}  // namespace vrimmel
