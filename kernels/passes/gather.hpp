// Agents that have arrived at a shared point goal (a gathering) make room for newcomers, so that
// the crowd grows on all sides of the goal and not back along the approach.
#pragma once

#include "passes/move.hpp"

namespace vrimmel {

/// The repulsion from neighbours whose bodies are within `gap` metres, or zero if it is slight.
/// Each neighbour adds at most 1 to `push`.
VRIMMEL_HD Vec2 push_of_neighbours(const World& world, Slot slot, float gap,
                                   Vec2 push = {0.0F, 0.0F}) {
  constexpr float kBearable = 0.1F;
  const float radius = world.agents.params[slot].radius;
  for (int rank = 0; rank < kMaxNeighbours; ++rank) {
    const Slot other = world.neighbour(slot, rank);
    if (other == slot) break;
    const Vec2 away = world.offset_to(other, slot);
    const float between = length(away) - radius - world.agents.params[other].radius;
    push = push + unit(away) * greater(1.0F - between / gap, 0.0F);
  }
  return unit(push) * greater(length(push) - kBearable, 0.0F);
}

/// The gathering at the agent's goal, or null.
VRIMMEL_HD Gathering* gathering_for(const World& world, Slot slot) {
  const Goal& goal = world.goals[world.agents.params[slot].goal];
  return goal.is_point() && goal.destination != kNoGathering ? &world.gatherings[goal.destination]
                                                             : nullptr;
}

VRIMMEL_HD bool has_arrived(const World& world, Slot slot) {
  return world.agents.nav[slot].status != Status::walking;
}

VRIMMEL_HD Vec2 offset_from_goal(const World& world, Slot slot) {
  return offset_between(world.goals[world.agents.params[slot].goal].point,
                        world.agents.body[slot].position);
}

/// Sums up where the arrived agents stand, and counts those that are coming through a doorway. A
/// changing sample of a large gathering is enough.
struct SampleGatherings : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    constexpr uint32_t kSampleSize = 256;
    Gathering* gathering = gathering_for(world, slot);
    if (gathering == nullptr) return;
    if (!has_arrived(world, slot)) {
      for (uint32_t i = 0; i < gathering->doorway_count; ++i) {
        if (gathering->clearance_from(i, offset_from_goal(world, slot)) < 0.0F)
          atomic_add(gathering->sample.entering[i], 1);
      }
      return;
    }
    if ((world.person_at(slot) + world.counters().step) % (gathering->arrived / kSampleSize + 1) !=
        0)
      return;
    const Vec2 centimetres = offset_from_goal(world, slot) * 100.0F;
    atomic_add(gathering->sample.x_sum, static_cast<uint32_t>(rounded(centimetres.x)));
    atomic_add(gathering->sample.y_sum, static_cast<uint32_t>(rounded(centimetres.y)));
    atomic_add(gathering->sample.radius_sum,
               static_cast<uint32_t>(rounded(world.agents.params[slot].radius * kTicksPerMetre)));
    atomic_add(gathering->sample.people, 1);
  }
};

struct EachGathering {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.gatherings.size(); }
};

/// Comes before FollowRoute, which reads what it writes.
struct CentreGatherings : EachGathering {
  VRIMMEL_HD static void run(const World& world, uint32_t index) {
    Gathering& gathering = world.gatherings[index];
    const Gathering::Sample sample = gathering.sample;
    gathering.sample = {};
    gathering.drift = {0.0F, 0.0F};
    gathering.extent_of_crowd = 0.0F;
    gathering.reach = 0.0F;
    constexpr float kFullStream = 6.0F;  // Agents at a doorway.
    gathering.inflow = 0.0F;
    VRIMMEL_UNROLL
    for (uint32_t i = 0; i < Gathering::kMaxDoorways; ++i) {
      gathering.inflows[i] = lesser(static_cast<float>(sample.entering[i]) / kFullStream, 1.0F);
      gathering.inflow = greater(gathering.inflow, gathering.inflows[i]);
    }
    if (sample.people == 0) return;
    const float each = 1.0F / static_cast<float>(sample.people);
    const Vec2 sum{to_float(static_cast<int32_t>(sample.x_sum)),
                   to_float(static_cast<int32_t>(sample.y_sum))};
    const float extent =
        gathering.extent(static_cast<float>(sample.radius_sum) * each * kMetresPerTick);
    gathering.middle = sum * (0.01F * each);
    gathering.extent_of_crowd = extent;
    gathering.reach = square_root(gathering.area_within(extent) / std::numbers::pi_v<float>);
    const Vec2 off_centre = gathering.centre_within(extent) - gathering.middle;
    const float tolerance = 0.1F + 0.04F * extent;
    gathering.drift = unit(off_centre) * greater(length(off_centre) - tolerance, 0.0F);
  }
};

