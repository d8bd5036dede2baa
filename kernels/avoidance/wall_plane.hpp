// The ORCA half-plane for a wall, in the wall's own frame (see WallInSight).
//
// As for a pair of agents, it is the side of the velocity obstacle nearest to the current velocity,
// but the agent makes the whole change. The obstacle's normals form two arcs, one around each
// corner, that meet at the wall's own normal. An arc ends at the tangent to its corner, or sooner
// at the normal of the adjoining wall, whose half-plane covers the directions beyond.
#pragma once

#include "avoidance/agent_plane.hpp"
#include "mesh/walls.hpp"

namespace vrimmel {

namespace wall_plane_detail {

struct Side {
  Vec2 normal;
  float clearance;  ///< Velocity's distance outside, plus a constant. The nearest side has most.
  float least;
  bool left_to_next_wall;
};

/// `turn` is +1 at the wall's start, where the arc runs counter-clockwise, and -1 at its end.
struct WallCorner {
  Vec2 at;
  Vec2 next_normal;
  bool juts;
  float turn;
};

VRIMMEL_HD Side nearest_side(const WallCorner& corner, Vec2 first, Vec2 velocity, float radius,
                             float rate) {
  const Vec2 from_corner = velocity - corner.at * rate;
  Vec2 normal = first;
  bool left_to_next_wall = false;
  if (corner.juts) {
    Vec2 last = tangent_normal(corner.at, radius, corner.turn);
    const bool cut_short = cross(corner.next_normal, last) * corner.turn >= 0.0F;
    if (cut_short) last = corner.next_normal;
    const bool past_first = cross(first, from_corner) * corner.turn > 0.0F;
    const bool short_of_last = cross(from_corner, last) * corner.turn > 0.0F;
    const bool last_is_nearer =
        magnitude(dot(last, from_corner)) < magnitude(dot(first, from_corner));
    if (past_first && short_of_last) {
      normal = unit(from_corner);
    } else if (past_first || (!short_of_last && last_is_nearer)) {
      normal = last;
      left_to_next_wall = cut_short;
    }
  }
  return {normal, dot(normal, from_corner), (dot(normal, corner.at) + radius) * rate,
          left_to_next_wall};
}

/// An agent that overlaps a wall may not move deeper into it.
VRIMMEL_HD HalfPlane<float> contact_plane(const WallInSight& wall) {
  if (wall.start <= 0.0F && wall.end >= 0.0F) return {{0.0F, 1.0F}, 0.0F};
  const bool faces_wall_before = cross(wall.before, wall.start_corner()) < 0.0F;
  const bool binds = wall.start > 0.0F ? wall.start_juts() && !faces_wall_before : wall.end_juts();
  return binds ? HalfPlane<float>{unit(-wall.nearest()), 0.0F} : no_constraint<float>();
}

}  // namespace wall_plane_detail

/// ORCA extends a wall for ever past a concave corner, which is harmless to an agent in that
/// corner. For other agents it would block free space, so this ends the wall at the corner.
VRIMMEL_HD WallInSight with_true_ends(WallInSight wall) {
  constexpr Vec2 kTurnsBack{-1.0F, 0.0F};
  if (!wall.start_juts() && (wall.start > 0.0F || cross(wall.before, wall.start_corner()) > 0.0F))
    wall.before = kTurnsBack;
  if (!wall.end_juts() && (wall.end < 0.0F || cross(wall.after, wall.end_corner()) > 0.0F))
    wall.after = kTurnsBack;
  return wall;
}

/// `velocity` and the result are in the wall's frame, and `rate` is 1 / horizon. Zero velocity
/// always satisfies the result, which is no_constraint() if an adjoining wall covers the case.
VRIMMEL_HD HalfPlane<float> wall_plane(const WallInSight& wall, Vec2 velocity, float radius,
                                       float rate) {
  using namespace wall_plane_detail;
  if (dot(wall.nearest(), wall.nearest()) <= radius * radius) return contact_plane(wall);

  const WallCorner start{wall.start_corner(), left_of(wall.before), wall.start_juts(), 1.0F};
  const WallCorner end{wall.end_corner(), left_of(wall.after), wall.end_juts(), -1.0F};
  Side side{};
  if (wall.height <= radius) {
    // Seen end on, the nearer corner hides the whole wall.
    const WallCorner corner = wall.start > 0.0F ? start : end;
    if (!corner.juts) return no_constraint<float>();
    side = nearest_side(corner, tangent_normal(corner.at, radius, -corner.turn), velocity, radius,
                        rate);
  } else {
    const Side at_start = nearest_side(start, {0.0F, 1.0F}, velocity, radius, rate);
    const Side at_end = nearest_side(end, {0.0F, 1.0F}, velocity, radius, rate);
    side = at_start.clearance > at_end.clearance ? at_start : at_end;
  }
  if (side.left_to_next_wall) return no_constraint<float>();
  return {side.normal, lesser(side.least, 0.0F)};
}

}  // namespace vrimmel
