#pragma once

#include "selftest/selftest.hpp"
#include "selftest/state_dump.hpp"

namespace vrimmel {

// Both leave the step and the pass for the caller to fill in.
std::optional<Difference> first_difference(const StateDump& expected, const StateDump& found);
std::optional<Difference> first_difference(const Counters& expected, const Counters& found);

}  // namespace vrimmel
