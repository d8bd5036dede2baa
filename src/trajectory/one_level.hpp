// One floor or stair of a building's run, as if it were the whole plan.
#pragma once

#include "trajectory/reader.hpp"

namespace vrimmel {

/// It has no walks, because those do not end where an agent leaves the level.
RunDescription on_level(RunDescription run, std::uint32_t level);

/// Throws InputError if the trajectory has no level of that name, or nobody is ever on it.
std::unique_ptr<TrajectoryReader> on_level(std::unique_ptr<TrajectoryReader> whole,
                                           std::string_view name, const Location& file);

/// Throws InputError, which says how to choose one, if the run has levels.
void require_one_level(const RunDescription& run, const Location& file);

}  // namespace vrimmel
