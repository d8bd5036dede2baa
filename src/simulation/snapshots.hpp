#pragma once

#include "vrimmel/simulation.hpp"

namespace vrimmel {

/// Those who are in both, moved `share` of the way. A step is a straight line, so this is exact.
Snapshot between(const Snapshot& before, const Snapshot& after, double share);

}  // namespace vrimmel
