// Shortest paths send all agents to the same corner point. These turns swing wide of it, keep off
// walls, and hold an agent's lane in a crowd until the turn, which fills doors and bends.
#pragma once

#include "mesh/side_walls.hpp"
#include "models/encounter.hpp"
#include "models/pedestrian/parameters.hpp"

namespace vrimmel::pedestrian {

/// Returns the turn's tangent, positive to the left. It fades at the corner, to prevent circling.
VRIMMEL_HD float turn_wide_of_corner(const Leg& leg) {
  const float corner_offset = clamped(0.5F * leg.passage, -kCornerOffset, kCornerOffset);
  return -corner_offset * leg.length /
         (leg.length * leg.length + 4.0F * corner_offset * corner_offset + kTiny);
}

/// How crowded it is, from the distance to the fourth neighbour: 0 alone, and 1 in a crowd.
VRIMMEL_HD float crowdedness(const World& world, Slot slot) {
  const Slot fourth = world.neighbour(slot, 3);
  if (fourth == slot) return 0.0F;
  const float distance = length(world.offset_to(slot, fourth));
  return clamped(kLaneCrowd * (1.0F - distance / kRange), 0.0F, 1.0F);
}

/// Where a bend is too wide for its walls to guide them, a crowd takes it on a wider arc.
VRIMMEL_HD float turn_out_in_wide_bend(const Leg& leg, float crowdedness) {
  const float width = magnitude(leg.passage);
  const float wideness = clamped(width / kRange - 1.0F, 0.0F, 1.0F);
  const float nearness = greater(1.0F - leg.length / (kDetourReach * width + kTiny), 0.0F);
  const float turn = kDetour * crowdedness * wideness * nearness;
  return leg.passage > 0.0F ? -turn : turn;
}

VRIMMEL_HD float turn_away_from(const SideWall& wall, const Leg& leg, float crowdedness) {
  const float farness = wall.distance / kRange;
  const float before_turn =
      clamped(lesser(leg.length + kLaneBeyond, leg.remaining) - wall.distance, 0.0F, 1.0F);
  const float closing_in = greater(wall.bearing.x, 0.0F);
  const float keep_lane =
      kLaneKeeping * crowdedness * before_turn * (1.0F - farness * farness) * closing_in;
  // A goal may lie by the wall, so the last metre is walked straight.
  const float wall_repulsion = kWallRepulsion *
                               greater(1.0F - wall.distance / kWallRepulsionRange, 0.0F) *
                               magnitude(wall.bearing.y) * lesser(leg.remaining, 1.0F);
  return keep_lane + wall_repulsion;
}

/// Close to an opening that takes one body at a time, agents press on however dense the crowd is.
VRIMMEL_HD float pressing_speed(const Leg& leg) {
  const float nearness = clamped(2.0F - leg.length * (2.0F / kPressingReach), 0.0F, 1.0F);
  const float narrowness =
      clamped(2.0F - magnitude(leg.passage) * (2.0F / kPressingWidth), 0.0F, 1.0F);
  return leg.passage == 0.0F ? 0.0F : kPressing * nearness * narrowness;
}

/// From 0 to 1. Before a corner or the goal, paths that seem to cross are in fact merging.
VRIMMEL_HD float merging_along(const Leg& leg) {
  const float distance = leg.passage == 0.0F ? leg.remaining : leg.length;
  return clamped(2.0F - distance * (2.0F / kMergingReach), 0.0F, 1.0F);
}

/// The distance to the wall's tangent line, at right angles to the direction of travel.
VRIMMEL_HD float clearance_toward(const SideWall& wall) {
  return wall.distance / greater(magnitude(wall.bearing.y), 0.1F);
}

VRIMMEL_HD WalkingDirection direction_among_walls(const World& world, Slot slot, const Leg& leg) {
  WalkingDirection walking_direction{{}, kRange, kRange, 0.0F, merging_along(leg)};
  const Surroundings around = world.surroundings[slot];
  const bool is_unguided = around.clearance >= kRange && leg.passage == 0.0F;
  const float crowd = is_unguided ? 0.0F : crowdedness(world, slot);
  float turn = turn_wide_of_corner(leg) + turn_out_in_wide_bend(leg, crowd);
  if (around.clearance < kRange) {
    const SideWalls walls = side_walls_of(world.wall_grid, around.near,
                                          world.agents.body[slot].position, leg.direction, kRange);
    turn += turn_away_from(walls.right, leg, crowd) - turn_away_from(walls.left, leg, crowd);
    // A turn into a wall that the body touches could wedge it in a tight gap.
    const float gap =
        (turn > 0.0F ? walls.left : walls.right).distance - world.agents.params[slot].radius;
    turn *= clamped(gap * (1.0F / kBrushing), 0.0F, 1.0F);
    walking_direction.clearance_left = clearance_toward(walls.left);
    walking_direction.clearance_right = clearance_toward(walls.right);
    // A route straight through a door has no corner there.
    const float hemmed_in =
        lesser(kMergingWalls - walls.left.distance - walls.right.distance, 1.0F);
    walking_direction.merging = greater(walking_direction.merging, hemmed_in);
  }
  walking_direction.least_speed = pressing_speed(leg);
  walking_direction.heading = unit(out_of_frame(leg.direction, Vec2{1.0F, turn}));
  return walking_direction;
}

}  // namespace vrimmel::pedestrian
