// A model says how agents avoid each other, and names the models whose ways at walls and on routes
// it shares, so that those passes are compiled once for all of them.
#pragma once

#include "models/no_avoidance.hpp"
#include "models/velocity_obstacles.hpp"

namespace vrimmel {

/// Calls `work` with a value of the model's type.
template <class Work>
auto with_model(WalkingModel model, Work work) {
  if (model == WalkingModel::pedestrian) return work(Pedestrian{});
  if (model == WalkingModel::orca) return work(Orca{});
  if (model == WalkingModel::none) return work(NoAvoidance{});
  return work(VelocityObstacles{});
}

}  // namespace vrimmel
