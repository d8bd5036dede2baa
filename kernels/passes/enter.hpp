// Lets in those whose time has come, once nobody stands where they would.
#pragma once

#include "neighbours/nearest.hpp"

namespace vrimmel {

/// Cells are those of this step's sort, so the search allows for the move made since.
VRIMMEL_HD float entry_search_range(const StepSettings& settings) {
  return 2.0F * settings.greatest_radius + settings.greatest_entry_gap + settings.longest_move;
}

enum class Blocker : uint8_t { nobody, stays, passes };

VRIMMEL_HD Blocker blocker_at(const World& world, Place place, float radius) {
  const float range = entry_search_range(world.settings) * kTicksPerMetre;
  Blocker blocker = Blocker::nobody;
  for_slots_near(
      world, place.point, [range] { return range * range; },
      [&](Slot slot) {
        const Point position = world.agents.body[slot].position;
        const Traits traits = world.agents.traits[slot];
        if (blocker == Blocker::passes ||
            distance_between(place.point, position) >= radius + traits.radius)
          return;
        const Status status = world.agents.progress[slot].status;
        if (status == Status::left || !in_sight(world.plan, place, position)) return;
        const bool stays =
            status != Status::walking || world.goals[traits.goal].kind == GoalKind::none;
        blocker = stays ? Blocker::stays : Blocker::passes;
      });
  return blocker;
}

/// An entrant waits for whoever is passing, and enters beside whoever stays on their spot. While
/// they must wait, the place has no triangle.
VRIMMEL_HD Place place_to_enter(const World& world, const Entrant& entrant) {
  const Agent& agent = entrant.agent;
  constexpr int kTries = 40;
  constexpr Vec2 kGoldenTurn{-0.7373689F, 0.6754903F};
  const Place spot{agent.body.position, agent.progress.triangle};
  Vec2 way{agent.traits.radius, 0.0F};
  for (int attempt = 0; attempt < kTries; ++attempt, way = out_of_frame(kGoldenTurn, way)) {
    const Point point = shifted(spot.point, way * square_root(static_cast<float>(attempt)));
    const WalkEnd end = walk(world.plan, spot, point);
    if (!end.reached()) continue;
    const Blocker blocker =
        blocker_at(world, {point, end.triangle}, agent.traits.radius + entrant.gap);
    if (blocker == Blocker::nobody) return {point, end.triangle};
    if (blocker == Blocker::passes) break;
  }
  return {spot.point, kNone};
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
    if (place_to_enter(world, entrant).triangle != kNone) atomic_max(world.entry_step[index], now);
  }
};

struct AppendEntrants : EachEntrant {
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    const uint32_t index = world.first_entrant + item;
    Counters& counters = world.counters();
    if (world.entry_step[index] != counters.step + 1) return;
    // The cells do not list those who are being appended, so this finds the same place again.
    Agent agent = world.entrants[index].agent;
    const Place place = place_to_enter(world, world.entrants[index]);
    agent.body.position = place.point;
    agent.progress.triangle = place.triangle;
    put_agent(world.agents, atomic_add(counters.slots, 1), agent);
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
