#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Seeks the target's predicted position at the time of interception.
struct Pursue : Behaviour {
  static constexpr std::string_view kName = "pursue";
  static constexpr unsigned kInputs = kTarget;
  static constexpr std::array kParameters{Parameter{"prediction", 5.0F, 0.0F, 1000.0F, "s"}};
  float prediction;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const Sighting& prey = at.target;
    const float time = at.time_to_reach(prey.offset, prey.velocity, prediction);
    return go(at.full_speed(prey.offset + prey.velocity * time));
  }
};

}  // namespace vrimmel::steering
