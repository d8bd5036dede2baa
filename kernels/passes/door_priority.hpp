// At a door with a priority, such as a train's, those who board stand to its sides until those who
// alight have passed.
#pragma once

#include "state/world.hpp"

namespace vrimmel {

/// Calls `visit(door, wall, seen)` for each door with a priority that the agent is about to pass,
/// if the agent is on the side that `yields` says.
template <class Visit>
VRIMMEL_HD void for_priority_doors_ahead(const World& world, Slot slot, bool yields,
                                         Visit&& visit) {
  using journeys::WaitMode;
  constexpr float kNear = 3.0F;  // m
  const Point position = world.agents.body[slot].position;
  const WaitMode mode = world.wait_mode_of(slot);
  // Those who wait for a place behind the door must also let out those who free one.
  const bool takes_part =
      mode == WaitMode::free || mode == WaitMode::barred || (yields && mode == WaitMode::kept_out);
  if (world.agents.nav[slot].status != Status::walking || !takes_part) return;
  const PreferredHeading preferred = world.preferred_headings[slot];
  const float reach = lesser(kNear, world.door_grid.reach);
  for_doors_near(world.door_grid, position, reach, [&](uint32_t door, const Wall& wall) {
    const DoorSide yielding = world.door_rules[door].yielding_side;
    if (yielding == DoorSide::neither ||
        (yielding == side_of_door(world.door_grid, door, wall)) != yields)
      return;
    const WallInSight seen = seen_from(wall, position);
    const float distance = length(seen.nearest());
    const Vec2 heading = into_frame(wall.direction, preferred.heading);
    const bool heads_through =
        dot(heading, seen.away(distance)) < -0.4F && preferred.remaining > distance;
    const bool waits_there = mode == WaitMode::barred && preferred.remaining < distance + 1.0F;
    if (distance < reach && (heads_through || waits_there)) visit(door, wall, seen);
  });
}

VRIMMEL_HD bool is_under_way(const World& world, Slot slot) {
  constexpr float kCreeping = 0.1F;  // m/s
  return dot(world.agents.body[slot].velocity, world.preferred_headings[slot].heading) >= kCreeping;
}

struct ClaimDoors : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    // One who stands at an open door, as for a companion, would keep the others out for ever.
    if (!is_under_way(world, slot) && !world.is_barred(slot)) return;
    // The claim lasts until the agent is clear of the doorway on the other side.
    const uint32_t until = world.counters().step + world.settings.patience_steps;
    for_priority_doors_ahead(world, slot, false,
                             [&](uint32_t door, const Wall&, const WallInSight&) {
                               atomic_max(world.door_claims[door], until);
                             });
  }
};

/// Keeps an agent out of the aisle in front of a door, which is a little wider than the door.
VRIMMEL_HD void stand_aside(const World& world, Slot slot, const Wall& door,
                            const WallInSight& seen) {
  constexpr float kSidestep = 0.8F;  // m/s
  constexpr float kBraking = 0.5F;   // s
  constexpr float kMargin = 0.15F;   // m
  const float radius = world.agents.params[slot].radius;
  PreferredSpeed& pace = world.preferred_speeds[slot];
  const float outside = greater(seen.start, -seen.end) - radius - kMargin;
  if (outside < 0.0F) {
    const float along = seen.start + seen.end > 0.0F ? -1.0F : 1.0F;
    world.preferred_headings[slot].heading =
        unit(out_of_frame(door.direction, Vec2{along, seen.height < 2.0F * radius ? 1.0F : 0.0F}));
    pace.wanted = lesser(kSidestep, pace.free);
  } else {
    pace.wanted = lesser(pace.wanted, greater(outside - kMargin, 0.0F) / kBraking);
  }
}

/// Follows ClaimDoors. Agents that yield wait as calmly as at a closed door.
struct YieldAtDoors : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const float radius = world.agents.params[slot].radius;
    for_priority_doors_ahead(
        world, slot, true, [&](uint32_t door, const Wall& wall, const WallInSight& seen) {
          // An agent that is in the open doorway already clears it soonest by going on, unless it
          // is held up there.
          const bool is_in_doorway = length(seen.nearest()) < 0.8F * radius &&
                                     seen.start < -0.5F * radius && seen.end > 0.5F * radius &&
                                     !world.is_closed_to(slot, door, wall) &&
                                     is_under_way(world, slot);
          if (world.door_claims[door] <= world.counters().step || is_in_doorway) return;
          world.wait_states[slot] = {journeys::WaitMode::barred, 0, 0};
          stand_aside(world, slot, wall, seen);
        });
  }
};

}  // namespace vrimmel
