#pragma once

#include "steering/behaviours/flee.hpp"

namespace vrimmel::steering {

/// Flees from the target's predicted position.
struct Evade : Behaviour {
  static constexpr std::string_view kName = "evade";
  static constexpr unsigned kInputs = kTarget;
  static constexpr std::array kParameters{Parameter{"distance", 10.0F, 0.01F, 1e5F, "m"},
                                          Parameter{"prediction", 2.0F, 0.0F, 1000.0F, "s"}};
  float distance;
  float prediction;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const Sighting& threat = at.target;
    // Limits the prediction so that the threat has not passed, or fleeing would lead into it.
    const float time = length(threat.offset) / (at.speed + length(threat.velocity) + kTiny);
    return Flee::away_from(at, threat.offset + threat.velocity * lesser(time, prediction),
                           distance);
  }
};

}  // namespace vrimmel::steering
