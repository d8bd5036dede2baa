// Checks that backends give bit-identical results, and finds where they first diverge.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vrimmel/simulation.hpp"

namespace vrimmel {

struct Difference {
  std::uint32_t step = 0;   ///< From 1.
  std::string pass;         ///< The pass, or the action between steps.
  std::uint32_t agent = 0;  ///< The lowest id that differs; 0 for a counter of the whole run.
  std::string field;
  std::string expected;
  std::string found;
};

struct Comparison {
  std::string backend;  ///< In words.
  std::optional<Difference> difference;
};

struct SelftestScene {
  std::string name;
  Scenario scenario;
  std::uint32_t steps = 0;
  /// If set, the run is then also inspected, edited and moved through checkpoints.
  bool is_changed = false;
};

/// Between them, these take every branch of the step that a scenario can choose.
std::vector<SelftestScene> selftest_scenes();

/// Every backend and instruction set on this machine. The first is the reference.
std::vector<Hardware> available_hardware();
/// As available_hardware(), without `cuda`.
std::vector<Hardware> hardware_without_gpu();

/// Why the `cuda` backend cannot be used here, or nothing if it can.
std::optional<std::string> why_no_gpu();

/// Runs the scene on each hardware, and compares every pass's output with that of the first.
std::vector<Comparison> compare_backends(const SelftestScene& scene,
                                         const std::vector<Hardware>& hardware);

}  // namespace vrimmel
