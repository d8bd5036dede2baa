#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Follows the navmesh route to the group's goal, or the goal's fixed direction.
struct Route : Behaviour {
  static constexpr std::string_view kName = "route";
  static constexpr unsigned kInputs = kGoal;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const World& world = at.world;
    const Goal& goal = world.goals[world.agents.params[at.slot].goal];
    const PreferredHeading preferred = world.preferred_headings[at.slot];
    const bool is_walking = world.agents.nav[at.slot].status == Status::walking;
    at.has_arrived = at.has_arrived || (!is_walking && preferred.heading == Vec2{0.0F, 0.0F});
    const Vec2 way = goal.is_point() && is_walking
                         ? at.approach(preferred.heading * preferred.remaining, 0.0F)
                         : preferred.heading * at.speed;
    return go(limited(way, world.preferred_speeds[at.slot].wanted));
  }
};

}  // namespace vrimmel::steering
