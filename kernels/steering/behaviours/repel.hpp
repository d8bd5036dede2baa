#pragma once

#include "models/encounter.hpp"
#include "steering/context.hpp"

namespace vrimmel::steering {

/// A spring between bodies that touch or nearly do. They may still overlap.
struct Repel : Behaviour {
  static constexpr std::string_view kName = "repel";
  static constexpr unsigned kInputs = kNeighbours;
  static constexpr std::array kParameters{Parameter{"gap", 0.1F, 0.0F, 10.0F, "m"},
                                          Parameter{"stiffness", 5.0F, 0.0F, 1000.0F, "1/s"}};
  float gap;
  float stiffness;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const World& world = at.world;
    Vec2 push{0.0F, 0.0F};
    for (int rank = 0; rank < kMaxNeighbours && world.neighbour(at.slot, rank) != at.slot; ++rank) {
      const Slot other = world.neighbour(at.slot, rank);
      const Vec2 offset = offset_to_neighbour<SingleAgent>(
          world, static_cast<int32_t>(at.slot), static_cast<int32_t>(other), at.place.point,
          world.agents.body[other].position);
      const float depth = at.radius + world.agents.params[other].radius + gap - length(offset);
      push = push - unit(offset) * greater(depth, 0.0F);
    }
    return nudge(push * stiffness);
  }
};

}  // namespace vrimmel::steering
