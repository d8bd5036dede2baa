// An agent that sits or waits, stands still and is nobody's neighbour is asleep, as a body is in a
// physics engine. The costly passes skip it, and these passes write its results in their place.
//
// Sleep is decided afresh in each step, so it is no part of the state.
#pragma once

#include "journeys/waiting_area.hpp"
#include "passes/levels.hpp"
#include "passes/move.hpp"
#include "passes/neighbours.hpp"

namespace vrimmel {

/// Comes before FindNeighbours.
struct FallAsleep : EachMovingAgent {
  /// Everybody is awake this often, and so notices an overlap, or a gap that has opened farther
  /// off.
  static constexpr uint32_t kPeriod = 32;

  VRIMMEL_HD static void run(const World& world, Slot slot) {
    world.sleep[slot] = may_sleep(world, slot) ? Sleep::kAsleep : Sleep::kAwake;
  }

  VRIMMEL_HD static void prefetch_inputs(const World& world, Slot /*soon*/, Slot later) {
    prefetch_read(&world.trip_of(later));
  }

 private:
  VRIMMEL_HD static bool may_sleep(const World& world, Slot slot) {
    const uint32_t step = world.counters().step;
    const Body body = world.agents.body[slot];
    if (step % kPeriod == 0 || !(body.velocity == Vec2{0.0F, 0.0F})) return false;
    const journeys::Trip& trip = world.trip_of(slot);
    if (trip.pause_steps == 0 && (trip.phase != journeys::Phase::settled || step >= trip.due_step))
      return false;
    // The members of a party read one another's courses.
    if (world.settings.journeys.parties &&
        world.itineraries.parties[world.person_at(slot)].size > 0)
      return false;
    // Those who come from another level wake nobody.
    constexpr float kNearSeam = 1.5F;  // m
    bool is_near_seam = false;
    if (world.settings.atlas.has_levels() && world.levels.seams.walls.size() > 0)
      for_seams_near(world, body.position, kNearSeam,
                     [&](uint32_t, float) { is_near_seam = true; });
    return !is_near_seam;
  }
};

/// Follows FindNeighbours. Those who are woken wake no others, until they move.
struct WakeNeighbours : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (relaxed_load(world.sleep[slot]) != Sleep::kAwake) return;
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      uint32_t& theirs = world.sleep[world.neighbour(slot, rank)];
      if (relaxed_load(theirs) == Sleep::kAsleep) relaxed_store(theirs, Sleep::kWoken);
    }
  }
};

struct FindNeighboursOfWoken : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.sleep[slot] == Sleep::kWoken) FindNeighbours::run(world, slot);
  }
};

/// A sleeper has no neighbours and no walls. Others learn nothing from its clearance.
struct SenseNothing : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.sleep[slot] != Sleep::kAsleep) return;
    VRIMMEL_UNROLL
    for (int rank = 0; rank < kMaxNeighbours; ++rank) world.neighbour(slot, rank) = slot;
    world.surroundings[slot] = {};
  }
};

/// Gives a sleeper the preferred velocity of ApplyWaitMode.
struct StandStill : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.sleep[slot] != Sleep::kAsleep) return;
    const AgentParams params = world.agents.params[slot];
    const Point position = world.agents.body[slot].position;
    PreferredHeading preferred{{0.0F, 0.0F}, kNoRightOfWay, params.radius};
    if (const journeys::WaitState wait = world.wait_states[slot];
        wait.mode == journeys::WaitMode::closing_up) {
      const Vec2 offset =
          journeys::offset_to_line(world, world.itineraries.waiting_areas[wait.place], position);
      preferred = {unit(offset), length(offset), params.radius};
    }
    world.preferred_headings[slot] = preferred;
    world.preferred_speeds[slot] = {0.0F, params.speed, 0.0F, 0};
  }
};

/// Follows ChooseLeastViolation, whose list shares the memory of the targets.
struct StayPut : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.sleep[slot] == Sleep::kAsleep)
      redirect_move(world, slot, world.agents.body[slot].position, {0.0F, 0.0F});
  }
};

/// Follows CorrectOverlaps. A velocity only decays toward zero, so this ends the last of it.
struct ComeToRest : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using journeys::WaitMode;
    constexpr float kUnwilling = 0.05F;  // m/s
    constexpr float kStill = 0.01F;      // m/s
    const WaitMode mode = world.wait_states[slot].mode;
    if (mode != WaitMode::paused && mode != WaitMode::settled && mode != WaitMode::closing_up)
      return;
    const Proposal proposal = world.proposals[slot];
    if (world.preferred_speeds[slot].wanted < kUnwilling && length(proposal.velocity) < kStill &&
        world.targets[slot] == proposal.position)
      redirect_move(world, slot, world.agents.body[slot].position, {0.0F, 0.0F});
  }
};

}  // namespace vrimmel
