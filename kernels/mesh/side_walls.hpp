// The nearest wall on the left and on the right of an agent's direction of travel.
#pragma once

#include "mesh/walls.hpp"

namespace vrimmel {

template <class F>
struct SideWall {
  F distance;
  Pair<F> bearing;  ///< Unit vector to the wall, in the frame of `way`; zero if none is in range.

  VRIMMEL_HD void keep_nearer(MaskOf<F> is_on_this_side, const SideWall& other) {
    const auto is_nearer = is_on_this_side && other.distance < distance;
    *this = {select(is_nearer, other.distance, distance),
             select(is_nearer, other.bearing, bearing)};
  }
};

template <class F>
struct SideWalls {
  SideWall<F> left;
  SideWall<F> right;
};

/// `first` and `count` are the NearWalls of the position's cell, and `range` is no more than the
/// grid's reach.
template <class I, class F>
VRIMMEL_HD SideWalls<F> side_walls_of(const WallGridView& grid, I first, I count, Pair<I> position,
                                      Pair<F> way, float range) {
  SideWalls<F> sides{{range, {0.0F, 0.0F}}, {range, {0.0F, 0.0F}}};
  for_listed_walls(
      grid, first, count, [&] { return greater(sides.left.distance, sides.right.distance); },
      [&](const WallOf<I, F>& wall, MaskOf<F> is_wanted) {
        const WallInSightOf<F> seen = seen_from(wall, position);
        is_wanted = is_wanted && seen.height >= 0.0F && seen.is_nearest_of_contour();
        if (!any(is_wanted)) return;
        const F distance = length(seen.nearest());
        const Pair<F> bearing = into_frame(way, out_of_frame(wall.direction, -seen.away(distance)));
        sides.left.keep_nearer(is_wanted && bearing.y > 0.0F, {distance, bearing});
        sides.right.keep_nearer(is_wanted && !(bearing.y > 0.0F), {distance, bearing});
      });
  return sides;
}

}  // namespace vrimmel
