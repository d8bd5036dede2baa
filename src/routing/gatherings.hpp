#pragma once

#include "routing/gathering.hpp"
#include "site/plan.hpp"

namespace vrimmel {

/// The ground on which a crowd can gather round a point.
struct GatheringGround {
  Gathering gathering;        ///< With no agents counted, and no room index set.
  std::optional<Shape> room;  ///< The room bounded by the doorways visible from the point, if any.
};

GatheringGround gathering_at(const Plan& plan, Place goal);

}  // namespace vrimmel
