// A shortest path map: for each triangle, the few corners that come next on a shortest path from
// somewhere in it, each with its visibility cone. An agent that is pushed aside just looks up
// another triangle, so there is no path to go stale.
#pragma once

#include "routing/goal.hpp"

namespace vrimmel {

/// The cone from `corner` between the rays through `right` and `left`.
struct alignas(16) VisibilityCone {
  /// The apex of parallel rays, which come from the edge of an exit.
  static constexpr int32_t kNowhere = -2 * kMaxCoordinate;

  Point right;
  Point left;
  Point apex;  ///< A copy of the corner's position, so that rejecting a cone needs no lookup.
  uint32_t corner;
  float beyond;  ///< Cost from the corner to the goal, in metres at this triangle's cost.
};

/// Whether the goal can be reached, given what is closed.
enum class Access : uint8_t {
  open,
  later,  ///< The map leads to the door or the exit that will open.
  never,
};

/// A triangle's visibility cones. It has none if it is in the goal area, or cut off from it.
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

VRIMMEL_HD bool is_visible(View<const Corner> corners, const VisibilityCone& sight, Point point) {
  if (sight.apex.x == VisibilityCone::kNowhere) [[unlikely]] {
    return side_of_ray(corners[sight.corner], sight.right, point) >= 0 &&
           side_of_ray(corners[sight.corner], sight.left, point) <= 0;
  }
  return (side_of(sight.apex, sight.right, point) | side_of(sight.apex, point, sight.left)) >= 0;
}

/// Routes change cost region at cost portals, which are points but not obstacles. Near one, this
/// blends in the next leg's direction, or a crowd would pass each portal in single file.
VRIMMEL_HD Leg eased_at_cost_portal(Leg leg) {
  constexpr float kEasing = 1.0F;  // m
  const float beyond = lesser(kEasing, leg.remaining) - leg.length;
  if (leg.passage == 0.0F && beyond > 0.0F) {
    leg.direction = unit(leg.direction * leg.length + leg.onward * beyond);
  }
  return leg;
}

template <template <class> class Array>
struct GoalMapsOf {
  Array<const MapRegion> regions;
  Array<const VisibilityCone> cones;
  Array<const Corner> corners;
};

using GoalMapView = GoalMapsOf<View>;

VRIMMEL_HD Leg leg_on_map(const GoalMapView& map, const Goal& goal, Place anchor) {
  const MapRegion region = map.regions[goal.map + anchor.triangle];
  if (region.count == 0) return {};
  const View<const VisibilityCone> sights = map.cones.from(region.first);
  uint32_t best = sights[0].corner;
  float least = 1e30F;
  // Few cones hold the point, and a branch could not predict which. So they are first marked in a
  // bit mask.
  for (uint32_t first = 0; region.count > 1 && first < region.count; first += 32) {
    uint32_t visible = 0;
    for (uint32_t i = region.count - first < 32 ? region.count : first + 32; i-- > first;)
      visible = 2 * visible + (is_visible(map.corners, sights[i], anchor.point) ? 1 : 0);
    for (; visible != 0; visible &= visible - 1) {
      const VisibilityCone& sight = sights[first + lowest_bit(visible)];
      const Vec2 offset = sight.apex.x == VisibilityCone::kNowhere
                              ? offset_to(map.corners[sight.corner], anchor.point)
                              : offset_between(anchor.point, sight.apex);
      const float cost = length(offset) + sight.beyond;
      best = cost < least ? sight.corner : best;
      least = lesser(cost, least);
    }
  }
  return leg_to(map.corners[best], anchor.point);
}

}  // namespace vrimmel
