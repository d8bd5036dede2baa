// Ends a standoff between agents who want to pass each other where there is no room for it. Right
// of way does not end it if the agent who should yield is wedged in, and can only get out forward.
#pragma once

#include "passes/give_way.hpp"

namespace vrimmel {

/// In steps. A turn to step back comes at the start of each period.
struct StandoffTimes {
  uint32_t patience;  ///< An agent is held up after this long without progress.
  uint32_t period;
  uint32_t turn;

  VRIMMEL_HD explicit StandoffTimes(float time_step)
      : patience(rounded(30.0F / time_step)),
        period(rounded(15.0F / time_step)),
        turn(rounded(4.0F / time_step)) {}

  VRIMMEL_HD bool is_turn(uint32_t step) const { return step % period < turn; }
};

VRIMMEL_HD bool is_on_its_way(const World& world, Slot slot) {
  return is_walker(world, slot) &&
         (world.settings.landings == 0 ||
          world.lifts.rides[world.person_at(slot)].phase < lifts::RidePhase::queueing);
}

VRIMMEL_HD bool is_held_up(const World& world, Slot slot, const StandoffTimes& times) {
  const journeys::ClosestApproach closest = world.closest[world.person_at(slot)];
  return closest.step + times.patience <= world.counters().step &&
         closest.goal == world.agents.params[slot].goal + 1 && is_on_its_way(world, slot);
}

VRIMMEL_HD bool is_walking_on(const World& world, Slot slot) {
  constexpr float kWalking = 0.3F;  // m/s
  return dot(world.agents.body[slot].velocity, world.preferred_headings[slot].heading) > kWalking;
}

/// An agent that is held up steps back for a wider one that comes toward it. If both are held up,
/// they also take turns. The pass only marks the agent, by negating its speed, since others still
/// read its heading.
struct FindStandoffs : EachAwakeAgent {
  /// A body that is this many times as wide may not fit the way by which it would have to go back.
  static constexpr float kWider = 1.25F;

  /// Whether the pass could mark anybody in this step.
  static bool is_due(const StepSettings& settings, uint32_t step) {
    const StandoffTimes times(settings.time_step);
    // The least radius allows for turning sideways, which makes no body narrower for this rule.
    const float squeezed =
        settings.journeys.held_places ? 1.001F - TurnSideways::kMostSqueeze : 1.0F;
    return settings.with_goal > 0 && !settings.steering.steering && step >= times.patience &&
           (times.is_turn(step) ||
            settings.greatest_radius * squeezed > kWider * settings.least_radius);
  }

  VRIMMEL_HD static void run(const World& world, Slot slot) {
    constexpr float kNearGap = 1.5F;  // m
    const PreferredHeading preferred = world.preferred_headings[slot];
    if (is_walking_on(world, slot)) return;
    const StandoffTimes times(world.settings.time_step);
    if (!is_held_up(world, slot, times)) return;
    const uint32_t step = world.counters().step;
    const bool nearer_yields = step / times.period % 2 == 0;
    const AgentParams own = world.agents.params[slot];
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (other == slot) return;
      const AgentParams params = world.agents.params[other];
      const PreferredHeading theirs = world.preferred_headings[other];
      if (params.goal == own.goal || dot(preferred.heading, theirs.heading) >= 0.0F ||
          length(world.offset_to(slot, other)) > own.radius + params.radius + kNearGap ||
          !is_on_its_way(world, other))
        continue;
      const bool takes_turns = times.is_turn(step) && is_held_up(world, other, times);
      if (takes_turns ? (preferred.remaining < theirs.remaining) == nearer_yields
                      : params.radius > kWider * own.radius) {
        world.preferred_speeds[slot].wanted *= -1.0F;
        return;
      }
    }
  }
};

/// Those behind a marked agent turn round with it, or they would keep it from stepping back.
struct TurnRound : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    Vec2& heading = world.preferred_headings[slot].heading;
    if (is_marked(world, slot) || is_behind_marked(world, slot, heading)) heading = -heading;
  }

 private:
  VRIMMEL_HD static bool is_marked(const World& world, Slot slot) {
    return world.preferred_speeds[slot].wanted < 0.0F;
  }

  VRIMMEL_HD static bool is_behind_marked(const World& world, Slot slot, Vec2 heading) {
    if (is_walking_on(world, slot) ||
        !is_held_up(world, slot, StandoffTimes(world.settings.time_step)))
      return false;
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (is_marked(world, other) && dot(world.offset_to(slot, other), heading) > 0.0F &&
          world.agents.params[other].goal == world.agents.params[slot].goal)
        return true;
    }
    return false;
  }
};

struct ClearStandoffMarks : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    float& wanted = world.preferred_speeds[slot].wanted;
    if (wanted < 0.0F) wanted = -wanted;
  }
};

}  // namespace vrimmel
