// The fast paths of the passes that put agents to sleep and write a sleeper's results. Most handle
// only a vector in which all agents are asleep, and leave any other to the scalar pass.
#pragma once

#include "cpu/wide_batch.hpp"
#include "passes/journey.hpp"
#include "passes/sleep.hpp"

namespace vrimmel::VRIMMEL_ISA {

VRIMMEL_HD Mask are_asleep(const World& world, Slot first) {
  return load_lanes<Int>(&world.sleep[first]) == static_cast<int32_t>(Sleep::kAsleep);
}

/// The first four words of a Trip.
struct TripLanes {
  Int stage;
  Int phase;
  Int pause_steps;
  Int due_step;
};

VRIMMEL_HD Spilled<Int> persons_at(const World& world, Slot first) {
  return Spilled<Int>(load_adjacent_records(&world.agents.params[first])[0] - 1);
}

VRIMMEL_HD TripLanes load_trips(const World& world, const Spilled<Int>& persons) {
  static_assert(offsetof(journeys::Trip, due_step) == 12);
  const auto words = load_parts(world.itineraries.trips.data(), persons, 0);
  return {words[0], words[1], words[2], words[3]};
}

/// Trips and stages are in the order of ids, so each is a cache miss, and one leads to the other.
VRIMMEL_HD void prefetch_trips(const World& world, Slot first) {
  constexpr Slot kAhead = 32;
  if (first + 2 * kAhead + kLanes > world.counters().slots) return;
  VRIMMEL_UNROLL
  for (Slot slot = first; slot < first + kLanes; ++slot)
    prefetch_read(&world.trip_of(slot + 2 * kAhead));
  prefetch_read(world.itineraries.stages.data() + world.trip_of(first + kAhead).stage);
}

/// Leaves those who might sleep to the scalar pass if there are parties or levels.
VRIMMEL_HD Mask fast_path(FallAsleep /*pass*/, const World& world, Slot first) {
  const uint32_t step = world.counters().step;
  const auto body = load_adjacent_records(&world.agents.body[first]);
  Mask may_sleep = as_float(body[2]) == 0.0F && as_float(body[3]) == 0.0F &&
                   Mask(step % FallAsleep::kPeriod != 0);
  if (any(may_sleep)) {
    prefetch_trips(world, first);
    const TripLanes trip = load_trips(world, persons_at(world, first));
    // Flipping the top bits makes a signed comparison order steps without a sign.
    const auto flipped = [](Int steps) { return times_plus(steps, 1, INT32_MIN); };
    const Mask is_waiting = trip.phase == static_cast<int32_t>(journeys::Phase::settled) &&
                            flipped(static_cast<int32_t>(step)) < flipped(trip.due_step);
    may_sleep = may_sleep && (is_waiting || !(trip.pause_steps == 0));
  }
  static_assert(Sleep::kAwake == 0);
  store_lanes(&world.sleep[first], only(may_sleep, Int(Sleep::kAsleep)));
  return may_sleep && Mask(world.settings.journeys.parties || world.settings.atlas.has_levels());
}

/// Handles a vector in which all have not started, or all have settled in waiting areas.
VRIMMEL_HD Mask fast_path(AdvanceTrip /*pass*/, const World& world, Slot first) {
  using journeys::WaitMode;
  if (!world.allows_sleep || any(!are_asleep(world, first))) return Mask(true);
  prefetch_trips(world, first);
  const Spilled<Int> persons = persons_at(world, first);
  const TripLanes trip = load_trips(world, persons);
  const Mask has_started = trip.pause_steps == 0;
  if (!any(has_started)) {
    for (int lane = 0; lane < kLanes; ++lane) {
      --world.itineraries.trips[persons.lane[lane]].pause_steps;
      world.wait_states[first + lane] = {WaitMode::paused, 0, 0};
    }
    return Mask(false);
  }
  if (any(!has_started)) return Mask(true);
  // Settled agents with one goal are in one area, so only the first of them has its stage read.
  const Spilled<Int> stages(trip.stage);
  const AgentParams* params = &world.agents.params[first];
  for (int lane = 0, end = 0; lane < kLanes; lane = end) {
    const uint32_t area = world.itineraries.stages[stages.lane[lane]].waiting_area;
    const journeys::WaitState state = settled_in(world, area);
    for (; end < kLanes && params[end].goal == params[lane].goal; ++end)
      world.wait_states[first + end] = state;
    journeys::count_occupants(world, area, end - lane);
  }
  return Mask(false);
}

/// Leaves only those who are awake.
VRIMMEL_HD Mask fast_path(WakeNeighbours /*pass*/, const World& world, Slot first) {
  return load_lanes<Int>(&world.sleep[first]) == static_cast<int32_t>(Sleep::kAwake);
}

VRIMMEL_HD Mask fast_path(SenseNothing /*pass*/, const World& world, Slot first) {
  if (const Mask asleep = are_asleep(world, first); any(!asleep)) return asleep;
  const Int own = lane_numbers() + static_cast<int32_t>(first);
  VRIMMEL_UNROLL
  for (int rank = 0; rank < kMaxNeighbours; ++rank) store_lanes(&world.neighbour(first, rank), own);
  store_adjacent_records(&world.surroundings[first], {Int(0), Int(0), Int(0), Int(0)});
  return Mask(false);
}

VRIMMEL_HD Mask fast_path(StandStill /*pass*/, const World& world, Slot first) {
  if (const Mask asleep = are_asleep(world, first); any(!asleep)) return asleep;
  const auto params = load_adjacent_records(&world.agents.params[first]);
  store_adjacent_records(&world.preferred_headings[first],
                         {Int(0), Int(0), as_int(Float(kNoRightOfWay)), params[1]});
  store_adjacent_records(&world.preferred_speeds[first], {Int(0), params[2], Int(0), Int(0)});
  static_assert(offsetof(journeys::WaitState, mode) == 0 && sizeof(journeys::WaitState) == 8);
  const Int modes = load_pairs(reinterpret_cast<const Point*>(&world.wait_states[first])).x & 0xff;
  return modes == static_cast<int32_t>(journeys::WaitMode::closing_up);
}

VRIMMEL_HD Mask fast_path(StayPut /*pass*/, const World& world, Slot first) {
  if (const Mask asleep = are_asleep(world, first); any(!asleep)) return asleep;
  const auto body = load_adjacent_records(&world.agents.body[first]);
  store_adjacent_records(&world.proposals[first], {body[0], body[1], Int(0), Int(0)});
  store_pairs(&world.targets[first], {body[0], body[1]});
  return Mask(false);
}

}  // namespace vrimmel::VRIMMEL_ISA
