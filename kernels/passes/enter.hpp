// Lets in those whose time has come, once nobody stands where they would.
#pragma once

#include "neighbours/nearest.hpp"

namespace vrimmel {

/// Cells are those of this step's sort, so the search allows for the move made since.
VRIMMEL_HD float entry_search_range(const StepSettings& settings) {
  return 2.0F * settings.greatest_radius + settings.longest_move;
}

struct EachEntrant {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.counters().finished != 0 ? 0 : world.end_entrant - world.first_entrant;
  }
};

/// Writes `entry_step`. An earlier entrant's value is either this step's or 0 while it is being
/// written, and both count as "not in before this step", so the order of entrants cannot matter.
struct AdmitEntrants : EachEntrant {
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    const uint32_t index = world.first_entrant + item;
    const Entrant& entrant = world.entrants[index];
    const uint32_t now = world.counters().step + 1;
    if (relaxed_load(world.entry_step[index]) != 0) return;
    for (uint32_t i = 0; i < entrant.ahead_count; ++i) {
      const uint32_t entered =
          relaxed_load(world.entry_step[world.entrants_ahead[entrant.first_ahead + i]]);
      if (entered == 0 || entered == now) return;
    }
    if (is_free(world, entrant.agent)) atomic_max(world.entry_step[index], now);
  }

 private:
  VRIMMEL_HD static bool is_free(const World& world, const Agent& agent) {
    const Place place{agent.body.position, agent.progress.triangle};
    const float range = entry_search_range(world.settings) * kTicksPerMetre;
    bool taken = false;
    for_slots_near(
        world, place.point, [range] { return range * range; },
        [&](Slot slot) {
          const Point position = world.agents.body[slot].position;
          taken = taken || (distance_between(place.point, position) <
                                agent.traits.radius + world.agents.traits[slot].radius &&
                            world.agents.progress[slot].status != Status::left &&
                            in_sight(world.plan, place, position));
        });
    return !taken;
  }
};

struct AppendEntrants : EachEntrant {
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    const uint32_t index = world.first_entrant + item;
    Counters& counters = world.counters();
    if (world.entry_step[index] != counters.step + 1) return;
    put_agent(world.agents, atomic_add(counters.slots, 1), world.entrants[index].agent);
  }
};

struct CloseStep : Once {
  VRIMMEL_HD static void run(const World& world, uint32_t /*item*/) {
    Counters& counters = world.counters();
    if (counters.finished != 0) return;
    ++counters.step;
    counters.finished =
        world.settings.ends_on_arrival && counters.arrived == world.settings.with_goal ? 1 : 0;
    // The host uses this only to narrow its launches, so it may lag behind a rush.
    constexpr int kMostAtOnce = 256;
    for (int i = 0; i < kMostAtOnce && counters.first_waiting < world.end_entrant &&
                    world.entry_step[counters.first_waiting] != 0;
         ++i) {
      ++counters.first_waiting;
    }
  }
};

}  // namespace vrimmel
