// Journeys as flat arrays. Branches, waits and service times are drawn before the run, so each
// person has a plain list of stages. All goals on one list share a route mesh: moving on to the
// next changes one number, and needs nothing from the host.
#pragma once

#include "mesh/polygons.hpp"

namespace vrimmel::journeys {

inline constexpr uint32_t kNoOption = ~0U;

enum class StageKind : uint8_t { waypoint, wait, queue, finish };

struct Stage {
  StageKind kind;
  bool chooses;   ///< Agents pick an option by estimated time rather than by distance.
  uint32_t goal;  ///< Leads to the nearest of its areas.
  uint32_t spot;  ///< The goal within a waiting area.
  uint32_t until_step;
  uint32_t first_duration;  ///< One for a wait, and one for each option of a queue.
  uint32_t first_option;
  uint32_t option_count;
  uint32_t waiting_area = 0;
};

struct WaitingAreaLayout {
  uint32_t capacity;
  /// The line that agents gather toward, in ItinerariesOf::toward_points. It may have no points.
  uint32_t first_point;
  uint32_t point_count;
  float square_metres;
  float personal_space;  ///< Those who wait drift apart until their bodies have this gap.
};

/// The first three are counted anew in each step.
struct WaitingAreaState {
  static constexpr uint32_t kEverybody = ~0U;

  uint64_t bid;
  uint32_t occupants;
  uint32_t applicants;
  uint32_t admitted;  ///< The id of the applicant who may go in, 0 for none, or kEverybody.
  uint32_t is_full;

  VRIMMEL_FIELDS(bid, occupants, applicants, admitted, is_full)
};

/// By id. The members of a party have consecutive ids. An agent that is alone has the size 0.
struct Party {
  uint32_t first;  ///< The index by id of the first member.
  uint32_t size;
  uint32_t first_stage;  ///< The agent's own. All members have the same stages from there on.

  VRIMMEL_FIELDS(first, size, first_stage)
};

/// By slot: how a member must walk to stay with its party.
struct alignas(16) PartyCourse {
  Vec2 heading;
  float speed;
  uint32_t option;  ///< The leader's, or kNoOption.
};

/// By id: the place of an agent that has not started, and how far any agent has turned sideways.
struct alignas(16) Stance {
  Point place;
  uint32_t has_place;
  float squeeze;  ///< The share of its radius that the agent has given up toward other agents.

  VRIMMEL_FIELDS(place, has_place, squeeze)
};

/// One of the queues or exits that a stage offers.
struct Option {
  uint32_t goal;
  uint32_t service_point;
};

/// An exit or a queue: a place with limited throughput.
struct ServicePoint {
  uint32_t first_point;  ///< A queue's head. An exit has no points.
  uint32_t point_count;
  float length;
  float spacing;
};

struct QueuePoint {
  Point at;
  float to_head;
};

struct ServicePointState {
  uint64_t bid;
  uint32_t serving;     ///< The id of the agent being served, or 0.
  uint32_t departures;  ///< Since the last load count (passes/exit_load.hpp).
  uint32_t delayed;     ///< Agents heading here that were slowed at the last load count.
  uint32_t last_departure_step;
  uint32_t has_seen_departure;
  float headway;  ///< Seconds from one person to the next, as far as it is known.

  VRIMMEL_FIELDS(bid, serving, departures, delayed, last_departure_step, has_seen_departure,
                 headway)
};

enum class Phase : uint32_t {  // NOLINT(performance-enum-size): a Trip must have no padding.
  beginning,
  approaching,
  spreading,  ///< In a waiting area, on the way to a spot.
  settled,
  in_line,
  served,
  applying,  ///< At the edge of a waiting area, for a place in it.
  admitted,  ///< To a waiting area, and about to enter it.
};

/// An agent's progress on its journey. It is indexed by id, so the spatial sort does not move it.
struct alignas(16) Trip {
  uint32_t stage;
  Phase phase;
  uint32_t pause_steps;  ///< Remaining steps of pre-movement time.
  uint32_t due_step;     ///< When a wait or a service ends, a choice may be changed again, or the
                         ///< agent applied for a place.
  uint32_t option;
  uint32_t point;  ///< In a queue, the next one toward the head.
  uint32_t steps_creeping;
  /// How often the agent has switched option in this stage, or by how many steps its wait has
  /// grown.
  uint32_t changes;

