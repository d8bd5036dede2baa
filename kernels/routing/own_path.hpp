// Following a list of corners that the host planned for one person.
#pragma once

#include "routing/goal.hpp"

namespace vrimmel {

struct PathProgress {
  uint32_t corner;  ///< The one to head for.
  bool in_sight;
};

/// Looks only a few metres ahead, which bounds the cost: a wall farther off is found in time.
VRIMMEL_HD bool way_is_clear(MeshView mesh, Place anchor, Point corner) {
  constexpr float kLookAhead = 6.0F;
  const Vec2 offset = offset_between(anchor.point, corner);
  const bool is_near = dot(offset, offset) <= kLookAhead * kLookAhead;
  return in_sight(mesh, anchor,
                  is_near ? corner : shifted(anchor.point, unit(offset) * kLookAhead));
}

/// Whether a corner no longer stands between `point` and the corner after it.
VRIMMEL_HD bool has_rounded(View<const Corner> path, uint32_t corner, Point point) {
  const int64_t side = side_of(path[corner].at, path[corner + 1].at, point);
  return path[corner].passage > 0.0F ? side <= 0 : side >= 0;
}

/// Moves on past the corners that are behind, or back to a near one that somebody was pushed
/// behind. Where going back would be a detour, the corner counts as out of sight.
VRIMMEL_HD PathProgress advance_on_path(MeshView mesh, View<const Corner> path, uint32_t count,
                                        uint32_t corner, Place anchor) {
  constexpr uint32_t kMostCornersBack = 4;  // About one corner of the plan, rounded off.
  constexpr float kFarthestBack = 1.0F;
  const uint32_t before = corner;
  while (corner + 1 < count && has_rounded(path, corner, anchor.point)) {
    if (!way_is_clear(mesh, anchor, path[corner + 1].at)) return {corner, corner != before};
    ++corner;
  }
  if (corner != before || way_is_clear(mesh, anchor, path[corner].at)) return {corner, true};

  while (corner > 0 && before - corner < kMostCornersBack &&
         !has_rounded(path, corner - 1, anchor.point) &&
         distance_between(anchor.point, path[corner - 1].at) < kFarthestBack) {
    --corner;
    if (way_is_clear(mesh, anchor, path[corner].at)) return {corner, true};
  }
  return {before, false};
}

}  // namespace vrimmel
