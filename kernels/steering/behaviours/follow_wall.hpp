#pragma once

#include "steering/situation.hpp"

namespace vrimmel::steering {

/// Along the nearest wall at a set distance; straight on until there is one.
struct FollowWall : Behaviour {
  static constexpr std::string_view kName = "follow_wall";
  static constexpr unsigned kInputs = kWalls;
  static constexpr std::array kParameters{Parameter{"distance", 1.0F, 0.05F, 10.0F, "m"},
                                          Parameter{"look_ahead", 0.5F, 0.05F, 10.0F, "m"},
                                          Parameter{"side", 0.0F, 0.0F, 1.0F, "right|left"}};
  float distance;
  float look_ahead;
  float is_on_left;

  VRIMMEL_HD Urge urge(Situation& at) const {
    const WallGridView& grid = at.world.wall_grid;
    const NearWalls near = at.world.surroundings[at.slot].near;
    // Judged from a little ahead, a wall across the way takes over in time.
    const float lead = lesser(look_ahead, 0.9F * at.world.surroundings[at.slot].clearance);
    const Point soon = shifted(at.place.point, at.heading * lead);
    float nearest = 2.0F * distance + look_ahead;
    Vec2 away{0.0F, 0.0F};
    for (uint32_t i = 0; i < near.count; ++i) {
      const Wall& wall = grid.walls[grid.near[near.first + i].wall];
      const WallInSight seen = seen_from(wall, soon);
      const float its_distance = length(seen.nearest());
      if (seen.height < 0.0F || its_distance >= nearest) continue;
      nearest = its_distance;
      away = out_of_frame(wall.direction, seen.away(its_distance));
    }
    if (away == Vec2{0.0F, 0.0F}) return go(at.full_speed(at.heading));
    const Vec2 along = is_on_left > 0.0F ? left_of(away) : -left_of(away);
    return go(at.full_speed(along * (2.0F * look_ahead) + away * (distance - nearest)));
  }
};

}  // namespace vrimmel::steering
