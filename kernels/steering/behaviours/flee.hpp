#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Steers straight away from the target, more weakly the farther off it is.
struct Flee : Behaviour {
  static constexpr std::string_view kName = "flee";
  static constexpr unsigned kInputs = kTarget;
  static constexpr std::array kParameters{Parameter{"distance", 10.0F, 0.01F, 1e5F, "m"}};
  float distance;

  /// Full strength up to half the distance, and none beyond all of it.
  VRIMMEL_HD static SteeringOutput away_from(const SteeringContext& at, Vec2 threat,
                                             float distance) {
    const float strength = clamped(2.0F - 2.0F * length(at.target.offset) / distance, 0.0F, 1.0F);
    return go(at.full_speed(threat == Vec2{0.0F, 0.0F} ? at.heading : -threat), strength);
  }

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    return away_from(at, at.target.offset, distance);
  }
};

}  // namespace vrimmel::steering