/// Follows FollowRoute. Arrived agents step away from those that press, move up toward the empty
/// side of the gathering and keep clear of doorways. Approaching agents walk round to the empty
/// side.
struct MakeRoom : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    constexpr float kGain = 2.0F;  // m/s, for a push of 1 or a drift of 1 m.
    const Gathering* gathering = gathering_for(world, slot);
    if (gathering == nullptr) return;
    const AgentParams params = world.agents.params[slot];
    const Vec2 offset = offset_from_goal(world, slot);
    if (!has_arrived(world, slot)) return approach(world, slot, *gathering, offset);
    if (Status& status = world.agents.nav[slot].status; status == Status::arrived) {
      // An agent gives up the goal point if it blocks a doorway there, or a crowd pushes it off.
      const bool blocks =
          gathering->arrived > 1 && gathering->clearance_from_doorways(offset) <= 0.0F;
      if (!blocks && (!gathering->is_large() || length(offset) < 2.0F * params.radius)) return;
      status = Status::arrived_near;
    }
    const Vec2 shift = along_walls(world, slot, wanted_shift(world, slot, *gathering, offset));
    if (shift == Vec2{0.0F, 0.0F}) return;
    world.preferred_headings[slot].heading = unit(shift);
    world.preferred_speeds[slot].wanted = lesser(kGain * length(shift), 0.75F * params.speed);
    constexpr float kEdging = 0.3F;  // m/s; it makes room at this speed even in the densest crowd.
    world.preferred_speeds[slot].least = kEdging;
  }

 private:
  /// Where the gathering reaches a doorway, an agent arrives as soon as it is inside. If each
  /// pressed on toward the goal until it was held up, they would plug the door.
  VRIMMEL_HD static void approach(const World& world, Slot slot, const Gathering& gathering,
                                  Vec2 offset) {
    const Goal& goal = world.goals[world.agents.params[slot].goal];
    const Point position = world.agents.body[slot].position;
    const float radius = world.agents.params[slot].radius;
    if (gathering.arrived > 0 &&
        gathering.clearance_from_doorways({0.0F, 0.0F}) < 1.5F * gathering.extent_of_crowd &&
        gathering.reaches(offset, radius) && is_in_room_of(world, goal, position) &&
        is_in_room_of(world, goal, shifted(position, unit(offset) * radius))) {
      world.agents.nav[slot].steps_held_up = static_cast<uint16_t>(world.settings.patience_steps);
    } else if (const Vec2 round = way_round_gathering(world, slot); !(round == Vec2{0.0F, 0.0F})) {
      world.preferred_headings[slot].heading = round;
    }
    // Those in a doorway press on, although they see the crowd that has gathered behind it.
    constexpr float kPressingOn = 0.2F;  // m/s
    if (gathering.arrived > 0 && gathering.clearance_from_doorways(offset) < 0.0F) {
      float& least = world.preferred_speeds[slot].least;
      least = greater(least, kPressingOn);
    }
    // A queue at the door keeps its pace, or the door's flow would fall.
    constexpr float kNear = 5.0F;  // m, from the edge of the crowd or from a doorway.
    if (length(offset) < gathering.extent_of_crowd + kNear && is_crowded(world, slot, gathering) &&
        gathering.clearance_from_doorways(offset) > kNear && is_in_room_of(world, goal, position))
      keep_distance(world, slot, gathering);
  }

  /// Whether a crowd has gathered, or the agent comes in one.
  VRIMMEL_HD static bool is_crowded(const World& world, Slot slot, const Gathering& gathering) {
    constexpr float kClose = 1.8F;  // m
    const Slot last = world.neighbour(slot, kMaxNeighbours - 1);
    return gathering.is_large() || (last != slot && !has_arrived(world, last) &&
                                    distance_between(world.agents.body[slot].position,
                                                     world.agents.body[last].position) < kClose);
  }

  /// Nobody is in a hurry to join a gathering, so those who come keep a gap to those ahead.
  VRIMMEL_HD static void keep_distance(const World& world, Slot slot, const Gathering& gathering) {
    constexpr float kGap = 0.25F;         // m
    constexpr float kTimeGap = 0.4F;      // s
    constexpr float kLeastSpeed = 0.05F;  // m/s
    constexpr float kAheadCosine = 0.6F;
    const Vec2 heading = world.preferred_headings[slot].heading;
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (other == slot) break;
      const Vec2 offset = world.offset_to(slot, other);
      const float distance = length(offset);
      if (dot(offset, heading) <= kAheadCosine * distance ||
          gathering_for(world, other) != &gathering)
        continue;
      const float room =
          distance - world.agents.params[slot].radius - world.agents.params[other].radius - kGap;
      float& wanted = world.preferred_speeds[slot].wanted;
      wanted = lesser(wanted, greater(room / kTimeGap, kLeastSpeed));
      return;
    }
  }

  VRIMMEL_HD static Vec2 wanted_shift(const World& world, Slot slot, const Gathering& gathering,
                                      Vec2 offset) {
    constexpr float kMostDrift = 0.5F;  // m
    constexpr float kPull = 0.2F;       // Toward the goal, on agents that stand far out.
    constexpr float kSpreading = 4.0F;  // Multiples of the gap, at full inflow.
    const float radius = world.agents.params[slot].radius;
    const float gap = gap_at_gathering(radius);
    if (gathering.is_room_full(radius)) return push_of_neighbours(world, slot, 0.83F * gap);
    const Goal& goal = world.goals[world.agents.params[slot].goal];
    if (gathering.room != kNoRoom && !is_in_room_of(world, goal, world.agents.body[slot].position))
      return unit(-offset);  // It has been pushed out of the door.

    // Once the area in sight of the goal is full, only repulsion can spread the crowd further.
    const bool is_full = gathering.is_full(radius);
    const float spreading = is_full ? 1.0F + kSpreading * gathering.inflow : 1.0F;
    Vec2 shift = push_of_neighbours(world, slot, 0.83F * gap * spreading) +
                 gathering.push_from_doorway(offset);
    if (is_full) return shift;
    if (has_room_toward(world, slot, unit(gathering.drift)))
      shift = shift + limited(gathering.drift, kMostDrift);
    if (length(offset) > gathering.extent_of_crowd + gap &&
        has_room_toward(world, slot, unit(-offset)))
      shift = shift - unit(offset) * kPull;
    return shift;
  }

  /// Slides a displacement along nearby walls, and keeps half a gap from them.
  VRIMMEL_HD static Vec2 along_walls(const World& world, Slot slot, Vec2 shift) {
    const Point position = world.agents.body[slot].position;
    const float radius = world.agents.params[slot].radius;
    const float gap = gap_at_gathering(radius);
    if (world.surroundings[slot].clearance >= radius + gap) return shift;
    const Vec2 off_wall =
        offset_between(position, clear_of_walls(world.wall_grid, world.access_class_of(slot),
                                                position, position, radius + gap));
    const Vec2 normal = unit(off_wall);
    return shift + normal * (greater(-dot(shift, normal), 0.0F) +
                             greater(length(off_wall) / gap - 0.5F, 0.0F));
  }

  /// Whether no close neighbour blocks `way`. It keeps the crowd from being pressed to a far wall.
  VRIMMEL_HD static bool has_room_toward(const World& world, Slot slot, Vec2 way) {
    const float close = 0.67F * gap_at_gathering(world.agents.params[slot].radius);
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (other == slot) break;
      const Vec2 offset = world.offset_to(slot, other);
      const float distance = length(offset);
      const float touching = world.agents.params[slot].radius + world.agents.params[other].radius;
      if (distance < touching + close && dot(offset, way) > 0.7F * distance) return false;
    }
    return true;
  }
};

/// Outside the step: recounts arrivals after ClearGatherings, when agents or goals are loaded.
struct CountGatherings : EachAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    Gathering* gathering = gathering_for(world, slot);
    if (gathering != nullptr && has_arrived(world, slot) &&
        world.agents.nav[slot].status != Status::left)
      atomic_add(gathering->arrived, 1);
  }
};

struct ClearGatherings : EachGathering {
  VRIMMEL_HD static void run(const World& world, uint32_t index) {
    world.gatherings[index].arrived = 0;
  }
};

}  // namespace vrimmel
