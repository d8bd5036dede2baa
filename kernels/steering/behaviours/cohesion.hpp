#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Steers toward the neighbours' centroid, in proportion to its distance.
struct Cohesion : Behaviour {
  static constexpr std::string_view kName = "cohesion";
  static constexpr unsigned kInputs = kCircle;
  static constexpr GroupForce kForce = kCohesion;
  static constexpr std::array kParameters{
      Parameter{"radius", 2.5F, 0.05F, 30.0F, "m"},
      Parameter{"field_of_view", 270.0F, 0.0F, 360.0F, "degrees"}};
  float radius;
  float field_of_view;

  template <class F>
  VRIMMEL_HD static OutputOf<F> output_from(Pair<F> to_centre, float radius, F speed) {
    return {to_centre * (speed / radius), F(0.0F)};
  }

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    return output_from(at.world.flocks[at.slot][kForce], radius, at.speed);
  }
};

}  // namespace vrimmel::steering
