// Agents that stand step out of the way of those that walk. Agents that have not started keep near
// their place, and where that leaves no room, they and the walker turn sideways.
#pragma once

#include "passes/waiting.hpp"

namespace vrimmel {

/// Whether an agent is on its way somewhere. No pass of this file changes that.
VRIMMEL_HD bool is_walker(const World& world, Slot slot) {
  const Goal& goal = world.goals[world.agents.params[slot].goal];
  return goal.kind != GoalKind::none && world.agents.nav[slot].status == Status::walking &&
         world.wait_mode_of(slot) == journeys::WaitMode::free;
}

/// Those who have not started are moved no farther than this from their place.
inline constexpr float kLeeway = 0.35F;  // m

/// It rewrites the preferred velocity of agents that are not walkers, and reads that of walkers.
struct GiveWay : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using journeys::WaitMode;
    constexpr float kStanding = 0.3F;  // m/s
    const WaitMode mode = world.wait_mode_of(slot);
    PreferredSpeed& pace = world.preferred_speeds[slot];
    Vec2& heading = world.preferred_headings[slot].heading;
    // The edge of a waiting crowd drifts outward. If newcomers took that for an oncoming stream,
    // they would all keep right, and pile up at the wall there.
    constexpr float kDrifting = 0.1F;
    if (mode == WaitMode::settled) heading = heading * kDrifting;
    if (is_walker(world, slot) || mode == WaitMode::in_line || pace.wanted > kStanding) return;
    Vec2 velocity = step_aside(world, slot);
    if (mode == WaitMode::paused && velocity == Vec2{0.0F, 0.0F}) velocity = way_back(world, slot);
    if (velocity == Vec2{0.0F, 0.0F}) return;
    const bool is_in_area =
        mode == WaitMode::settled ||
        (mode == WaitMode::closing_up && world.trip_of(slot).phase == journeys::Phase::settled);
    if (is_in_area &&
        !stays_in_area(world, slot, unit(velocity) * world.agents.params[slot].radius))
      return;
    heading = unit(velocity);
    // A quicker step would bunch up the crowd in a waiting area.
    pace.wanted = lesser(length(velocity) * (is_in_area ? 0.4F : 1.0F), pace.free);
  }

 private:
  /// The velocity that takes an agent out of the lanes of the walkers around it.
  VRIMMEL_HD static Vec2 step_aside(const World& world, Slot slot) {
    constexpr float kNotice = 0.6F;  // m, between the two bodies.
    constexpr float kMargin = 0.1F;  // m
    constexpr float kSpeed = 1.0F;   // m/s
    constexpr float kBackward = 0.3F;
    const AgentParams params = world.agents.params[slot];
    const Gathering* gathering = gathering_for(world, slot);
    Vec2 sum{0.0F, 0.0F};
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (other == slot) break;
      const Vec2 offset = world.offset_to(other, slot);
      const float touching = params.radius + world.agents.params[other].radius;
      const float gap = length(offset) - touching;
      if (gap >= kNotice || !is_walker(world, other)) continue;
      // MakeRoom deals with those who come to the same gathering.
      if (gathering != nullptr && gathering == gathering_for(world, other)) continue;
      const PreferredHeading theirs = world.preferred_headings[other];
      const Vec2 seen = into_frame(theirs.heading, offset);
      if (seen.x <= 0.0F || seen.x > theirs.remaining + touching) continue;
      const float in_lane = clamped((touching + kMargin - magnitude(seen.y)) / kMargin, 0.0F, 1.0F);
      // Walkers keep to the right, so an agent in the very middle steps to their left.
      const Vec2 aside = left_of(theirs.heading) * (seen.y > -0.02F ? 1.0F : -1.0F);
      sum = sum + (aside + unit(offset) * kBackward) * (in_lane * (1.0F - gap / kNotice));
    }
    return limited(sum, 1.0F) * kSpeed;
  }

  VRIMMEL_HD static Vec2 way_back(const World& world, Slot slot) {
    constexpr float kNearEnough = 0.1F;  // m
    constexpr float kSpeed = 0.3F;       // m/s
    if (!world.settings.journeys.held_places) return {0.0F, 0.0F};
    const Vec2 offset = offset_between(world.agents.body[slot].position,
                                       world.itineraries.stances[world.person_at(slot)].place);
    return unit(offset) * (length(offset) > kNearEnough ? kSpeed : 0.0F);
  }
};

/// Notes the place of each agent that has not started. It also shrinks the radius that other agents
/// see, for both of a pair in which such an agent holds up a walker.
struct TurnSideways : EachAwakeAgent {
  static constexpr float kMostSqueeze = 0.9F;

  VRIMMEL_HD static void run(const World& world, Slot slot) {
    constexpr float kRate = 0.6F;      // 1/s
    constexpr float kHeldUp = 0.25F;   // m/s
    constexpr float kEdging = 0.15F;   // m/s; the least speed past those who have not started.
    constexpr float kContact = 0.04F;  // m
    const Body body = world.agents.body[slot];
    const float radius = world.agents.params[slot].radius;
    const bool is_paused = world.wait_mode_of(slot) == journeys::WaitMode::paused;
    journeys::Stance& stance = world.itineraries.stances[world.person_at(slot)];
    if (is_paused && stance.has_place == 0) stance = {body.position, 1, 0.0F};
    float wanted = 0.0F;
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (other == slot) break;
      const float distance = length(world.offset_to(slot, other));
      if (distance > radius + world.settings.greatest_radius + kContact) break;
      const float touching = radius + world.agents.params[other].radius;
      if (distance > touching + kContact ||
          is_paused == (world.wait_mode_of(other) == journeys::WaitMode::paused))
        continue;
      if (!is_paused) world.preferred_speeds[slot].least = kEdging;
      // Neither turns back before there is room for it.
      wanted = greater(wanted, lesser(stance.squeeze, 1.0F - (distance - kContact) / touching));
      const Slot walker = is_paused ? other : slot;
      if (is_walker(world, walker) && length(world.agents.body[walker].velocity) < kHeldUp)
        wanted = greater(wanted, squeeze_needed(world, walker, touching));
    }
    const float change = kRate * world.settings.time_step;
    stance.squeeze += clamped(wanted - stance.squeeze, -change, change);
    world.preferred_headings[slot].radius = radius * (1.0F - stance.squeeze);
  }

 private:
  /// Turning the shoulders is enough in the open. In a row of seats, the walker brushes past.
  VRIMMEL_HD static float squeeze_needed(const World& world, Slot walker, float touching) {
    constexpr float kShoulders = 0.25F;
    constexpr float kSpare = 0.8F;
    const float apart = world.preferred_speeds[walker].passage_width() - touching;
    return clamped(1.0F - kSpare * apart / touching, kShoulders, kMostSqueeze);
  }
};

/// Follows CorrectOverlaps, so that no push takes an agent that has not started from its place.
struct HoldPlaces : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.wait_states[slot].mode != journeys::WaitMode::paused) return;
    const Point place = world.itineraries.stances[world.person_at(slot)].place;
    const Vec2 offset = offset_between(place, world.targets[slot]);
    if (length(offset) <= kLeeway) return;
    const Point target = world.targets[slot] = shifted(place, limited(offset, kLeeway));
    world.proposals[slot].velocity = offset_between(world.agents.body[slot].position, target) *
                                     (1.0F / world.settings.time_step);
  }
};

}  // namespace vrimmel
