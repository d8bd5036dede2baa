// How people walk while they wait, queue or cross a zone: changes to what their route asks for.
#pragma once

#include "journeys/queue.hpp"
#include "passes/route.hpp"

namespace vrimmel {

/// Follows FollowRoute, and rewrites an agent's own intent and pace.
struct TakeStance : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace journeys;
    const Posture posture = world.postures[slot];
    Intent& intent = world.intents[slot];
    Pace& pace = world.paces[slot];
    if (posture.stance == Stance::paused) {
      intent = {{0.0F, 0.0F}, kNoRightOfWay, intent.radius};
    } else if (posture.stance == Stance::settled) {
      constexpr float kStroll = 0.4F;  // m/s
      const Vec2 wish = intent.remaining > 0.0F ? intent.heading : way_to_more_room(world, slot);
      intent = {unit(wish), kNoRightOfWay, intent.radius};
      pace.wanted = lesser(pace.wanted, kStroll * lesser(length(wish), 1.0F));
    } else if (posture.stance == Stance::joining) {
      intent.remaining += world.itineraries.stations[posture.station].length;
    } else if (posture.stance == Stance::in_line) {
      constexpr float kBraking = 0.4F;  // s
      const PlaceInLine place =
          place_in_line(world, world.trip_of(slot), world.agents.body[slot].position);
      intent = {place.heading, place.to_head, intent.radius};
      pace.wanted = lesser(pace.free, greater(place.to_head, 0.0F) / kBraking);
    }
  }

 private:
  /// Away from those who stand close, within the waiting area. So a crowd evens out and leaves
  /// room at the entrance.
  VRIMMEL_HD static Vec2 way_to_more_room(const World& world, Slot slot) {
    constexpr float kPersonalSpace = 0.6F;  // m, between two bodies.
    constexpr float kBearable = 0.3F;
    const Point position = world.agents.body[slot].position;
    const Traits traits = world.agents.traits[slot];
    Vec2 push{0.0F, 0.0F};
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (other == slot) break;
      const Vec2 away = offset_between(world.agents.body[other].position, position);
      const float gap = length(away) - traits.radius - world.agents.traits[other].radius;
      push = push + unit(away) * greater(1.0F - gap / kPersonalSpace, 0.0F);
    }
    const float strength = length(push) - kBearable;
    if (strength <= 0.0F) return {0.0F, 0.0F};
    const Goal& goal = world.goals[traits.goal];
    const Place anchor = world.anchor_of(slot);
    const WalkEnd end =
        walk(world.route_mesh(goal), anchor, shifted(anchor.point, unit(push) * traits.radius));
    const bool stays_in = end.reached() && world.maps.regions[goal.map + end.triangle].in_exit != 0;
    return unit(push) * (stays_in ? strength : 0.0F);
  }
};

/// Follows steering. It reads the neighbours' intents, and writes an agent's own pace.
struct SetPace : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace journeys;
    Pace& pace = world.paces[slot];
    if (const float factor = zone_factor(world, world.agents.body[slot].position); factor != 1.0F) {
      pace.wanted *= factor;
      pace.free *= factor;
      if (world.settings.steering.manners) world.manners[slot].speed_limit *= factor;
    }
    if (!world.settings.journeys.trips) return;
    const Posture posture = world.postures[slot];
    if (posture.stance == Stance::paused) pace.wanted = 0.0F;
    if (posture.stance >= Stance::barred) {
      constexpr float kTimeGap = 0.4F;  // s
      pace.wanted = lesser(pace.wanted, greater(room_ahead(world, slot, posture), 0.0F) / kTimeGap);
    }
  }

 private:
  VRIMMEL_HD static float zone_factor(const World& world, Point position) {
    for (auto zone = static_cast<uint32_t>(world.itineraries.zone_factors.size()); zone-- > 0;) {
      if (contains(world.itineraries.zones, zone, position))
        return world.itineraries.zone_factors[zone];
    }
    return 1.0F;
  }

  /// To the nearest who waits for the same thing and is farther on. That is a strict order, so no
  /// two wait for each other.
  VRIMMEL_HD static float room_ahead(const World& world, Slot slot, journeys::Posture posture) {
    using namespace journeys;
    constexpr float kPoliteGap = 0.3F;  // m, between two bodies.
    const Intent own = world.intents[slot];
    const bool is_barred = posture.stance == Stance::barred;
    float room = 1e9F;
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (other == slot) break;
      const Posture their_posture = world.postures[other];
      if (their_posture.stance < Stance::barred || their_posture.station != posture.station ||
          (their_posture.stance == Stance::barred) != is_barred) {
        continue;
      }
      const Intent theirs = world.intents[other];
      const float lead = own.remaining - theirs.remaining;
      if (lead < 0.0F ||
          (lead == 0.0F && world.agents.traits[slot].id < world.agents.traits[other].id)) {
        continue;
      }
      if (posture.stance == Stance::in_line) {
        room = lesser(room, lead - world.itineraries.stations[posture.station].spacing);
        continue;
      }
      const Vec2 offset =
          offset_between(world.agents.body[slot].position, world.agents.body[other].position);
      if (dot(own.heading, offset) > 0.5F * length(offset))
        room = lesser(room, length(offset) - own.radius - theirs.radius - kPoliteGap);
    }
    return room;
  }
};

}  // namespace vrimmel
