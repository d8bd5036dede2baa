#pragma once

#include "steering/behaviours/wall_feelers.hpp"

namespace vrimmel::steering {

/// Avoids walls in a strip ahead that is wider than the body. Unlike feelers, it misses no post.
struct WallBeam : Behaviour {
  static constexpr std::string_view kName = "wall_beam";
  static constexpr unsigned kInputs = kWalls;
  static constexpr std::array kParameters{Parameter{"length", 3.0F, 0.05F, 15.0F, "m"},
                                          Parameter{"margin", 0.2F, 0.0F, 5.0F, "m"}};
  float beam_length;
  float margin;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const WallGridView& grid = at.world.wall_grid;
    const NearWalls near = at.world.surroundings[at.slot].near;
    const float half_width = at.radius + margin;
    float nearest = beam_length;
    Vec2 normal{0.0F, 0.0F};
    for (uint32_t i = 0;
         i < near.count && grid.near[near.first + i].least_distance < nearest + half_width; ++i) {
      const Wall& wall = grid.walls[grid.near[near.first + i].wall];
      // A wall that it does not face cannot be in the way.
      const Vec2 way = into_frame(wall.direction, at.heading);
      const WallInSight seen = seen_from(wall, at.place.point);
      if (seen.height < 0.0F || way.y >= 0.0F) continue;
      // The stretch of the wall within the strip, and its nearer end.
      const float middle = seen.height * way.x / -way.y;
      const float first = greater(seen.start, middle + half_width / way.y);
      const float last = lesser(seen.end, middle - half_width / way.y);
      const auto ahead = [&](float along) { return dot(way, Vec2{along, -seen.height}); };
      const float distance = greater(lesser(ahead(first), ahead(last)), 0.0F);
      if (first > last || greater(ahead(first), ahead(last)) < 0.0F || distance >= nearest)
        continue;
      nearest = distance;
      normal = left_of(wall.direction);
    }
    return veer_from_wall(at, normal, 1.0F - nearest / beam_length);
  }
};

}  // namespace vrimmel::steering
