#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Steers away from each neighbour by 1 / distance, fading to zero at the radius.
struct Separation : Behaviour {
  static constexpr std::string_view kName = "separation";
  static constexpr unsigned kInputs = kCircle;
  static constexpr GroupForce kForce = kSeparation;
  static constexpr std::array kParameters{
      Parameter{"radius", 1.0F, 0.05F, 30.0F, "m"},
      Parameter{"field_of_view", 360.0F, 0.0F, 360.0F, "degrees"}};
  float radius;
  float field_of_view;

  /// One neighbour at half the radius pushes with three quarters of the speed.
  template <class F>
  VRIMMEL_HD static OutputOf<F> output_from(Pair<F> crowding, float radius, F speed) {
    return {crowding * (0.5F * radius * speed), F(0.0F)};
  }

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    return output_from(at.world.flocks[at.slot][kForce], radius, at.speed);
  }
};

}  // namespace vrimmel::steering