  VRIMMEL_FIELDS(stage, phase, pause_steps, due_step, option, point, steps_creeping, changes)
};

/// The trip of an agent that only heads for its goal.
VRIMMEL_HD Trip plain_trip(uint32_t stage) {
  return {stage, Phase::approaching, 0, 0, kNoOption, 0, 0, 0};
}

/// For each stage, the steps at which the agent settled in a waiting area and set out again. Each
/// is 0 until then.
struct alignas(8) Wait {
  uint32_t begin;
  uint32_t end;

  VRIMMEL_FIELDS(begin, end)
};

/// For each stage at a queue, the steps at which the agent's service began and ended. Each is 0
/// until then.
struct Service {
  uint32_t begin;
  uint32_t end;
  uint32_t service_point;

  VRIMMEL_FIELDS(begin, end, service_point)
};

/// From `barred` on, agents keep a polite distance from those ahead who wait for the same thing.
enum class WaitMode : uint8_t {
  free,
  paused,
  settled,
  barred,
  joining,
  in_line,
  kept_out,    ///< Of a waiting area that is full.
  closing_up,  ///< Toward the line of a waiting area.
};

/// How an agent's trip affects its walking in this step. Indexed by slot.
struct alignas(8) WaitState {
  WaitMode mode;
  uint16_t choice;  ///< Tells apart the sets of queues that agents choose from.
  uint32_t place;   ///< The queue's service point, or the waiting area.
};

/// The agents heading for a service point are counted in this many bins of distance.
inline constexpr uint32_t kDistanceBins = 128;

template <template <class> class Array>
struct ItinerariesOf {
  Array<Stage> stages;
  Array<Option> options;
  Array<uint32_t> durations;  ///< In steps.
  Array<ServicePoint> service_points;
  Array<QueuePoint> queue_points;
  Array<ServicePointState> service_point_states;
  Array<uint32_t> nearer_than;  ///< Cumulative agent counts, by service point and distance bin.
  Array<WaitingAreaLayout> waiting_areas;
  Array<Point> toward_points;
  Array<WaitingAreaState> waiting_area_states;
  Array<Trip> trips;
  Array<Party> parties;
  Array<Stance> stances;
  Array<Wait> waits;
  Array<Service> services;
  Array<float> zone_factors;
  PolygonsOf<Array> zones;
};

/// The journey features that a scene uses. Unused ones launch and allocate nothing.
struct Needs {
  bool trips;
  bool timetables;  ///< Goals may be cut off, which their cost tables then say.
  bool queues;
  bool capped_doors;
  bool one_way_doors;
  bool priority_doors;
  bool parties;
  bool held_places;          ///< Agents in their pre-movement time keep their places.
  bool standing;             ///< Agents stand for a set time, before they start or in an area.
  uint32_t exit_load_steps;  ///< Steps between load counts; 0 if no agent chooses by time.
};

/// Packs a bid so that atomic_max picks the least distance, then the least id. No bid equals 0.
VRIMMEL_HD uint64_t bid_of(float distance, uint32_t id) {
  const auto ticks = static_cast<uint32_t>(rounded(greater(distance, 0.0F) * kTicksPerMetre));
  return ~(uint64_t{ticks} << 32U | id);
}

/// The id in a bid, or 0 if there is no bid.
VRIMMEL_HD uint32_t bidder_of(uint64_t bid) {
  return bid == 0 ? 0 : ~static_cast<uint32_t>(bid);
}

}  // namespace vrimmel::journeys
