#pragma once

#include "bake/bake.hpp"

namespace vrimmel {

/// When a run stops although it has not finished. docs/scenarios.md states the rules.
class Deadline {
 public:
  Deadline() = default;
  Deadline(const Scenario& scenario, const Baked& baked);

  /// Without a time limit, as far as is known at these counters. A program last changed the run at
  /// step `last_change`.
  uint32_t step(const Baked& baked, const Counters& counters, uint32_t last_change) const;
  /// Absent if the scenario has no time limit.
  std::optional<uint32_t> fixed_step() const { return fixed_; }

 private:
  std::optional<uint32_t> fixed_;
  uint32_t endless_ = 0;
  uint32_t latest_ = 0;
  uint32_t patience_ = 0;  ///< The steps without progress after which people are stuck.
  uint32_t last_entry_ = 0;
  uint32_t last_event_ = 0;  ///< That, or the last timed change of state.
};

}  // namespace vrimmel
