#pragma once

#include "navmesh/navmesh.hpp"
#include "routing/gathering.hpp"

namespace vrimmel {

/// The ground on which a crowd can gather round a point, with nobody on it yet.
Gathering gathering_at(const Navmesh& plan, Place goal);

}  // namespace vrimmel
