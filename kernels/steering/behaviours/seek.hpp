#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Steers straight for the target at full speed.
struct Seek : Behaviour {
  static constexpr std::string_view kName = "seek";
  static constexpr unsigned kInputs = kTarget;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    return go(at.full_speed(at.target.offset));
  }
};

}  // namespace vrimmel::steering
