// Preferred velocities that the host has set, in the place of what routes and behaviours ask for.
#pragma once

#include "step/world.hpp"

namespace vrimmel {

struct Obey : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const Wish wish = world.wishes[world.person_at(slot)];
    if (wish.is_set == 0) return;
    world.intents[slot].heading = unit(wish.velocity);
    // Neither a zone nor their own speed holds them back. The limits of avoidance follow from
    // these.
    const float speed = world.top_speed_of(slot);
    world.paces[slot].wanted = length(wish.velocity);
    world.paces[slot].free = speed;
    if (world.settings.steering.has_avoidance_params &&
        world.avoidance_params[slot].speed_limit >= 0.0F)
      world.avoidance_params[slot].speed_limit = speed;
  }
};

}  // namespace vrimmel
