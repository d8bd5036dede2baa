#include "simulation/deadline.hpp"

#include <algorithm>

#include "scenario/limits.hpp"

namespace vrimmel {

Deadline::Deadline(const Scenario& scenario, const Baked& baked)
    : endless_(steps_until(kLengthOfEndlessRuns, scenario.time_step)),
      latest_(steps_until(kTimeRange.most, scenario.time_step)) {
  constexpr double kPatience = 120.0;  // s
  if (scenario.time_limit != kNoTimeLimit)
    fixed_ = steps_until(scenario.time_limit, scenario.time_step);
  const Scene& scene = baked.scene;
  if (!scene.entrants.empty()) last_event_ = last_entry_ = scene.entrants.back().step;
  // Waiting for one's turn, or for a state to end, is no deadlock.
  uint64_t longest_wait = 0;
  for (const DoorState& door : scene.doors)
    longest_wait = std::max(longest_wait, door.interval / kSubstepsPerStep);
  for (const journeys::FlowLimit& limit : scene.exits.flow_limits)
    longest_wait = std::max(longest_wait, limit.interval / kSubstepsPerStep);
  for (const steering::Switch& change : scene.program.switches) {
    longest_wait += change.after_steps;
    last_event_ = std::max(last_event_, change.from_step);
  }
  patience_ = steps_until(kPatience, scenario.time_step) +
              static_cast<uint32_t>(std::min<uint64_t>(longest_wait, latest_));
}

uint32_t Deadline::step(const Baked& baked, const Counters& counters, uint32_t last_change) const {
  const StepSettings& settings = baked.scene.settings;
  if (counters.arrived == settings.with_goal) {
    // run() checks only every few steps, and must not find that the deadline has already passed.
    const uint32_t done = std::max(counters.last_progress, last_entry_) + kStepsBetweenCounterReads;
    const bool is_endless = settings.with_goal == 0 || baked.has_endless_walkers;
    return std::min(std::max(done, is_endless ? endless_ : 0), latest_);
  }
  const uint32_t last =
      std::max({counters.last_progress, last_event_, baked.doors->last_switch(), last_change});
  // Steering agents may have other things to do than approach their goal.
  const bool has_more_to_do = settings.steering.steering || baked.has_endless_walkers;
  return std::min(std::max(last + patience_, has_more_to_do ? endless_ : 0), latest_);
}

}  // namespace vrimmel
