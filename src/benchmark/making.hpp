#pragma once

#include <fmt/format.h>

#include "scenario/limits.hpp"
#include "simulation/memory_check.hpp"
#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// Checks a workload's density, agent count and memory before its agents are generated.
inline void check_crowd(uint32_t agents, double density, const Range& densities) {
  if (!(density >= densities.least && density <= densities.most)) {
    throw InputError(fmt::format("a density of {} is out of range. Give {} to {} per m2", density,
                                 densities.least, densities.most));
  }
  if (agents == 0 || agents > kMaxAgents)
    throw InputError(fmt::format("{} agents is out of range. Give 1 to {}", agents, kMaxAgents));
  require_host_memory(agents, agents * (sizeof(Start) + sizeof(Agent)));
}

inline std::string box_wkt(Position low, Position high) {
  return fmt::format("POLYGON (({0} {1}, {2} {1}, {2} {3}, {0} {3}, {0} {1}))", low.x, low.y,
                     high.x, high.y);
}

}  // namespace vrimmel
