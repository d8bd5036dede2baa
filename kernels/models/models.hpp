// A model defines local avoidance. Its AtWalls and OnRoute name the models whose wall handling and
// route following it shares, so that those passes are compiled only once.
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
