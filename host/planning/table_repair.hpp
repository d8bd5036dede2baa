// Updates a table of costs after some doors have changed. Only the nodes whose routes change are
// visited, as in Lifelong Planning A* (Koenig, Likhachev and Furcy 2004).
#pragma once

#include "planning/cost_table.hpp"

namespace vrimmel {

/// Makes the table equal to solve_table()'s, or returns false and leaves it to be solved anew.
/// `changed` has one side of each node whose door differs from when the table was solved. The
/// request must be the same otherwise, and have details and no jams. The change must leave the same
/// places reachable, and the table must not have fallen back on other areas.
bool repair_table(const GraphView& graph, const TableRequest& request,
                  std::span<const uint32_t> changed, std::span<portals::Label> labels,
                  std::span<portals::Detail> details);

}  // namespace vrimmel
