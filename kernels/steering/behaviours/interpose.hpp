#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Steers to a point between two targets, as a bodyguard does.
struct Interpose : Behaviour {
  static constexpr std::string_view kName = "interpose";
  static constexpr unsigned kInputs = kTarget | kOtherTarget;
  static constexpr std::array kParameters{Parameter{"share", 0.5F, 0.0F, 1.0F, ""}};
  float share;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const Sighting other = at.sight(at.rule->other);
    if (!other.found) return no_output();
    return go(at.keep_station(at.target.offset * (1.0F - share) + other.offset * share,
                              at.target.velocity * (1.0F - share) + other.velocity * share));
  }
};

}  // namespace vrimmel::steering
