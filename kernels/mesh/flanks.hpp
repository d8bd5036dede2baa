// The nearest wall on either hand of somebody who walks a given way.
#pragma once

#include "mesh/walls.hpp"

namespace vrimmel {

struct Flank {
  float distance;
  Vec2 bearing;  ///< A unit vector along and to the left of the way; zero if no wall is in range.
};

struct Flanks {
  Flank left;
  Flank right;
};

/// `near` is the list of the position's cell, and `range` no more than the grid's reach.
VRIMMEL_HD Flanks flanks_of(const WallGridView& grid, NearWalls near, Point position, Vec2 way,
                            float range) {
  Flanks flanks{{range, {0.0F, 0.0F}}, {range, {0.0F, 0.0F}}};
  for (uint32_t i = 0; i < near.count; ++i) {
    const NearWall listed = grid.near[near.first + i];
    if (listed.least_distance >= greater(flanks.left.distance, flanks.right.distance)) break;
    const Wall& wall = grid.walls[listed.wall];
    const WallInSight seen = seen_from(wall, position);
    if (seen.height < 0.0F || !seen.is_nearest_of_contour()) continue;
    const float distance = length(seen.nearest());
    const Flank flank{distance,
                      into_frame(way, out_of_frame(wall.direction, -seen.away(distance)))};
    if (flank.bearing.y > 0.0F) {
      if (distance < flanks.left.distance) flanks.left = flank;
    } else if (distance < flanks.right.distance) {
      flanks.right = flank;
    }
  }
  return flanks;
}

}  // namespace vrimmel
