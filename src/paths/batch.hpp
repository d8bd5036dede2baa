#pragma once

#include "paths/pathing.hpp"
#include "threads/workers.hpp"

namespace vrimmel {

/// Implements PathPlanner::find_each(). No result depends on the number of threads.
void answer_batch(Pathing& pathing, std::span<const PathQuery> queries, bool share_goals,
                  const Workers& workers, const PathPlanner::Report& report);

}  // namespace vrimmel
