// Admission to a waiting area, and the line that its agents may gather toward.
#pragma once

#include "state/world.hpp"

namespace vrimmel::journeys {

/// An agent applies for a place when it is this near to the area.
inline constexpr float kApplyingDistance = 1.5F;  // m

/// Advances an agent toward a place in a waiting area that is `distance` metres away. Those who
/// have applied the longest get the places that come free.
VRIMMEL_HD void seek_admission(const World& world, Slot slot, const Stage& stage, float distance,
                               Trip& trip) {
  WaitingAreaState& area = world.itineraries.waiting_area_states[stage.waiting_area];
  const auto id = static_cast<uint32_t>(world.agents.params[slot].id);
  if (trip.phase == Phase::applying &&
      (area.admitted == id || area.admitted == WaitingAreaState::kEverybody)) {
    trip.phase = Phase::admitted;
    return;
  }
  // An applicant that is pushed back a little keeps its turn.
  if (distance > (trip.phase == Phase::applying ? 2.0F : 1.0F) * kApplyingDistance) {
    trip.phase = Phase::approaching;
    return;
  }
  if (trip.phase == Phase::approaching) trip.due_step = world.counters().step;
  trip.phase = Phase::applying;
  atomic_add(area.applicants, 1);
  atomic_max(area.bid, ~(uint64_t{trip.due_step} << 32U | id));
}

/// The offset from a position to the nearest point of the area's line, which must have points.
VRIMMEL_HD Vec2 offset_to_line(const World& world, const WaitingAreaLayout& area, Point position) {
  const View<Point> points = world.itineraries.toward_points.from(area.first_point);
  Vec2 nearest = offset_between(position, points[0]);
  for (uint32_t i = 1; i < area.point_count; ++i) {
    const Vec2 start = offset_between(position, points[i - 1]);
    const Vec2 span = offset_between(points[i - 1], points[i]);
    const Vec2 offset =
        start + span * clamped(-dot(start, span) / greater(dot(span, span), kTiny), 0.0F, 1.0F);
    if (dot(offset, offset) < dot(nearest, nearest)) nearest = offset;
  }
  return nearest;
}

VRIMMEL_HD void count_occupants(const World& world, uint32_t area, uint32_t agents) {
  uint32_t& occupants = world.itineraries.waiting_area_states[area].occupants;
  if (world.is_serial) {
    occupants += agents;
  } else {
    atomic_add(occupants, agents);
  }
}

}  // namespace vrimmel::journeys
