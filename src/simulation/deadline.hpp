#pragma once

#include "bake/bake.hpp"

namespace vrimmel {

/// When a run stops although it has not finished. docs/scenarios.md states the rules.
class Deadline {
 public:
  Deadline() = default;
  Deadline(const Scenario& scenario, const Baked& baked);

  /// The deadline of a run with no time limit, as far as these counters tell. `last_change` is the
  /// step of the latest edit.
  uint32_t step(const Baked& baked, const Counters& counters, uint32_t last_change) const;
  /// Absent if the scenario has no time limit.
  std::optional<uint32_t> fixed_step() const { return fixed_; }

 private:
  std::optional<uint32_t> fixed_;
  uint32_t endless_ = 0;
  uint32_t latest_ = 0;
  uint32_t patience_ = 0;  ///< The steps without progress after which people are stuck.
  uint32_t last_entry_ = 0;
  uint32_t last_event_ = 0;  ///< The last entry or timed state switch, whichever is later.
};

}  // namespace vrimmel
