// Arrival: an agent stays at a point goal, or leaves by an exit when the flow limit allows.
#pragma once

#include "state/state_hash.hpp"
#include "state/world.hpp"

namespace vrimmel {

VRIMMEL_HD uint64_t substep_now(const World& world) {
  return world.counters().step * kSubstepsPerStep;
}

VRIMMEL_HD void count_arrival(const World& world, Slot slot, Status status) {
  Counters& counters = world.counters();
  world.agents.nav[slot].status = status;
  world.agents.nav[slot].wants_route = 0;
  journeys::Arrival& arrival = world.arrivals[world.person_at(slot)];
  arrival.position = world.agents.body[slot].position;
  arrival.end_step = counters.step + 2;
  atomic_add(counters.arrived, 1);
  atomic_max(counters.last_progress, counters.step + 1);
}

VRIMMEL_HD void stay_at_point(const World& world, Slot slot, const Goal& goal, Status status) {
  count_arrival(world, slot, status);
  if (goal.destination != kNoGathering) atomic_add(world.gatherings[goal.destination].arrived, 1);
}

VRIMMEL_HD void leave(const World& world, Slot slot) {
  count_arrival(world, slot, Status::left);
  Counters& counters = world.counters();
  atomic_add(counters.departed, 1);
  atomic_add(counters.hash_of_departed, hash_of(agent_at(world.agents, slot), counters.step));
  if (world.settings.journeys.exit_load_steps == 0) return;
  const uint32_t option = world.trip_of(slot).option;
  if (option == journeys::kNoOption) return;
  const uint32_t service_point = world.itineraries.options[option].service_point;
  atomic_add(world.itineraries.service_point_states[service_point].departures, 1);
}

/// The nearest part of the goal's exits, or of all exits if doors have diverted the agent.
VRIMMEL_HD uint32_t exit_part_at(const World& world, const Goal& goal, Point position,
                                 float touching) {
  uint32_t nearest = 0;
  float least = 1e30F;
  VRIMMEL_NO_UNROLL
  for (uint32_t list = goal.destination;; list = 0) {
    for (uint32_t i = 1; i <= world.exit_lists[list]; ++i) {
      const uint32_t exit = world.exit_lists[list + i];
      for (uint32_t part = world.exits.first_parts[exit]; part < world.exits.first_parts[exit + 1];
           ++part) {
        const float distance = distance_to_part(world.exits, part, position, least);
        nearest = distance < least ? part : nearest;
        least = lesser(distance, least);
      }
    }
    if (least <= touching || list == 0) return nearest;
  }
}

/// A bid for a turn at an exit. The earliest arrival bids highest, and ties go to the lowest id.
VRIMMEL_HD uint64_t exit_bid_of(const journeys::Arrival& arrival, uint32_t person) {
  return ~(uint64_t{arrival.end_step} << 32U | person);
}

/// An agent's hashed index among the bids. It changes each step, so collisions do not persist.
VRIMMEL_HD uint32_t bid_place_of(const World& world, const journeys::FlowLimit& limit,
                                 uint32_t person) {
  const auto draw = static_cast<uint32_t>(hash_with(world.counters().step, person));
  return limit.first_bid + draw % limit.bid_count;
}

/// Lets the agent leave at once or, if the exit's flow is limited, bids for a turn.
VRIMMEL_HD void reach_exit(const World& world, Slot slot, const Goal& goal) {
  const Point position = world.agents.body[slot].position;
  const uint32_t person = world.person_at(slot);
  journeys::Arrival& arrival = world.arrivals[person];
  // Waiting agents mostly stand in the same exit part as before, which spares the search.
  if (arrival.exit_part == 0 ||
      distance_to_part(world.exits, arrival.exit_part - 1, position, 0.0F) > 0.0F) {
    const float touching = 3.0F * goal.clearance + world.settings.longest_proposal;
    const uint32_t part = exit_part_at(world, goal, position, touching) + 1;
    if (part != arrival.exit_part) arrival = {position, world.counters().step + 2, part};
  }
  const uint32_t limit = world.exits.parts[arrival.exit_part - 1].flow_limit;
  if (limit == journeys::kNoFlowLimit) return leave(world, slot);
  world.waiting_at_exits[atomic_add(world.counters().waiting_at_exits, 1)] = slot;
  atomic_max(world.exits.bids[bid_place_of(world, world.exits.flow_limits[limit], person)],
             exit_bid_of(arrival, person));
}

/// Follows Move. The highest bids at each exit leave, as many as its flow allows.
struct LeaveInTurn {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.counters().waiting_at_exits; }
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    const Slot slot = world.waiting_at_exits[item];
    const uint32_t person = world.person_at(slot);
    const journeys::Arrival arrival = world.arrivals[person];
    const uint32_t index = world.exits.parts[arrival.exit_part - 1].flow_limit;
    const journeys::FlowLimit limit = world.exits.flow_limits[index];
    const uint64_t bid = exit_bid_of(arrival, person);
    if (world.exits.bids[bid_place_of(world, limit, person)] != bid) return;
    uint32_t higher = 0;
    for (uint32_t i = 0; i < limit.bid_count; ++i)
      higher += world.exits.bids[limit.first_bid + i] > bid ? 1 : 0;
    if (higher < turns_at(limit, world.exits.next_substeps[index], substep_now(world)))
      leave(world, slot);
  }
};

