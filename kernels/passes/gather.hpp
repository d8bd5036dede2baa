// Those who stand at a gathering make room for those who come, so that it grows on all sides of its
// goal, and not back along the way in.
#pragma once

#include "passes/route.hpp"

namespace vrimmel {

/// Away from the neighbours whose bodies are within `gap` metres, or zero if they press but little.
/// Each adds at most 1.
VRIMMEL_HD Vec2 push_of_neighbours(const World& world, Slot slot, float gap) {
  constexpr float kBearable = 0.1F;
  const Point position = world.agents.body[slot].position;
  const float radius = world.agents.params[slot].radius;
  Vec2 push{0.0F, 0.0F};
  for (int rank = 0; rank < kMaxNeighbours; ++rank) {
    const Slot other = world.neighbour(slot, rank);
    if (other == slot) break;
    const Vec2 away = offset_between(world.agents.body[other].position, position);
    const float between = length(away) - radius - world.agents.params[other].radius;
    push = push + unit(away) * greater(1.0F - between / gap, 0.0F);
  }
  return unit(push) * greater(length(push) - kBearable, 0.0F);
}

/// Null unless the agent has arrived at one.
VRIMMEL_HD Gathering* gathering_of(const World& world, Slot slot) {
  const Goal& goal = world.goals[world.agents.params[slot].goal];
  const bool is_there = world.agents.nav[slot].status != Status::walking && goal.is_point() &&
                        goal.destination != kNoGathering;
  return is_there ? &world.gatherings[goal.destination] : nullptr;
}

VRIMMEL_HD Vec2 offset_from_goal(const World& world, Slot slot) {
  return offset_between(world.goals[world.agents.params[slot].goal].point,
                        world.agents.body[slot].position);
}

/// Sums up where people stand. Of a large gathering, a changing sample will do.
struct SampleGatherings : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    constexpr uint32_t kSampleSize = 256;
    Gathering* gathering = gathering_of(world, slot);
    if (gathering == nullptr ||
        (world.person_at(slot) + world.counters().step) % (gathering->arrived / kSampleSize + 1) !=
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

/// Follows FollowRoute. Those who stand step away from whoever presses, and move up toward the
/// empty side. Those who come walk round to that side.
struct MakeRoom : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    constexpr float kKeenness = 2.0F;   // m/s, for a push of 1 or a drift of 1 m.
    constexpr float kMostDrift = 0.5F;  // m
    constexpr float kPull = 0.2F;       // Toward the goal, on those who stand far out.
    const Gathering* gathering = gathering_of(world, slot);
    if (gathering == nullptr) {
      const Vec2 round = way_round_gathering(world, slot);
      if (!(round == Vec2{0.0F, 0.0F})) world.preferred_headings[slot].heading = round;
      return;
    }
    if (world.agents.nav[slot].status != Status::arrived_near) return;
    const AgentParams params = world.agents.params[slot];
    const Vec2 offset = offset_from_goal(world, slot);
    const float gap = gap_at_gathering(params.radius);
    Vec2 desired = push_of_neighbours(world, slot, 0.83F * gap);
    if (!gathering->is_full(params.radius) && has_room_toward(world, slot, unit(gathering->drift)))
      desired = desired + limited(gathering->drift, kMostDrift);
    if (!gathering->is_full(params.radius) && length(offset) > gathering->extent_of_crowd + gap &&
        has_room_toward(world, slot, unit(-offset)))
      desired = desired - unit(offset) * kPull;
    // Whoever stands in the aisle, or has been pushed out of the door, moves on to where there is
    // room.
    const Goal& goal = world.goals[params.goal];
    const Point position = world.agents.body[slot].position;
    const auto may_stand_at = [&](Vec2 shift) {
      if (!gathering->is_full(params.radius)) return gathering->holds(offset + shift);
      return gathering->is_room_full(params.radius) ||
             is_in_room_of(world, goal, shifted(position, shift));
    };
    if (!may_stand_at({0.0F, 0.0F})) {
      const Vec2 along = gathering->aisle *
                         (dot(offset - gathering->doorway, gathering->aisle) > 0.0F ? 1.0F : -1.0F);
      const Vec2 inward = left_of(gathering->aisle);
      desired =
          along == Vec2{0.0F, 0.0F} || !is_in_room_of(world, goal, position)
              ? unit(-offset)
              : unit(along + inward * (length(offset) > gathering->extent_of_crowd ? 1.0F : 0.15F));
    } else if (desired == Vec2{0.0F, 0.0F} ||
               !may_stand_at(unit(desired) * (2.0F * params.radius))) {
      return;
    }
    world.preferred_headings[slot].heading = unit(desired);
    world.preferred_speeds[slot].wanted = lesser(kKeenness * length(desired), 0.75F * params.speed);
  }

 private:
  /// Without this, those behind would press a gathering against its far wall.
  VRIMMEL_HD static bool has_room_toward(const World& world, Slot slot, Vec2 way) {
    const float close = 0.67F * gap_at_gathering(world.agents.params[slot].radius);
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (other == slot) break;
      const Vec2 offset =
          offset_between(world.agents.body[slot].position, world.agents.body[other].position);
      const float distance = length(offset);
      const float touching = world.agents.params[slot].radius + world.agents.params[other].radius;
      if (distance < touching + close && dot(offset, way) > 0.7F * distance) return false;
    }
    return true;
  }
};

/// No part of the step. It follows ClearGatherings whenever agents or goals have been loaded.
struct CountGatherings : EachAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (Gathering* gathering = gathering_of(world, slot)) atomic_add(gathering->arrived, 1);
  }
};

struct ClearGatherings : EachGathering {
  VRIMMEL_HD static void run(const World& world, uint32_t index) {
    world.gatherings[index].arrived = 0;
  }
};

}  // namespace vrimmel
