#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Follows the nearest wall at a set distance, and goes straight on until there is one.
struct FollowWall : Behaviour {
  static constexpr std::string_view kName = "follow_wall";
  static constexpr unsigned kInputs = kWalls;
  static constexpr std::array kParameters{Parameter{"distance", 1.0F, 0.05F, 10.0F, "m"},
                                          Parameter{"look_ahead", 0.5F, 0.05F, 10.0F, "m"},
                                          Parameter{"side", 0.0F, 0.0F, 1.0F, "right|left"}};
  float distance;
  float look_ahead;
  float is_on_left;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const WallGridView& grid = at.world.wall_grid;
    const NearWalls near = at.world.surroundings[at.slot].near;
    float nearest = 2.0F * distance;
    Vec2 away{0.0F, 0.0F};
    for (uint32_t i = 0; i < near.count; ++i) {
      const Wall& wall = grid.walls[grid.near[near.first + i].wall];
      const WallInSight seen = seen_from(wall, at.place.point);
      const float now = length(seen.nearest());
      const Vec2 its_away = out_of_frame(wall.direction, seen.away(now));
      // A wall across the way counts as nearer than it is, and so takes over in time.
      const float soon = now + look_ahead * lesser(dot(its_away, at.heading), 0.0F);
      if (seen.height < 0.0F || soon >= nearest) continue;
      nearest = soon;
      away = its_away;
    }
    if (away == Vec2{0.0F, 0.0F}) return go(at.full_speed(at.heading));
    const Vec2 along = is_on_left > 0.0F ? left_of(away) : -left_of(away);
    return go(at.full_speed(along * (2.0F * look_ahead) + away * (distance - nearest)));
  }
};

}  // namespace vrimmel::steering
