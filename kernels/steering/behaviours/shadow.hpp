#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Closes to a set distance from the target, and then matches its velocity.
struct Shadow : Behaviour {
  static constexpr std::string_view kName = "shadow";
  static constexpr unsigned kInputs = kTarget;
  static constexpr std::array kParameters{Parameter{"distance", 3.0F, 0.0F, 1e5F, "m"}};
  float distance;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const float too_far = greater(length(at.target.offset) - distance, 0.0F);
    return go(at.keep_station(unit(at.target.offset) * too_far, at.target.velocity));
  }
};

}  // namespace vrimmel::steering
