// The nearest wall on the left and on the right of an agent's direction of travel.
#pragma once

#include "mesh/walls.hpp"

namespace vrimmel {

struct SideWall {
  float distance;
  Vec2 bearing;  ///< Unit vector to the wall, in the frame of `way`; zero if none is in range.
};

struct SideWalls {
  SideWall left;
  SideWall right;
};

/// `near` is the list of the position's cell, and `range` no more than the grid's reach.
VRIMMEL_HD SideWalls side_walls_of(const WallGridView& grid, NearWalls near, Point position,
                                   Vec2 way, float range) {
  SideWalls sides{{range, {0.0F, 0.0F}}, {range, {0.0F, 0.0F}}};
  for (uint32_t i = 0; i < near.count; ++i) {
    const NearWall listed = grid.near[near.first + i];
    if (listed.least_distance >= greater(sides.left.distance, sides.right.distance)) break;
    const Wall& wall = grid.walls[listed.wall];
    const WallInSight seen = seen_from(wall, position);
    if (seen.height < 0.0F || !seen.is_nearest_of_contour()) continue;
    const float distance = length(seen.nearest());
    const SideWall side_wall{distance,
                             into_frame(way, out_of_frame(wall.direction, -seen.away(distance)))};
    if (side_wall.bearing.y > 0.0F) {
      if (distance < sides.left.distance) sides.left = side_wall;
    } else if (distance < sides.right.distance) {
      sides.right = side_wall;
    }
  }
  return sides;
}

}  // namespace vrimmel
