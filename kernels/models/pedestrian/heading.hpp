// Shortest paths send all agents to the same corner point. These turns swing wide of it, keep off
// walls, and hold an agent's lane in a crowd until the turn, which fills doors and bends.
#pragma once

#include "mesh/side_walls.hpp"
#include "models/encounter.hpp"
#include "models/pedestrian/parameters.hpp"

namespace vrimmel::pedestrian {

/// Returns the turn's tangent, positive to the left. It fades at the corner, to prevent circling.
template <class F>
VRIMMEL_HD F turn_wide_of_corner(const LegOf<F>& leg) {
  const F corner_offset = clamped(0.5F * leg.passage, -kCornerOffset, kCornerOffset);
  return -corner_offset * leg.length /
         (leg.length * leg.length + 4.0F * corner_offset * corner_offset + kTiny);
}

/// How crowded it is, from the distance to the fourth neighbour: 0 alone, and 1 in a crowd.
template <class Batch>
VRIMMEL_HD auto crowdedness(const World& world, const Batch& batch) {
  using F = typename Batch::Float;
  const F distance = length(world.settings.atlas.offset(
      own_bodies(batch, world.agents.body).position,
      as_bodies<Batch>(batch.neighbour_words(world, world.agents.body, 3)).position));
  return select(batch.neighbours(world, 3) == batch.slots(), F(0.0F),
                clamped(kLaneCrowd * (1.0F - distance / kRange), 0.0F, 1.0F));
}

/// Where a bend is too wide for its walls to guide them, a crowd takes it on a wider arc.
template <class F>
VRIMMEL_HD F turn_out_in_wide_bend(const LegOf<F>& leg, F crowdedness) {
  const F width = magnitude(leg.passage);
  const F wideness = clamped(width / kRange - 1.0F, 0.0F, 1.0F);
  const F nearness = greater(1.0F - leg.length / (kDetourReach * width + kTiny), 0.0F);
  const F turn = kDetour * crowdedness * wideness * nearness;
  return select(leg.passage > 0.0F, -turn, turn);
}

template <class F>
VRIMMEL_HD F turn_away_from(const SideWall<F>& wall, const LegOf<F>& leg, F crowdedness) {
  const F farness = wall.distance / kRange;
  const F before_turn =
      clamped(lesser(leg.length + kLaneBeyond, leg.remaining) - wall.distance, 0.0F, 1.0F);
  const F closing_in = greater(wall.bearing.x, 0.0F);
  const F keep_lane =
      kLaneKeeping * crowdedness * before_turn * (1.0F - farness * farness) * closing_in;
  // A goal may lie by the wall, so the last metre is walked straight.
  const F wall_repulsion = kWallRepulsion *
                           greater(1.0F - wall.distance / kWallRepulsionRange, 0.0F) *
                           magnitude(wall.bearing.y) * lesser(leg.remaining, 1.0F);
  return keep_lane + wall_repulsion;
}

/// Close to an opening that takes one body at a time, agents press on however dense the crowd is.
template <class F>
VRIMMEL_HD F pressing_speed(const LegOf<F>& leg) {
  const F nearness = clamped(2.0F - leg.length * (2.0F / kPressingReach), 0.0F, 1.0F);
  const F narrowness = clamped(2.0F - magnitude(leg.passage) * (2.0F / kPressingWidth), 0.0F, 1.0F);
  return select(leg.passage == 0.0F, F(0.0F), kPressing * nearness * narrowness);
}

/// From 0 to 1. Before a corner or the goal, paths that seem to cross are in fact merging.
template <class F>
VRIMMEL_HD F merging_along(const LegOf<F>& leg) {
  const F distance = select(leg.passage == 0.0F, leg.remaining, leg.length);
  return clamped(2.0F - distance * (2.0F / kMergingReach), 0.0F, 1.0F);
}

/// The distance to the wall's tangent line, at right angles to the direction of travel.
template <class F>
VRIMMEL_HD F clearance_toward(const SideWall<F>& wall) {
  return wall.distance / greater(magnitude(wall.bearing.y), 0.1F);
}

template <class Batch, class F>
VRIMMEL_HD WalkingDirection<F> direction_among_walls(const World& world, const Batch& batch,
                                                     const LegOf<F>& leg) {
  WalkingDirection<F> result{{}, kRange, kRange, pressing_speed(leg), merging_along(leg)};
  const auto around = own_surroundings(world, batch);
  const auto by_walls = around.clearance < kRange;
  const F crowd = any(by_walls || !(leg.passage == 0.0F)) ? crowdedness(world, batch) : F(0.0F);
  F turn = turn_wide_of_corner(leg) + turn_out_in_wide_bend(leg, crowd);
  if (any(by_walls)) {
    const auto [left, right] =
        side_walls_of(world.wall_grid, around.first_near, only(by_walls, around.near_count),
                      own_bodies(batch, world.agents.body).position, leg.direction, kRange);
    const F guided = turn + (turn_away_from(right, leg, crowd) - turn_away_from(left, leg, crowd));
    // A turn into a wall that the body touches could wedge it in a tight gap.
    const F gap = select(guided > 0.0F, left.distance, right.distance) - own_radii(world, batch);
    turn = select(by_walls, guided * clamped(gap * (1.0F / kBrushing), 0.0F, 1.0F), turn);
    result.clearance_left = select(by_walls, clearance_toward(left), F(kRange));
    result.clearance_right = select(by_walls, clearance_toward(right), F(kRange));
    // A route straight through a door has no corner there.
    const F hemmed_in = lesser(kMergingWalls - left.distance - right.distance, 1.0F);
    result.merging = greater(result.merging, hemmed_in);
  }
  result.heading = unit(out_of_frame(leg.direction, Pair<F>{1.0F, turn}));
  return result;
}

}  // namespace vrimmel::pedestrian
