// Closed doors and doors with a flow limit. Half-planes hold agents back from them, and Move lets
// an agent cross a limited door only if it has won the bid for this step.
#pragma once

#include "passes/move.hpp"

namespace vrimmel {

/// Adds to the half-planes that SenseWalls has made.
struct SenseDoors : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const Point position = world.agents.body[slot].position;
    const float step = world.settings.time_step;
    const uint64_t now = substep_now(world);
    uint32_t& count = world.surroundings[slot].wall_planes;
    const auto sense = [&](uint32_t door, const Wall& wall) {
      const DoorState state = world.doors[door];
      const WallInSight seen = seen_from(wall, position);
      const float distance = length(seen.nearest());
      float least = 0.0F;
      if (world.is_closed_to(slot, door, wall)) {
        constexpr float kBraking = 0.2F;  // s
        least = lesser(world.agents.params[slot].radius - distance, 0.0F) / greater(kBraking, step);
      } else if (state.next_substep > now && seen.start <= 0.0F && seen.end >= 0.0F &&
                 seen.height > 0.0F) {
        // Limits the approach speed so that the agent reaches the door at the next free turn. An
        // agent on the line itself has had its turn.
        constexpr float kShort = 0.01F;  // m
        least = lesser(kShort - distance, 0.0F) /
                (static_cast<float>(state.next_substep - now + kSubstepsPerStep) *
                 (step / kSubstepsPerStep));
      } else {
        return;
      }
      if (-least * step > world.settings.longest_move) return;
      // If the list is full, the door's half-plane replaces that of the farthest wall.
      if (count < kMaxWallPlanes) ++count;
      world.wall_planes[list_index(slot, static_cast<int>(count) - 1, kMaxWallPlanes)] = {
          out_of_frame(wall.direction, seen.away(distance)), least};
    };
    for_doors_near(world.door_grid, position, world.door_grid.reach, sense);
  }
};

/// Of the agents that would cross a flow-limited door in this step, the nearest wins the turn.
template <class Model>
struct BidForDoors : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const Place from = world.place_of(slot);
    if (world.door_grid.cell_at(from.point, 0).count == 0 ||
        world.control_of(slot) >= Control::exact)
      return;
    const Place to = step_toward(world.plan, from, target_of<Model>(world, slot));
    for_doors_crossed(world.door_grid, from.point, to.point, [&](uint32_t door, const Wall& wall) {
      DoorState& state = world.doors[door];
      if (state.interval == 0 || world.is_closed_to(slot, door, wall) ||
          state.next_substep > substep_now(world))
        return;
      atomic_max(state.bid, journeys::bid_of(seen_from(wall, from.point).height,
                                             static_cast<uint32_t>(world.agents.params[slot].id)));
    });
  }
};

struct ScheduleDoors {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.doors.size(); }
  VRIMMEL_HD static void run(const World& world, uint32_t door) {
    DoorState& state = world.doors[door];
    if (state.bid == 0) return;
    state.bid = 0;
    state.next_substep =
        first_substep_of_turn(state.next_substep, state.interval, substep_now(world)) +
        state.interval;
  }
};

}  // namespace vrimmel
