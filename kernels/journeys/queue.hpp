// A queue has no member list. Agents follow its polyline toward the head and keep their distance.
// The foremost is served, so the order of service is the order in which they stand.
#pragma once

#include "state/world.hpp"

namespace vrimmel::journeys {

/// An agent has reached a point of the queue's line when it is within its radius plus this.
inline constexpr float kQueueReach = 0.2F;  // m

struct PlaceInLine {
  Vec2 heading;
  float to_point;  ///< Along the line.
  float to_head;
  float aside;  ///< From the line, which ends at its head.

  /// Such an agent is neither served nor waited for until it is back.
  VRIMMEL_HD bool is_out_of_line(float radius) const {
    return aside > 2.0F * (radius + kQueueReach);
  }
};

VRIMMEL_HD const ServicePoint& service_point_of(const World& world, const Trip& trip) {
  return world.itineraries.service_points[world.itineraries.options[trip.option].service_point];
}

/// Locates an agent on the queue's segment between `trip.point` and the point behind it.
VRIMMEL_HD PlaceInLine place_in_line(const World& world, const Trip& trip, Point position) {
  constexpr float kLookAhead = 0.6F;  // m
  const QueuePoint next = world.itineraries.queue_points[trip.point];
  const Vec2 along =
      unit(offset_between(world.itineraries.queue_points[trip.point + 1].at, next.at));
  const Vec2 offset = into_frame(along, offset_between(position, next.at));
  const float to_head = next.to_head + offset.x;
  return {unit(out_of_frame(along, Vec2{lesser(offset.x, kLookAhead), offset.y})), offset.x,
          to_head, length(Vec2{lesser(to_head, 0.0F), offset.y})};
}

}  // namespace vrimmel::journeys
