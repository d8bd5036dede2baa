// Compares what backends do between steps: frames, inspection, edits and checkpoints.
#pragma once

#include <memory>

#include "selftest/selftest.hpp"
#include "selftest/state_dump.hpp"
#include "simulation/engine.hpp"

namespace vrimmel {

/// A run's state after one action, and the data that the action returned.
struct ActionResult {
  std::string action;
  uint32_t step = 0;
  StateDump state;
  std::vector<uint32_t> answer;
};

/// Applies a fixed series of actions to a run of `scenario` on `hardware`. Two of them move the run
/// to `other` and back, each through a checkpoint.
std::vector<ActionResult> observe_between_steps(std::unique_ptr<Engine> engine,
                                                const Scenario& scenario, const Hardware& hardware,
                                                const Hardware& other);

std::optional<Difference> first_difference(const std::vector<ActionResult>& expected,
                                           const std::vector<ActionResult>& found);

}  // namespace vrimmel
