// A shortest path map: for each triangle, the few corners that are the next one on a shortest
// path from somewhere in it, each with the cone in which it can be seen. Whoever is pushed aside
// just looks up another triangle, so there is no path to go stale.
#pragma once

#include "routing/goal.hpp"

namespace vrimmel {

/// The cone from `corner` between the rays through `right` and `left`. From the edge of an exit
/// the rays are parallel.
struct Sightline {
  Point right;
  Point left;
  uint32_t corner;
  float beyond;  ///< What the way on from the corner costs, in metres of this triangle's ground.
};

/// Whether the goal can be reached, given what is closed.
enum class Access : uint8_t {
  open,
  later,  ///< The map leads to the door or the exit that will open.
  never,
};

/// A triangle's sightlines. It has none if it lies where the map ends, or is cut off from there.
struct alignas(8) MapRegion {
  uint32_t first;
  uint32_t count : 29;
  uint32_t in_exit : 1;
  uint32_t access_code : 2 = 0;

  VRIMMEL_HD Access access() const { return static_cast<Access>(access_code); }
};

VRIMMEL_HD Point ray_through(const Corner& corner, Point point) {
  return corner.edge_normal == Point{0, 0} ? point - corner.at : corner.edge_normal;
}

/// Positive when `point` is left of the ray from `corner` through `through`.
VRIMMEL_HD int64_t side_of_ray(const Corner& corner, Point through, Point point) {
  return exact_cross(ray_through(corner, through), point - through);
}

VRIMMEL_HD bool is_lit(const Corner& corner, const Sightline& sight, Point point) {
  return side_of_ray(corner, sight.right, point) >= 0 &&
         side_of_ray(corner, sight.left, point) <= 0;
}

/// A map crosses from one cost to another at gates, which are no obstacles. People who are close
/// to one already go the way that it leads, or a crowd would file through each.
VRIMMEL_HD Leg eased_at_gate(Leg leg) {
  constexpr float kEasing = 1.0F;  // m
  const float beyond = lesser(kEasing, leg.remaining) - leg.length;
  if (leg.passage == 0.0F && beyond > 0.0F) {
    leg.direction = unit(leg.direction * leg.length + leg.onward * beyond);
  }
  return leg;
}

struct GoalMapView {
  View<const MapRegion> regions;
  View<const Sightline> sightlines;
  View<const Corner> corners;
};

VRIMMEL_HD Leg leg_on_map(const GoalMapView& map, const Goal& goal, Place anchor) {
  const MapRegion region = map.regions[goal.map + anchor.triangle];
  if (region.count == 0) return {};
  uint32_t best = map.sightlines[region.first].corner;
  float least = 1e30F;
  for (uint32_t i = 0; region.count > 1 && i < region.count; ++i) {
    const Sightline sight = map.sightlines[region.first + i];
    const Corner corner = map.corners[sight.corner];
    if (!is_lit(corner, sight, anchor.point)) continue;
    const float cost = length(offset_to(corner, anchor.point)) + sight.beyond;
    if (cost < least) {
      least = cost;
      best = sight.corner;
    }
  }
  return leg_to(map.corners[best], anchor.point);
}

}  // namespace vrimmel
