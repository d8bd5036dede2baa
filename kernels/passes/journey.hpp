// Advances each agent through the stages of its journey, and serves the queues.
#pragma once

#include "journeys/choice.hpp"
#include "journeys/queue.hpp"
#include "journeys/waiting_area.hpp"

namespace vrimmel {

VRIMMEL_HD journeys::WaitState settled_in(const World& world, uint32_t area) {
  using journeys::WaitMode;
  const bool closes_up = world.itineraries.waiting_areas[area].point_count > 0;
  return {closes_up ? WaitMode::closing_up : WaitMode::settled, 0, area};
}

VRIMMEL_HD journeys::WaitState wait_state_of(const World& world, Slot slot,
                                             const journeys::Trip& trip) {
  using namespace journeys;
  if (trip.pause_steps > 0) return {WaitMode::paused, 0, 0};
  const Stage& stage = world.itineraries.stages[trip.stage];
  if (stage.kind == StageKind::wait) {
    const uint32_t area = stage.waiting_area;
    if (trip.phase == Phase::settled) return settled_in(world, area);
    const bool is_inside = trip.phase == Phase::spreading;
    if (is_inside && world.itineraries.waiting_areas[area].point_count > 0)
      return {WaitMode::closing_up, 0, area};
    if (!is_inside && trip.phase != Phase::admitted && !world.is_barred(slot) &&
        world.itineraries.waiting_area_states[area].is_full != 0)
      return {WaitMode::kept_out, 0, area};
  }
  if (trip.option != kNoOption && stage.kind == StageKind::queue) {
    return {trip.phase == Phase::approaching ? WaitMode::joining : WaitMode::in_line,
            static_cast<uint16_t>(stage.first_option),
            world.itineraries.options[trip.option].service_point};
  }
  return {world.is_barred(slot) ? WaitMode::barred : WaitMode::free, 0, 0};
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
      world.wait_states[slot] = {WaitMode::paused, 0, 0};
      return;
    }
    if (world.is_asleep(slot)) {
      // It has settled in a waiting area, and its time is not up.
      count_occupants(world, world.itineraries.stages[trip.stage].waiting_area, 1);
      world.wait_states[slot] = wait_state_of(world, slot, trip);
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

  VRIMMEL_HD static void prefetch_inputs(const World& world, Slot soon, Slot later) {
    prefetch_read(&world.trip_of(later));
    prefetch_read(world.itineraries.stages.data() + world.trip_of(soon).stage);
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
    // An agent that is in a waiting area already is not sent out of it.
    if (stage.kind == StageKind::wait && is_within(world, slot, kMetresPerTick))
      trip.phase = Phase::admitted;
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
    return distance_left(world, slot) <= metres;
  }

  VRIMMEL_HD static float distance_left(const World& world, Slot slot) {
    if (world.access_of(slot) != Access::open) return RouteEstimate::kUnreachable;
    return world.distance_to(world.goals[world.agents.params[slot].goal], world.anchor_of(slot));
  }

  VRIMMEL_HD static bool has_waited(const World& world, Slot slot, const Stage& stage, Trip& trip) {
    const uint32_t now = world.counters().step;
    const uint32_t duration = world.itineraries.durations[stage.first_duration];
    if (trip.phase != Phase::spreading && trip.phase != Phase::settled) {
      // The agent skips a wait that has already ended.
      if (stage.until_step > 0 && now >= stage.until_step + duration) return true;
      if (world.access_of(slot) == Access::never) return true;
      const float distance = distance_left(world, slot);
      if (trip.phase != Phase::admitted)
        journeys::seek_admission(world, slot, stage, distance, trip);
      if (trip.phase != Phase::admitted) return false;
      if (distance <= stride_of(world, slot)) {
        trip.phase = Phase::spreading;
        trip.due_step = (now > stage.until_step ? now : stage.until_step) + duration;
        head_for(world, slot, stage.spot);
      }
    }
    if (trip.phase == Phase::spreading && has_found_spot(world, slot, stage, trip)) {
      trip.phase = Phase::settled;
      world.itineraries.waits[trip.stage].begin = now + 1;
      head_for(world, slot, stage.goal);
    }
    // The time that an agent spends outside the area, if it is pushed out, does not count. That
    // has a limit, or agents who cannot get back would hold their places for ever.
    constexpr uint32_t kLongestOutside = 3;  // Durations.
    if (trip.phase != Phase::admitted && stage.until_step == 0 &&
        trip.changes / kLongestOutside < duration && is_pushed_out(world, slot, stage)) {
      ++trip.due_step;
      ++trip.changes;
    }
    if (trip.phase == Phase::admitted || now < trip.due_step) {
      journeys::count_occupants(world, stage.waiting_area, 1);
      return false;
    }
    world.itineraries.waits[trip.stage].end = now + 1;
    return true;
  }

  VRIMMEL_HD static bool is_pushed_out(const World& world, Slot slot, const Stage& stage) {
    constexpr float kOnTheEdge = 0.08F;  // m
    const Goal& area = world.goals[stage.goal];
    const Place anchor = world.anchor_of(slot);
    return !world.is_in_goal(area, anchor.triangle) &&
           world.access_at(area, anchor.triangle) == Access::open &&
           world.distance_to(area, anchor) > kOnTheEdge;
  }

  /// An agent that the crowd keeps from its spot settles where it is.
  VRIMMEL_HD static bool has_found_spot(const World& world, Slot slot, const Stage& stage,
                                        Trip& trip) {
    constexpr float kCreeping = 0.2F;  // m/s
    const Body body = world.agents.body[slot];
    const bool creeps = dot(body.velocity, body.velocity) < kCreeping * kCreeping;
    if (creeps) ++trip.steps_creeping;
    const bool closes_up = world.itineraries.waiting_areas[stage.waiting_area].point_count > 0;
    const bool shares_spot = world.settings.journeys.parties &&
                             world.itineraries.parties[world.person_at(slot)].size > 0;
    const float near_enough = closes_up || shares_spot || creeps ? 1.0F : 0.3F;  // m
    return trip.steps_creeping > (closes_up ? 1 : 4) * world.settings.patience_steps ||
           distance_between(body.position, world.goals[stage.spot].point) < near_enough;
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
      world.itineraries.services[trip.stage] = {
          now + 1, 0, world.itineraries.options[trip.option].service_point};
      if (world.measurements.progress.size() > 0) world.measurements.progress[id - 1].is_called = 1;
    }
    const PlaceInLine place = move_up(world, slot, service_point, trip);
    if (trip.phase == Phase::approaching) return false;

    // The next agent is served while it steps up, so a full queue takes only its service times.
    const float reach = params.radius + kQueueReach;
    if (trip.phase == Phase::in_line && place.to_head < 2.0F * service_point.spacing + reach &&
        !place.is_out_of_line(params.radius)) {
      atomic_max(state.bid, bid_of(place.to_head, id));
    }
    // A served agent that others keep from the head times out, so it cannot block the queue.
    const bool is_at_head = place.to_head < service_point.spacing + reach ||
                            now >= trip.due_step + 2 * world.settings.patience_steps;
    if (trip.phase != Phase::served || now < trip.due_step || !is_at_head) return false;
    state.departures = 1;
    world.itineraries.services[trip.stage].end = now + 1;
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

/// Follows AdvanceTrip. If there are more applicants than places, one is admitted in each step.
struct AdmitToWaitingAreas {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.counters().finished != 0 ? 0 : world.itineraries.waiting_areas.size();
  }
  VRIMMEL_HD static void run(const World& world, uint32_t index) {
    using journeys::WaitingAreaState;
    WaitingAreaState& area = world.itineraries.waiting_area_states[index];
    const uint32_t capacity = world.itineraries.waiting_areas[index].capacity;
    uint32_t admitted = area.occupants < capacity ? journeys::bidder_of(area.bid) : 0;
    if (area.occupants + area.applicants <= capacity) admitted = WaitingAreaState::kEverybody;
    area = {0, 0, 0, admitted, area.occupants + area.applicants >= capacity ? 1U : 0U};
  }
};

}  // namespace vrimmel
