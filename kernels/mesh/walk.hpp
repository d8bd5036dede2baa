// Straight walks through a triangle mesh. They use only exact integer predicates, which keeps every
// agent on the navmesh whatever velocity avoidance chooses.
#pragma once

#include <array>

#include "core/point.hpp"
#include "core/view.hpp"

namespace vrimmel {

inline constexpr int32_t kNone = -1;

/// Corners run counter-clockwise. Edge `e` runs from corner `e` to the next.
struct Triangle {
  std::array<Point, 3> corner;
  std::array<int32_t, 3> across;  ///< The triangle beyond each edge, or kNone at a wall.
};

using MeshView = View<const Triangle>;

VRIMMEL_HD int next_of(int corner) {
  return corner == 2 ? 0 : corner + 1;
}
VRIMMEL_HD int previous_of(int corner) {
  return corner == 0 ? 2 : corner - 1;
}

/// A point, and a triangle that holds it (its edges included).
struct Place {
  Point point;
  int32_t triangle;
};

struct WalkEnd {
  int32_t triangle;
  int wall;  ///< The edge of `triangle` that stopped the walk, or kNone.

  VRIMMEL_HD bool reached() const { return wall == kNone; }
};

/// Point-in-triangle test, edges included.
VRIMMEL_HD bool holds(const Triangle& triangle, Point point) {
  const Point a = triangle.corner[0] - point;
  const Point b = triangle.corner[1] - point;
  const Point c = triangle.corner[2] - point;
  return (exact_cross(a, b) | exact_cross(b, c) | exact_cross(c, a)) >= 0;
}

/// The edge through which the line from `from` to `to` leaves, or kNone if `to` is inside.
VRIMMEL_HD int leaving_edge(const Triangle& triangle, Point from, Point to) {
  int leaving = kNone;
  VRIMMEL_UNROLL
  for (int edge = 0; edge < 3; ++edge) {
    const Point a = triangle.corner[edge];
    const Point b = triangle.corner[next_of(edge)];
    if (side_of(a, b, to) >= 0 || side_of(from, to, a) > 0 || side_of(from, to, b) < 0) continue;
    // A line through a corner may leave by either of its edges: take an open one.
    if (leaving == kNone || triangle.across[edge] != kNone) leaving = edge;
  }
  return leaving;
}

/// Calls `enter` with each triangle after the first. A line that runs exactly through the corner
/// of a wall may count as stopped; one that crosses a wall always does.
template <class Enter>
VRIMMEL_HD WalkEnd walk(MeshView mesh, Place from, Point to, Enter&& enter) {
  for (int32_t at = from.triangle;;) {
    const int edge = leaving_edge(mesh[at], from.point, to);
    if (edge == kNone || mesh[at].across[edge] == kNone) return {at, edge};
    at = mesh[at].across[edge];
    enter(at);
  }
}

struct IgnoreTriangles {
  VRIMMEL_HD void operator()(int32_t /*triangle*/) const {}
};

VRIMMEL_HD WalkEnd walk(MeshView mesh, Place from, Point to) {
  return walk(mesh, from, to, IgnoreTriangles{});
}

VRIMMEL_HD bool in_sight(MeshView mesh, Place from, Point to) {
  return walk(mesh, from, to).reached();
}

/// The place nearest to `wanted` just inside one edge of a triangle.
VRIMMEL_HD Place beside_edge(MeshView mesh, int32_t triangle, int edge, Point wanted) {
  constexpr float kInset = 3 * kMetresPerTick;  // More than rounding to ticks can undo.
  const Point a = mesh[triangle].corner[edge];
  const Point b = mesh[triangle].corner[next_of(edge)];
  const Point span = b - a;
  const Vec2 inward = left_of(unit(offset_between(a, b)));
  const int64_t along = exact_dot(span, wanted - a);
  const int64_t whole = exact_dot(span, span);
  const Point end = along < whole / 2 ? a : b;

  Point inside = shifted(end, inward * kInset);
  if (along > 0 && along < whole) {
    const float depth = static_cast<float>(side_of(b, a, wanted)) /
                        square_root(static_cast<float>(whole)) * kMetresPerTick;
    inside = shifted(wanted, inward * (depth + kInset));
  }
  const WalkEnd found = walk(mesh, {end, triangle}, inside);
  return found.reached() ? Place{inside, found.triangle} : Place{end, triangle};
}

/// One straight move toward `to` that slides along a wall in the way, or no move at all.
VRIMMEL_HD Place step_toward(MeshView mesh, Place from, Point to) {
  if (holds(mesh[from.triangle], to)) [[likely]]
    return {to, from.triangle};
  for (int attempt = 0; attempt < 3; ++attempt) {
    const WalkEnd end = walk(mesh, from, to);
    if (end.reached()) return {to, end.triangle};
    to = beside_edge(mesh, end.triangle, end.wall, to).point;
  }
  return from;
}

/// Goes to `to`, or along the mesh's border as near to it as a few edges allow.
template <class Enter>
VRIMMEL_HD Place follow(MeshView mesh, Place from, Point to, Enter&& enter) {
  constexpr int kMostEdges = 6;  // Enough to round a corner of the eroded navmesh in one step.
  if (holds(mesh[from.triangle], to)) [[likely]]
    return {to, from.triangle};
  for (int edges = 0; edges < kMostEdges; ++edges) {
    const WalkEnd end = walk(mesh, from, to, enter);
    if (end.reached()) return {to, end.triangle};
    const Place next = beside_edge(mesh, end.triangle, end.wall, to);
    enter(next.triangle);
    if (next.point == from.point) break;
    from = next;
  }
  return from;
}

}  // namespace vrimmel
