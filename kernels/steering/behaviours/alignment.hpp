#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Steers at full speed along the neighbours' mean velocity, or straight on if that is zero.
struct Alignment : Behaviour {
  static constexpr std::string_view kName = "alignment";
  static constexpr unsigned kInputs = kCircle;
  static constexpr GroupForce kForce = kAlignment;
  static constexpr std::array kParameters{
      Parameter{"radius", 2.5F, 0.05F, 30.0F, "m"},
      Parameter{"field_of_view", 270.0F, 0.0F, 360.0F, "degrees"}};
  float radius;
  float field_of_view;

  template <class F>
  VRIMMEL_HD static OutputOf<F> output_from(Pair<F> theirs, Pair<F> heading, F speed) {
    return {unit(select(theirs == Pair<F>{F(0.0F), F(0.0F)}, heading, theirs)) * speed, F(1.0F)};
  }

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    return output_from(at.world.flocks[at.slot][kForce], at.heading, at.speed);
  }
};

}  // namespace vrimmel::steering
