// Advances each agent through the stages of its journey, and serves the queues.
#pragma once

#include "journeys/choice.hpp"
#include "journeys/queue.hpp"

namespace vrimmel {

VRIMMEL_HD journeys::WaitState wait_state_of(const World& world, Slot slot,
                                             const journeys::Trip& trip) {
  using namespace journeys;
  if (trip.pause_steps > 0) return {WaitMode::paused, 0};
  if (trip.phase == Phase::settled) return {WaitMode::settled, 0};
  if (trip.option != kNoOption && world.itineraries.stages[trip.stage].kind == StageKind::queue) {
    return {trip.phase == Phase::approaching ? WaitMode::joining : WaitMode::in_line,
            world.itineraries.options[trip.option].service_point};
  }
  return {world.is_barred(slot) ? WaitMode::barred : WaitMode::free, 0};
}

/// Recomputes the wait states without advancing any trip, for Backend::probe().
struct RecallWaitState : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    world.wait_states[slot] = wait_state_of(world, slot, world.trip_of(slot));
  }
};

/// Writes only the agent's own trip, goal and wait state.
struct AdvanceTrip : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace journeys;
    Trip& trip = world.trip_of(slot);
    if (trip.pause_steps > 0) {
      --trip.pause_steps;
      world.wait_states[slot] = {WaitMode::paused, 0};
      return;
    }
    for (;; ++trip.stage, trip.phase = Phase::beginning) {
      const Stage& stage = world.itineraries.stages[trip.stage];
      if (trip.phase == Phase::beginning) begin(world, slot, stage, trip);
      if (!is_done(world, slot, stage, trip)) {
        world.wait_states[slot] = wait_state_of(world, slot, trip);
        return;
      }
    }
  }

 private:
  using Stage = journeys::Stage;
  using Trip = journeys::Trip;
  using Phase = journeys::Phase;
  using StageKind = journeys::StageKind;

  VRIMMEL_HD static void head_for(const World& world, Slot slot, uint32_t goal) {
    if (world.agents.params[slot].goal == goal) return;
    world.agents.params[slot].goal = goal;
    NavState& nav = world.agents.nav[slot];
    nav.corner = 0;
    // An unplanned path is a straight line, which is good enough within a waiting area.
    nav.wants_route = world.goals[goal].has_path && !world.goals[goal].is_stop ? 1 : 0;
  }

  VRIMMEL_HD static void begin(const World& world, Slot slot, const Stage& stage, Trip& trip) {
    trip = {trip.stage, Phase::approaching, 0, 0, journeys::kNoOption, 0, 0, 0};
    head_for(world, slot, stage.goal);
    if (stage.chooses) choose_afresh(world, slot, stage, trip);
  }

  VRIMMEL_HD static void choose_afresh(const World& world, Slot slot, const Stage& stage,
                                       Trip& trip) {
    take_option(world, slot, stage, trip, quickest_option(world, slot, stage).option);
  }

  VRIMMEL_HD static bool is_done(const World& world, Slot slot, const Stage& stage, Trip& trip) {
    if (trip.phase == Phase::in_line && world.access_of(slot) == Access::never)
      trip.phase = Phase::approaching;  // A door has cut the queue off permanently.
    if (trip.phase == Phase::approaching && stage.chooses && trip.option != journeys::kNoOption &&
        world.access_of(slot) != Access::open) {
      choose_afresh(world, slot, stage, trip);
    }
    if (stage.kind == StageKind::finish) return false;
    if (trip.phase == Phase::approaching && world.access_of(slot) == Access::never) return true;
    if (stage.kind == StageKind::wait) return has_waited(world, slot, stage, trip);
    if (stage.kind == StageKind::queue) return has_been_served(world, slot, stage, trip);
    return is_within(world, slot, stride_of(world, slot));
  }

  /// The length of one step, as an arrival tolerance, so that no agent skips over a thin area.
  VRIMMEL_HD static float stride_of(const World& world, Slot slot) {
    return length(world.agents.body[slot].velocity) * world.settings.time_step + kMetresPerTick;
  }

  /// Whether the route to the agent's goal area is at most `metres` long.
  VRIMMEL_HD static bool is_within(const World& world, Slot slot, float metres) {
    const Goal& goal = world.goals[world.agents.params[slot].goal];
    return world.access_of(slot) == Access::open &&
           world.distance_to(goal, world.anchor_of(slot)) <= metres;
  }

  VRIMMEL_HD static bool has_waited(const World& world, Slot slot, const Stage& stage, Trip& trip) {
    const uint32_t now = world.counters().step;
    const uint32_t duration = world.itineraries.durations[stage.first_duration];
    if (trip.phase == Phase::approaching) {
      // The agent skips a wait that has already ended.
      if (stage.until_step > 0 && now >= stage.until_step + duration) return true;
      if (!is_within(world, slot, stride_of(world, slot))) return false;
      trip.phase = Phase::spreading;
      trip.due_step = (now > stage.until_step ? now : stage.until_step) + duration;
      head_for(world, slot, stage.spot);
    }
    if (trip.phase == Phase::spreading) {
      constexpr float kCreeping = 0.2F;  // m/s
      constexpr float kNearEnough = 0.3F;
      const Body body = world.agents.body[slot];
      if (dot(body.velocity, body.velocity) < kCreeping * kCreeping) ++trip.steps_creeping;
      if (trip.steps_creeping > 10 * world.settings.patience_steps ||
          distance_between(body.position, world.goals[stage.spot].point) < kNearEnough) {
        trip.phase = Phase::settled;
        world.itineraries.waits[trip.stage].begin = now + 1;
        head_for(world, slot, stage.goal);
      }
    }
    if (now < trip.due_step) return false;
    world.itineraries.waits[trip.stage].end = now + 1;
    return true;
  }

  VRIMMEL_HD static bool has_been_served(const World& world, Slot slot, const Stage& stage,
                                         Trip& trip) {
    using namespace journeys;
    if (trip.option == kNoOption) return false;
    const ServicePoint& service_point = service_point_of(world, trip);
    const AgentParams params = world.agents.params[slot];
    if (trip.phase == Phase::approaching) {
      if (!is_within(world, slot, params.radius + kQueueReach)) return false;
      trip.phase = Phase::in_line;
      trip.point = service_point.first_point + service_point.point_count - 2;
    }
    ServicePointState& state =
        world.itineraries
            .service_point_states[world.itineraries.options[trip.option].service_point];
    const uint32_t now = world.counters().step;
    const auto id = static_cast<uint32_t>(params.id);
    if (trip.phase == Phase::in_line && state.serving == id && state.departures == 0) {
      trip.phase = Phase::served;  // Since the last step.
      trip.due_step =
          now - 1 +
          world.itineraries.durations[stage.first_duration + trip.option - stage.first_option];
    }
    const PlaceInLine place = move_up(world, slot, service_point, trip);
    if (trip.phase == Phase::approaching) return false;

    // The next agent is served while it steps up, so a full queue takes only its service times.
    const float reach = params.radius + kQueueReach;
    if (trip.phase == Phase::in_line && place.to_head < 2.0F * service_point.spacing + reach) {
      atomic_max(state.bid, bid_of(place.to_head, id));
    }
    // A served agent that others keep from the head times out, so it cannot block the queue.
    const bool is_at_head = place.to_head < service_point.spacing + reach ||
                            now >= trip.due_step + 2 * world.settings.patience_steps;
    if (trip.phase != Phase::served || now < trip.due_step || !is_at_head) return false;
    state.departures = 1;
    return true;
  }

  /// Advances an agent along the queue's line. One that was pushed out of it rejoins at the end.
  VRIMMEL_HD static journeys::PlaceInLine move_up(const World& world, Slot slot,
                                                  const journeys::ServicePoint& service_point,
                                                  Trip& trip) {
    using namespace journeys;
    const Place standing = world.place_of(slot);
    const View<QueuePoint> points = world.itineraries.queue_points;
    const float reach = world.agents.params[slot].radius + kQueueReach;
    PlaceInLine place = place_in_line(world, trip, standing.point);
    if (trip.point > service_point.first_point && place.to_point < reach &&
        in_sight(world.plan, standing, points[trip.point - 1].at)) {
      --trip.point;
      place = place_in_line(world, trip, standing.point);
    }
    if (trip.phase == Phase::in_line && place.aside > reach &&
        !in_sight(world.plan, standing, shifted(standing.point, place.heading * place.aside))) {
      trip.phase = Phase::approaching;
    }
    return place;
  }
};

struct EachServicePoint {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.counters().finished != 0 ? 0 : world.itineraries.service_points.size();
  }
};

struct CallNext : EachServicePoint {
  VRIMMEL_HD static void run(const World& world, uint32_t service_point) {
    if (world.itineraries.service_points[service_point].point_count == 0) return;
    journeys::ServicePointState& state = world.itineraries.service_point_states[service_point];
    if (state.serving == 0 || state.departures != 0) state.serving = journeys::bidder_of(state.bid);
    state.bid = 0;
    state.departures = 0;
  }
};

}  // namespace vrimmel
