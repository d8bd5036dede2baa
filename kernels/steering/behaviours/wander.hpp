#pragma once

#include <bit>

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Seeks a point that drifts at random on a circle ahead (Reynolds, 1999).
struct Wander : Behaviour {
  static constexpr std::string_view kName = "wander";
  static constexpr std::array kParameters{Parameter{"distance", 2.0F, 0.0F, 1000.0F, "m"},
                                          Parameter{"radius", 1.0F, 0.0F, 1000.0F, "m"},
                                          Parameter{"jitter", 1.0F, 0.0F, 100.0F, "rad/sqrt(s)"}};
  /// The direction of the spot from the circle's centre. It is fixed in the world and not in the
  /// agent's frame, so that how fast an agent turns does not depend on the time step.
  static constexpr uint32_t memory_words(uint32_t /*data_size*/) { return 2; }
  float distance;
  float radius;
  float jitter;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    Vec2 spot{std::bit_cast<float>(at.memory[0]), std::bit_cast<float>(at.memory[1])};
    if (spot == Vec2{0.0F, 0.0F}) spot = at.heading;
    if (at.is_first_stage) {
      const float turn =
          (at.random(1) - 0.5F) * jitter * square_root(12.0F * at.world.settings.time_step);
      spot = unit(out_of_frame(spot, Vec2{1.0F, turn}));
      at.memory[0] = std::bit_cast<uint32_t>(spot.x);
      at.memory[1] = std::bit_cast<uint32_t>(spot.y);
    }
    return go(at.full_speed(at.heading * distance + spot * radius));
  }
};

}  // namespace vrimmel::steering
