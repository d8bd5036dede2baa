#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Steers to a point that is fixed in the target's frame, as in a formation.
struct OffsetPursuit : Behaviour {
  static constexpr std::string_view kName = "offset_pursuit";
  static constexpr unsigned kInputs = kTarget;
  static constexpr std::array kParameters{Parameter{"ahead", 0.0F, -1000.0F, 1000.0F, "m"},
                                          Parameter{"left", 1.0F, -1000.0F, 1000.0F, "m"}};
  float ahead;
  float left;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const Vec2 spot = at.target.offset + out_of_frame(at.target.heading, Vec2{ahead, left});
    return go(at.keep_station(spot, at.target.velocity));
  }
};

}  // namespace vrimmel::steering
