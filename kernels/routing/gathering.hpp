// The crowd that forms round a point goal which several people share.
#pragma once

#include <array>
#include <numbers>

#include "core/point.hpp"

namespace vrimmel {

/// The Goal::destination of a point goal that is not shared.
inline constexpr uint32_t kNoGathering = ~0U;

/// The mean gap between two bodies at a gathering, in metres. People stand at about 3 per m².
VRIMMEL_HD float gap_at_gathering(float radius) {
  return greater(0.6F - 2.0F * radius, 0.15F);
}

/// The Gathering::room of a goal from which no doorway is visible.
inline constexpr uint32_t kNoRoom = ~0U;

/// People stand on a star-shaped polygon round the goal, which ends at walls and short of doorways.
/// When that is taken they fill the rest of the room, and only then go on outside it.
struct Gathering {
  static constexpr int kRays = 32;
  static constexpr uint32_t kMaxDoorways = 4;
  static constexpr float kHalfAngle = std::numbers::pi_v<float> / kRays;

  std::array<Vec2, kRays> rays;  ///< From the goal to the corners, counter-clockwise, in metres.
  float area;
  uint32_t room;  ///< In World::rooms, or kNoRoom.
  float room_area;
  std::array<Vec2, kMaxDoorways> doorways;  ///< The middles of the nearest few, from the goal.
  std::array<float, kMaxDoorways> doorway_widths;
  uint32_t doorway_count;
  uint32_t arrived;

  // For one step.
  struct Sample {
    uint32_t people;
    uint32_t radius_sum;  ///< In ticks.
    uint32_t x_sum;       ///< Of offsets from the goal in centimetres, in two's complement.
    uint32_t y_sum;
    std::array<uint32_t, kMaxDoorways> entering;  ///< Agents at each doorway, yet to arrive.
  } sample;
  Vec2 drift;             ///< How far the crowd must move to be centred on its standing area.
  Vec2 middle;            ///< The crowd's centroid, relative to the goal.
  float extent_of_crowd;  ///< How far the crowd reaches from the goal.
  /// By doorway, from 0 while no agent comes through it to 1 for a full stream.
  std::array<float, kMaxDoorways> inflows;
  float inflow;  ///< The greatest of those.
  float reach;   ///< The radius of a disc with the crowd's area.

  /// The distance from the area before a doorway that agents keep clear. It is negative inside.
  VRIMMEL_HD float clearance_from(uint32_t doorway, Vec2 offset) const {
    constexpr float kKeptClear = 1.2F;  // m, beyond the jambs.
    return length(offset - doorways[doorway]) - 0.5F * doorway_widths[doorway] - kKeptClear;
  }

  VRIMMEL_HD float clearance_from_doorways(Vec2 offset) const {
    float least = 1e9F;
    VRIMMEL_NO_UNROLL
    for (uint32_t i = 0; i < doorway_count; ++i) least = lesser(least, clearance_from(i, offset));
    return least;
  }

  /// People walk slowly toward a dense crowd, so a doorway passes its full flow only if the crowd
  /// thins out for some metres before it. The push is 1 at the doorway and fades over that
  /// distance.
  VRIMMEL_HD Vec2 push_from_doorway(Vec2 offset) const {
    constexpr float kFade = 4.0F;  // m, plus the doorway's width.
    Vec2 push{0.0F, 0.0F};
    VRIMMEL_NO_UNROLL
    for (uint32_t i = 0; i < doorway_count; ++i) {
      const float fade =
          0.01F + inflows[i] * lesser(kFade + doorway_widths[i], 1.5F * extent_of_crowd);
      push = push + unit(offset - doorways[i]) *
                        clamped(1.0F - clearance_from(i, offset) / fade, 0.0F, 1.0F);
    }
    return push;
  }

  VRIMMEL_HD bool holds(Vec2 offset) const {
    VRIMMEL_NO_UNROLL
    for (int i = 0; i < kRays; ++i) {
      const Vec2 right = rays[i];
      const Vec2 left = rays[(i + 1) % kRays];
      if (cross(right, offset) >= 0.0F && cross(offset, left) >= 0.0F)
        return cross(left - right, offset - right) >= 0.0F;
    }
    return false;
  }

  /// The area of the part of the polygon that is within `distance` of the goal.
  VRIMMEL_HD float area_within(float distance) const {
    float sum = 0.0F;
    VRIMMEL_NO_UNROLL
    for (int i = 0; i < kRays; ++i) sum += lesser(dot(rays[i], rays[i]), distance * distance);
    return sum * kHalfAngle;
  }

  /// The centroid of that part, relative to the goal.
  VRIMMEL_HD Vec2 centre_within(float distance) const {
    Vec2 moment{0.0F, 0.0F};
    VRIMMEL_NO_UNROLL
    for (int i = 0; i < kRays; ++i) {
      const Vec2 ray = limited(rays[i], distance);
      moment = moment + ray * dot(ray, ray);
    }
    return moment * (2.0F / 3.0F * kHalfAngle / greater(area_within(distance), kTiny));
  }

  /// About how far from the goal the crowd must reach.
  VRIMMEL_HD float extent(float radius) const {
    const float needed = lesser(area_taken(radius), area);
    float distance = square_root(needed / std::numbers::pi_v<float>);
    VRIMMEL_NO_UNROLL
    for (int round = 0; round < 4; ++round)
      distance *= square_root(needed / greater(area_within(distance), kTiny));
    return distance;
  }

  /// The area that the arrived agents need, if all have this radius.
  VRIMMEL_HD float area_taken(float radius) const {
    constexpr float kPacking = 0.866F;  // Of a hexagonal lattice.
    const float spacing = 2.0F * radius + gap_at_gathering(radius);
    return static_cast<float>(arrived) * kPacking * spacing * spacing;
  }

  VRIMMEL_HD bool is_large() const { return arrived >= 16; }
  VRIMMEL_HD bool is_full(float radius) const { return area_taken(radius) >= area; }
  VRIMMEL_HD bool is_room_full(float radius) const {
    return area_taken(radius) >= 0.9F * room_area;
  }

  /// Whether an agent at `offset` from the goal is as near as the size of the crowd allows.
  VRIMMEL_HD bool reaches(Vec2 offset, float radius) const {
    constexpr float kLooseness = 1.3F;  // No crowd is quite round, or quite dense.
    const float inner = greater(length(offset) - 2.0F * radius - gap_at_gathering(radius), 0.0F);
    return area_within(inner) <= kLooseness * area_taken(radius);
  }

  /// The heading on which an agent at `offset` from the goal walks round the crowd to its empty
  /// side, or zero if it need not.
  VRIMMEL_HD Vec2 way_round(Vec2 offset) const {
    constexpr float kMargin = 0.6F;     // m
    constexpr float kForesight = 3.0F;  // m
    const Vec2 outward = offset - middle;
    const float distance = length(outward);
    const float circle = reach + kMargin;
    if (distance > circle + kForesight || distance < 0.9F * reach ||
        dot(outward, drift) >= 0.1F * distance * length(drift)) {
      return {0.0F, 0.0F};
    }
    // Along the tangent to the circle, or out toward it from within.
    const float side = cross(outward, drift) > 0.0F ? 1.0F : -1.0F;
    const float sine = lesser(circle / distance, 1.0F);
    const float out =
        distance > circle ? -square_root(1.0F - sine * sine) : lesser(circle - distance, 0.5F);
    return unit(out_of_frame(unit(outward), Vec2{out, side * sine}));
  }
};

}  // namespace vrimmel
