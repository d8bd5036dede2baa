#pragma once

#include "steering/situation.hpp"

namespace vrimmel::steering {

/// Along the navmesh to the group's goal, or in its direction.
struct Route : Behaviour {
  static constexpr std::string_view kName = "route";
  static constexpr unsigned kInputs = kGoal;

  VRIMMEL_HD Urge urge(Situation& at) const {
    const World& world = at.world;
    const Goal& goal = world.goals[world.agents.traits[at.slot].goal];
    const Intent intent = world.intents[at.slot];
    const bool is_walking = world.agents.progress[at.slot].status == Status::walking;
    at.has_arrived = at.has_arrived || (!is_walking && intent.heading == Vec2{0.0F, 0.0F});
    const Vec2 way = goal.is_point() && is_walking
                         ? at.approach(intent.heading * intent.remaining, 0.0F)
                         : intent.heading * at.speed;
    return go(limited(way, world.paces[at.slot].wanted));
  }
};

}  // namespace vrimmel::steering
