#pragma once

#include "routing/gathering.hpp"
#include "site/plan.hpp"

namespace vrimmel {

/// The ground on which a crowd can gather round a point.
struct GatheringGround {
  Gathering gathering;        ///< With no agents counted, and no room index set.
  std::optional<Shape> room;  ///< The room that the point is in, if doorways bound one.
};

GatheringGround gathering_at(const Plan& plan, Place goal);

}  // namespace vrimmel
