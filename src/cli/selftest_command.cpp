#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "selftest/selftest.hpp"

namespace vrimmel::cli {
namespace {

std::string verdict(const std::optional<Difference>& difference) {
  if (!difference) return "same";
  const std::string whose =
      difference->agent == 0 ? "the whole run" : fmt::format("agent {}", difference->agent);
  return fmt::format("DIFFERS at step {}, pass {}, {}, field {}: expected {}, found {}",
                     difference->step, difference->pass, whose, difference->field,
                     difference->expected, difference->found);
}

std::vector<SelftestScene> scenes_to_test(const SelftestOptions& options) {
  if (!options.scenario.empty())
    return {{options.scenario, load_scenario(options.scenario), options.steps.value_or(200)}};
  std::vector<SelftestScene> scenes = selftest_scenes();
  for (SelftestScene& scene : scenes)
    scene.steps = std::min(scene.steps, options.steps.value_or(scene.steps));
  return scenes;
}

/// The first entry is the reference that the others are compared with.
std::vector<Hardware> hardware_to_test(const SelftestOptions& options) {
  std::vector<Hardware> all = hardware_without_gpu();
  const bool is_all = options.backend == BackendKind::automatic;
  const auto is_left_out = [&](const Hardware& one) {
    return !is_all && one.backend != options.backend;
  };
  all.erase(std::remove_if(all.begin() + 1, all.end(), is_left_out), all.end());
  if (options.backend == BackendKind::cuda || (is_all && (options.device || !why_no_gpu())))
    all.push_back({.backend = BackendKind::cuda, .device = options.device});
  return all;
}

}  // namespace

Outcome selftest_command(const SelftestOptions& options) {
  const std::vector<SelftestScene> scenes = scenes_to_test(options);
  const std::vector<Hardware> hardware = hardware_to_test(options);
  size_t failures = 0;
  for (const SelftestScene& scene : scenes) {
    const std::vector<Comparison> results = compare_backends(scene, hardware);
    fmt::print("{}: up to {} steps{}, against {}\n", scene.name, scene.steps,
               scene.is_changed ? ", then changes and checkpoints" : "", results.front().backend);
    for (size_t i = 1; i < results.size(); ++i) {
      fmt::print("  {:<44}{}\n", results[i].backend, verdict(results[i].difference));
      failures += results[i].difference ? 1 : 0;
    }
    std::fflush(stdout);
  }
  if (options.backend == BackendKind::automatic && hardware.back().backend != BackendKind::cuda)
    fmt::print("cuda was not tested: {}.\n", why_no_gpu().value_or("no GPU could be used"));
  if (failures > 0) {
    fmt::print("{} comparisons differ.\n", failures);
    return Outcome::failed;
  }
  fmt::print("Every backend tested gives the same bits after every pass.\n");
  return Outcome::done;
}

}  // namespace vrimmel::cli
