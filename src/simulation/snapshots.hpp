#pragma once

#include "vrimmel/simulation.hpp"

namespace vrimmel {

/// Interpolates the agents present in both snapshots. A step is a straight line, so this is exact.
Snapshot between(const Snapshot& before, const Snapshot& after, double share);

}  // namespace vrimmel
