#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Steers to the target, slowing so as to stop on it.
struct Arrive : Behaviour {
  static constexpr std::string_view kName = "arrive";
  static constexpr unsigned kInputs = kTarget;
  static constexpr std::array kParameters{Parameter{"slowing_time", 1.0F, 0.0F, 100.0F, "s"},
                                          Parameter{"within", 0.5F, 0.0F, 1e5F, "m"}};
  float slowing_time;
  float within;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    at.has_arrived = at.has_arrived || length(at.target.offset) <= within;
    return go(at.approach(at.target.offset, slowing_time));
  }
};

}  // namespace vrimmel::steering