struct ScheduleExits {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.exits.flow_limits.size(); }
  VRIMMEL_HD static void run(const World& world, uint32_t index) {
    if (index == 0) world.counters().waiting_at_exits = 0;
    const journeys::FlowLimit limit = world.exits.flow_limits[index];
    uint64_t bidders = 0;
    for (uint32_t i = limit.first_bid; i < limit.first_bid + limit.bid_count; ++i) {
      bidders += world.exits.bids[i] != 0 ? 1 : 0;
      world.exits.bids[i] = 0;
    }
    uint64_t& next_substep = world.exits.next_substeps[index];
    const uint64_t now = substep_now(world);
    const uint64_t turns = turns_at(limit, next_substep, now);
    if (bidders == 0 || turns == 0) return;
    const uint64_t first = limit.abreast == 1
                               ? first_substep_of_turn(next_substep, limit.interval, now)
                               : (next_substep > now ? next_substep : now);
    next_substep = first + (bidders < turns ? bidders : turns) * limit.interval;
  }
};

/// Records whether any agent still nears its goal or waits for a set time. That keeps a run without
/// a time limit going.
struct CheckProgress : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    constexpr float kLeastGain = 0.1F;  // m
    constexpr float kSetback = 5.0F;    // m
    const uint32_t goal = world.agents.params[slot].goal;
    if (world.agents.nav[slot].status != Status::walking || !world.goals[goal].is_routed()) return;
    journeys::ClosestApproach& closest = world.closest[world.person_at(slot)];
    const float remaining = world.preferred_headings[slot].remaining;
    const bool gains = closest.goal != goal + 1 || remaining < closest.remaining - kLeastGain;
    // Recovering from a setback is progress, except with steering, which could oscillate for ever.
    if (gains || (remaining > closest.remaining + kSetback && !world.settings.steering.steering))
      closest = {remaining, goal + 1, closest.step};
    if (!gains && !waits_for_time(world, slot)) return;
    closest.step = world.counters().step + 1;
    atomic_max(world.counters().last_progress, closest.step);
  }

 private:
  VRIMMEL_HD static bool waits_for_time(const World& world, Slot slot) {
    using journeys::Phase;
    if (!world.settings.journeys.trips) return false;
    const journeys::Trip& trip = world.trip_of(slot);
    const bool is_timed = trip.phase == Phase::spreading || trip.phase == Phase::settled ||
                          trip.phase == Phase::served;
    return trip.pause_steps > 0 || (is_timed && trip.due_step > world.counters().step);
  }
};

}  // namespace vrimmel
