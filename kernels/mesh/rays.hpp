// Ray casts and clearance tests on a navmesh.
#pragma once

#include "mesh/walk.hpp"

namespace vrimmel {

struct Hit {
  float share;               ///< The free fraction of the ray: 1 if it hits no wall.
  Vec2 normal;               ///< The wall's normal, pointing into free space.
  int32_t triangle = kNone;  ///< In which the ray ends.
};

/// The fraction of a line that lies before the edge by which it leaves a triangle.
VRIMMEL_HD float share_before_edge(const Triangle& triangle, int edge, Point from, Point to) {
  const Point a = triangle.corner[edge];
  const Point b = triangle.corner[next_of(edge)];
  const auto before = static_cast<float>(side_of(a, b, from));
  return before / (before - static_cast<float>(side_of(a, b, to)));
}

VRIMMEL_HD Hit cast_ray(MeshView mesh, Place from, Vec2 ray) {
  const Point to = shifted(from.point, ray);
  const WalkEnd end = walk(mesh, from, to);
  if (end.reached()) return {1.0F, {0.0F, 0.0F}, end.triangle};
  const Point a = mesh[end.triangle].corner[end.wall];
  const Point b = mesh[end.triangle].corner[next_of(end.wall)];
  return {share_before_edge(mesh[end.triangle], end.wall, from.point, to),
          left_of(unit(offset_between(a, b))), end.triangle};
}

/// Whether the straight path to `to` is free, with `half_width` of clearance on either side.
VRIMMEL_HD bool has_clearance_to(MeshView mesh, Place from, Point to, float half_width) {
  const Vec2 way = offset_between(from.point, to);
  const Vec2 left = left_of(unit(way));
  // A thin wall can lie between two rays, but its ends are corners of the triangles on the way.
  bool is_free = true;
  const auto look_at_corners = [&](int32_t triangle) {
    for (const Point corner : mesh[triangle].corner) {
      const Vec2 offset = offset_between(from.point, corner);
      const bool is_abreast = dot(way, offset) > 0.0F && dot(way, offset) < dot(way, way);
      is_free = is_free && !(is_abreast && magnitude(dot(left, offset)) < half_width);
    }
  };
  look_at_corners(from.triangle);
  if (!walk(mesh, from, to, look_at_corners).reached() || !is_free) return false;
  for (int side = -1; side <= 1; side += 2) {
    const Vec2 shift = left * (half_width * static_cast<float>(side));
    if (!in_sight(mesh, step_toward(mesh, from, shifted(from.point, shift)), shifted(to, shift)))
      return false;
  }
  return true;
}

}  // namespace vrimmel
