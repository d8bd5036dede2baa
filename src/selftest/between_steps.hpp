// Compares what backends do between steps: frames, inspection, changes and checkpoints.
#pragma once

#include <memory>

#include "selftest/selftest.hpp"
#include "selftest/state_dump.hpp"
#include "simulation/engine.hpp"

namespace vrimmel {

/// What a run holds after one thing that was done to it, and what that thing gave back.
struct ActionResult {
  std::string action;
  uint32_t step = 0;
  StateDump state;
  std::vector<uint32_t> answer;
};

/// Does a fixed series of things to a run of `scenario` on `hardware`. One of them moves the run to
/// `other` through a checkpoint, and back through another.
std::vector<ActionResult> observe_between_steps(std::unique_ptr<Engine> engine,
                                                const Scenario& scenario, const Hardware& hardware,
                                                const Hardware& other);

std::optional<Difference> first_difference(const std::vector<ActionResult>& expected,
                                           const std::vector<ActionResult>& found);

}  // namespace vrimmel
