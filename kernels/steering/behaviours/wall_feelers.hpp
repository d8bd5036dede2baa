#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Steers along a wall and away from it. `depth` runs from 0 at first detection to 1 at contact.
VRIMMEL_HD SteeringOutput veer_from_wall(const SteeringContext& at, Vec2 normal, float depth) {
  constexpr float kUrgency = 10.0F;  // At equal weights it outvotes whatever leads into the wall.
  // A route already avoids walls, so the strength grows with the heading's deviation from it.
  const Vec2 route = at.route_heading();
  const float astray = 1.0F - clamped(dot(route, at.heading), 0.0F, 1.0F);
  const Vec2 onward = route == Vec2{0.0F, 0.0F} ? at.heading : route;
  const Vec2 along = cross(normal, onward) >= 0.0F ? left_of(normal) : -left_of(normal);
  return go(at.full_speed(along + normal * depth), kUrgency * depth * astray);
}

/// Casts three rays, ahead and to either side. The one deepest in a wall turns the agent away.
struct WallFeelers : Behaviour {
  static constexpr std::string_view kName = "wall_feelers";
  static constexpr std::array kParameters{Parameter{"length", 2.0F, 0.05F, 100.0F, "m"},
                                          Parameter{"side_length", 1.0F, 0.0F, 100.0F, "m"}};
  float ahead_length;
  float side_length;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    constexpr float kDiagonal = 0.70710678F;
    Hit deepest{1.0F, {0.0F, 0.0F}};
    for (int side = -1; side <= 1; ++side) {
      const Vec2 ray = side == 0 ? Vec2{ahead_length, 0.0F}
                                 : Vec2{1.0F, static_cast<float>(side)} * (kDiagonal * side_length);
      const Hit hit = cast_ray(at.world.plan, at.place, out_of_frame(at.heading, ray));
      if (hit.share < deepest.share) deepest = hit;
    }
    return veer_from_wall(at, deepest.normal, 1.0F - deepest.share);
  }
};

}  // namespace vrimmel::steering
