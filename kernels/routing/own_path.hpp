// Following a list of corners that the host planned for one agent.
#pragma once

#include "routing/goal.hpp"

namespace vrimmel {

struct PathProgress {
  uint32_t corner;  ///< The one to head for.
  bool in_sight;
};

/// Tests line of sight only `metres` ahead, which bounds the cost. A farther wall is found later.
VRIMMEL_HD bool way_is_clear(MeshView mesh, Place anchor, Point corner, float metres = 6.0F) {
  const Vec2 offset = offset_between(anchor.point, corner);
  const bool is_near = dot(offset, offset) <= metres * metres;
  return in_sight(mesh, anchor, is_near ? corner : shifted(anchor.point, unit(offset) * metres));
}

/// Whether a corner no longer stands between `point` and the corner after it.
VRIMMEL_HD bool has_rounded(View<const Corner> path, uint32_t corner, Point point) {
  const int64_t side = side_of(path[corner].at, path[corner + 1].at, point);
  return path[corner].passage > 0.0F ? side <= 0 : side >= 0;
}

VRIMMEL_HD bool is_in_the_open(const Corner& corner) {
  return magnitude(corner.passage) <= kMetresPerTick;
}

/// No obstacle forces agents round a turn in open space, so they could circle it or queue for it.
/// It counts as passed within `near` of it, or beyond the bisector of its angle.
VRIMMEL_HD bool may_skip(View<const Corner> path, uint32_t corner, Point point, float near) {
  const Vec2 offset = offset_between(path[corner].at, point);
  if (dot(offset, offset) <= near * near) return true;
  return corner > 0 && is_in_the_open(path[corner]) &&
         dot(offset, path[corner - 1].onward + path[corner].onward) > 0.0F;
}

/// Advances past the corners already rounded, or goes back to a near one that the agent was pushed
/// behind. Where going back would be a detour, the corner counts as out of sight.
VRIMMEL_HD PathProgress advance_on_path(MeshView mesh, View<const Corner> path, uint32_t count,
                                        uint32_t corner, Place anchor, float near) {
  constexpr uint32_t kMostCornersBack = 4;  // About one corner of the plan, rounded off.
  constexpr float kFarthestBack = 1.0F;
  const uint32_t before = corner;
  for (; corner + 1 < count; ++corner) {
    if (has_rounded(path, corner, anchor.point)) {
      if (!way_is_clear(mesh, anchor, path[corner + 1].at)) return {corner, corner != before};
    } else if (!may_skip(path, corner, anchor.point, near) ||
               !in_sight(mesh, anchor, path[corner + 1].at)) {
      break;
    }
  }
  if (corner != before || way_is_clear(mesh, anchor, path[corner].at)) return {corner, true};
  // An obstacle that is only farther ahead cannot be the corner just passed.
  if (way_is_clear(mesh, anchor, path[corner].at, 2.0F * kFarthestBack)) return {corner, false};

  while (corner > 0 && !is_in_the_open(path[corner - 1]) && before - corner < kMostCornersBack &&
         !has_rounded(path, corner - 1, anchor.point) &&
         distance_between(anchor.point, path[corner - 1].at) < kFarthestBack) {
    --corner;
    if (way_is_clear(mesh, anchor, path[corner].at)) return {corner, true};
  }
  return {before, false};
}

/// The routes that join an agent's path from places near it, with the functions of MapRoutes.
class PathRoutes {
 public:
  /// `corner` is the one that the agent heads for. `costs` may be empty.
  VRIMMEL_HD PathRoutes(MeshView mesh, View<const float> costs, View<const Corner> path,
                        uint32_t corner, Point position)
      : mesh_(mesh), costs_(costs), path_(path), last_(corner) {
    constexpr uint32_t kMostCorners = 10;  // About three corners of the plan, rounded off.
    first_ = corner > kMostCorners ? corner - kMostCorners : 0;
    while (last_ + 1 < path.size() && last_ < corner + kMostCorners &&
           distance_between(position, path[last_].at) < kRange)
      ++last_;
  }

  /// Joins the path at the last corner that is in sight.
  VRIMMEL_HD RouteEstimate from(Place place) const {
    for (uint32_t index = last_ + 1; index-- > first_;) {
      const Corner& corner = path_[index];
      if (!is_in_plain_sight(mesh_, costs_, place, corner.at)) continue;
      const float metres = distance_between(place.point, corner.at) + corner.remaining;
      return {metres, metres, index};
    }
    return {};
  }

  template <class Visit>
  VRIMMEL_HD void trace(Place /*place*/, const RouteEstimate& route, Visit&& visit) const {
    for (uint32_t index = route.first; index < path_.size(); ++index) {
      if (!visit(path_[index].at, path_[index].passage)) return;
    }
  }

 private:
  static constexpr float kRange = 30.0F;  // m

  /// A corner is a vertex of the mesh, at which a walk may count as stopped.
  VRIMMEL_HD static bool is_in_plain_sight(MeshView mesh, View<const float> costs, Place from,
                                           Point corner) {
    const Point short_of_it = shifted(corner, unit(offset_between(corner, from.point)) * 0.01F);
    bool is_same_ground = true;
    const WalkEnd end = walk(mesh, from, short_of_it, [&](int32_t triangle) {
      is_same_ground =
          is_same_ground && (costs.size() == 0 || costs[triangle] == costs[from.triangle]);
    });
    return is_same_ground && end.reached();
  }

  MeshView mesh_;
  View<const float> costs_;
  View<const Corner> path_;
  uint32_t first_;
  uint32_t last_;
};

}  // namespace vrimmel
