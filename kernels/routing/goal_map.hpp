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

/// A triangle's visibility cones. It has none if it is in the goal area, or cut off from it.
struct alignas(8) MapRegion {
  uint32_t first;
  uint32_t count : 31;
  uint32_t in_exit : 1;
};

/// How the route goes on from a corner of the map.
struct alignas(8) CornerLink {
  uint32_t next;  ///< kNoIndex at the goal.
  uint32_t exit;  ///< As in RouteEstimate.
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
template <class F>
VRIMMEL_HD LegOf<F> eased_at_cost_portal(LegOf<F> leg) {
  constexpr float kEasing = 1.0F;  // m
  const F beyond = lesser(F(kEasing), leg.remaining) - leg.length;
  if (const auto is_near = leg.passage == 0.0F && beyond > 0.0F; any(is_near)) {
    leg.direction =
        select(is_near, unit(leg.direction * leg.length + leg.onward * beyond), leg.direction);
  }
  return leg;
}

template <template <class> class Array>
struct GoalMapsOf {
  Array<const MapRegion> regions;
  Array<const VisibilityCone> cones;
  Array<const Corner> corners;
  Array<const CornerLink> links;  ///< One for each corner.
};

using GoalMapView = GoalMapsOf<View>;

/// The cone whose corner comes next. The region must have one.
VRIMMEL_HD const VisibilityCone& best_cone(const GoalMapView& map, MapRegion region, Point point) {
  const View<const VisibilityCone> sights = map.cones.from(region.first);
  uint32_t best = 0;
  float least = 1e30F;
  // Few cones hold the point, and a branch could not predict which. So they are first marked in a
  // bit mask.
  for (uint32_t first = 0; region.count > 1 && first < region.count; first += 32) {
    uint32_t visible = 0;
    for (uint32_t i = region.count - first < 32 ? region.count : first + 32; i-- > first;)
      visible = 2 * visible + (is_visible(map.corners, sights[i], point) ? 1 : 0);
    for (; visible != 0; visible &= visible - 1) {
      const uint32_t index = first + lowest_bit(visible);
      const VisibilityCone& sight = sights[index];
      const Vec2 offset = sight.apex.x == VisibilityCone::kNowhere
                              ? offset_to(map.corners[sight.corner], point)
                              : offset_between(point, sight.apex);
      const float cost = length(offset) + sight.beyond;
      best = cost < least ? index : best;
      least = lesser(cost, least);
    }
  }
  return sights[best];
}

VRIMMEL_HD Leg leg_on_map(const GoalMapView& map, const Goal& goal, Place anchor) {
  const MapRegion region = map.regions[goal.map + anchor.triangle];
  if (region.count == 0) return {};
  return leg_to(map.corners[best_cone(map, region, anchor.point).corner], anchor.point);
}

/// The routes of one goal's map. PathRoutes and portals::GraphRoutes have the same functions.
class MapRoutes {
 public:
  VRIMMEL_HD MapRoutes(const GoalMapView& maps, const Goal& goal) : maps_(maps), map_(goal.map) {}

  VRIMMEL_HD RouteEstimate from(Place place) const {
    const MapRegion region = maps_.regions[map_ + place.triangle];
    if (region.count == 0) return {region.in_exit != 0 ? 0.0F : RouteEstimate::kUnreachable};
    const VisibilityCone& cone = best_cone(maps_, region, place.point);
    const Corner& corner = maps_.corners[cone.corner];
    const float metres = length(offset_to(corner, place.point));
    return {metres + cone.beyond, metres + corner.remaining, cone.corner,
            maps_.links[cone.corner].exit};
  }

  /// Calls `visit(point, passage)` for each corner of a route, for as long as that returns true.
  template <class Visit>
  VRIMMEL_HD void trace(Place place, const RouteEstimate& route, Visit&& visit) const {
    Point at = place.point;
    for (uint32_t index = route.first; index != kNoIndex; index = maps_.links[index].next) {
      const Corner& corner = maps_.corners[index];
      at = point_reached(corner, at);
      if (!visit(at, corner.passage)) return;
    }
  }

 private:
  GoalMapView maps_;
  uint32_t map_;
};

}  // namespace vrimmel
