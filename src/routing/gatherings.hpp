#pragma once

#include "routing/gathering.hpp"
#include "site/plan.hpp"

namespace vrimmel {

/// The ground on which a crowd can gather round a point.
struct GatheringGround {
  Gathering gathering;  ///< With nobody on it, and no index of its room.
  std::optional<Shape>
      room;  ///< Up to the doorways that can be seen from the point, if there are any.
};

GatheringGround gathering_at(const Plan& plan, Place goal);

}  // namespace vrimmel
