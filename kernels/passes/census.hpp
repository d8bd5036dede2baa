// Counts who is bound for each exit and queue, and lets a few at a time change their mind.
#pragma once

#include "passes/journey.hpp"

namespace vrimmel {

struct ClearCensus : EachStation {
  VRIMMEL_HD static void run(const World& world, uint32_t station) {
    world.itineraries.station_states[station].delayed = 0;
    for (uint32_t bin = 0; bin < journeys::kDistanceBins; ++bin)
      world.itineraries.nearer_than[size_t{station} * journeys::kDistanceBins + bin] = 0;
  }
};

/// Those who take the nearest exit stand in others' way too, so they are counted with it.
struct CountBound : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace journeys;
    const Stance stance = world.postures[slot].stance;
    if (stance == Stance::paused) return;
    Trip& trip = world.trip_of(slot);
    const Stage& stage = world.itineraries.stages[trip.stage];
    const Place anchor = world.anchor_of(slot);
    const auto distance_of = [&](const Option& option) {
      return distance_by(world, option, anchor);
    };
    if (!stage.chooses) trip.option = cheapest_option(world, stage, distance_of).option;
    if (trip.option == kNoOption) return;

    const Option option = world.itineraries.options[trip.option];
    const Body body = world.agents.body[slot];
    const float distance = stance == Stance::in_line
                               ? greater(place_in_line(world, trip, body.position).to_head, 0.0F)
                               : distance_of(option);
    atomic_add(
        world.itineraries
            .nearer_than[size_t{option.station} * kDistanceBins + truncated(bin_at(distance))],
        1);
    if (length(body.velocity) < 0.25F * world.agents.traits[slot].speed)
      atomic_add(world.itineraries.station_states[option.station].delayed, 1);
  }
};

struct SumCensus : EachStation {
  VRIMMEL_HD static void run(const World& world, uint32_t station) {
    using namespace journeys;
    const View<uint32_t> counts =
        world.itineraries.nearer_than.from(size_t{station} * kDistanceBins);
    for (uint32_t bin = 1; bin < kDistanceBins; ++bin) counts[bin] += counts[bin - 1];
    if (world.itineraries.stations[station].point_count == 0)
      learn_headway(world, world.itineraries.station_states[station]);
  }

 private:
  /// What an exit lets through shows while people are held up on the way to it, wherever the
  /// bottleneck is. At other times it can only prove faster than was thought.
  VRIMMEL_HD static void learn_headway(const World& world, journeys::StationState& state) {
    constexpr uint32_t kJam = 5;       // People.
    constexpr float kMemory = 10.0F;   // Departures.
    constexpr float kLongest = 20.0F;  // s; longer gaps are no stream.
    if (state.departures == 0) return;
    const uint32_t now = world.counters().step;
    const auto departures = static_cast<float>(state.departures);
    const float elapsed =
        static_cast<float>(now - state.last_departure_step) * world.settings.time_step;
    const float seen = elapsed / departures;
    if (state.has_seen_departure != 0 && elapsed < kLongest &&
        (state.delayed >= kJam || seen < state.headway)) {
      state.headway = (kMemory * state.headway + elapsed) / (kMemory + departures);
    }
    state.has_seen_departure = 1;
    state.last_departure_step = now;
    state.departures = 0;
  }
};

/// Three things keep people from flip-flopping: only a part of the crowd thinks again at each
/// census, a change must gain clearly, and each change binds for twice as long as the last.
struct Reconsider : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace journeys;
    constexpr uint32_t kTurns = 8;
    constexpr float kLeastShare = 0.15F;
    constexpr float kLeastGain = 2.0F;      // s
    constexpr uint32_t kFirstBinding = 20;  // Censuses.
    constexpr uint32_t kMostDoublings = 8;
    Trip& trip = world.trip_of(slot);
    const Stage& stage = world.itineraries.stages[trip.stage];
    if (!stage.chooses || trip.phase != Phase::approaching) return;
    if (trip.option == kNoOption) {
      return take_option(world, slot, stage, trip, quickest_option(world, slot, stage).option);
    }

    const Traits traits = world.agents.traits[slot];
    const uint32_t now = world.counters().step;
    const uint32_t period = world.settings.journeys.census_steps;
    if (now < trip.due_step || (now / period + static_cast<uint32_t>(traits.id)) % kTurns != 0)
      return;
    const Pick best = quickest_option(world, slot, stage);
    const float as_it_is = seconds_by(world, world.itineraries.options[trip.option],
                                      world.anchor_of(slot), traits.speed);
    if (best.cost + kLeastGain >= (1.0F - kLeastShare) * as_it_is) return;
    take_option(world, slot, stage, trip, best.option);
    world.postures[slot] = posture_of(world, slot, trip);
    trip.due_step = now + ((kFirstBinding * period) << trip.changes);
    if (trip.changes < kMostDoublings) ++trip.changes;
  }
};

}  // namespace vrimmel
