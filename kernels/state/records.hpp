// The records in which passes hand their results to later passes and to the host.
#pragma once

#include "mesh/obstacles.hpp"
#include "state/agent.hpp"
#include "state/route_choice.hpp"

namespace vrimmel {

inline constexpr int kMaxNeighbours = 10;
inline constexpr int kMaxWallPlanes = 6;

/// These live in the executor's memory, so that no pass waits for the host to learn a count.
struct Counters {
  uint64_t hash_of_departed;
  uint32_t step;
  uint32_t
      finished;    ///< Every agent has arrived. Later steps do nothing unless they reopen the run.
  uint32_t slots;  ///< Slots in use, including those of agents that have just left.
  uint32_t arrived;
  uint32_t departed;
  uint32_t infeasible;        ///< Linear programs without a solution in the last step.
  uint32_t greatest_overlap;  ///< In ticks.
  uint32_t route_requests;
  uint32_t first_waiting;        ///< Every entrant before this one has entered.
  uint32_t frames;               ///< Frames measured so far.
  uint32_t last_progress;        ///< The last step at which any agent advanced, waited or arrived.
  uint32_t longest_entry_delay;  ///< In steps.
  uint32_t logged_crossings;     ///< Line crossings that the host has yet to fetch.
  uint32_t waiting_at_exits;     ///< Agents that bid for a turn at an exit in this step.
  uint32_t logged_passings;      ///< Like `logged_crossings`.
  uint32_t padding;

  VRIMMEL_FIELDS(hash_of_departed, step, finished, slots, arrived, departed, infeasible,
                 greatest_overlap, route_requests, first_waiting, frames, last_progress,
                 longest_entry_delay, logged_crossings, waiting_at_exits, logged_passings, padding)
};

/// See passes/sleep.hpp.
struct Sleep {
  static constexpr uint32_t kAwake = 0;
  static constexpr uint32_t kAsleep = 1;
  static constexpr uint32_t kWoken = 2;  ///< It would be asleep, but has a neighbour who is awake.
};

struct alignas(16) Surroundings {
  float clearance;  ///< No wall is nearer.
  uint32_t wall_planes;
  NearWalls near;  ///< Saves later passes a look-up.

  VRIMMEL_FIELDS(clearance, wall_planes, near)
};

/// The part of an agent's routing result that neighbours do not read.
struct alignas(16) PreferredSpeed {
  float wanted;  ///< The preferred speed in this step, ignoring other agents.
  float free;    ///< AgentParams::speed, or the cruise speed of the steering state.
  float least;   ///< The crowd ahead slows the agent no further than this.
  int32_t room;  ///< From room_of().

  VRIMMEL_FIELDS(wanted, free, least, room)

  /// Packs the distances to the walls at the sides, and the degree from 0 to 1 to which the paths
  /// around the agent merge and do not cross.
  template <class F>
  VRIMMEL_HD static auto room_of(F left, F right, F merging) {
    const F most = static_cast<float>(kMostMillimetres);
    return truncated(lesser(1000.0F * left, most)) |
           truncated(lesser(1000.0F * right, most)) << kRightShift |
           rounded(merging * kMostMerging) << kMergingShift;
  }
  VRIMMEL_HD void merge_fully() { room |= room_of(0.0F, 0.0F, 1.0F); }
  template <class I>
  VRIMMEL_HD static auto left_in(I packed) {
    return 0.001F * to_float(packed & kMostMillimetres);
  }
  template <class I>
  VRIMMEL_HD static auto right_in(I packed) {
    return left_in(packed >> kRightShift);
  }
  template <class I>
  VRIMMEL_HD static auto merging_in(I packed) {
    return (1.0F / kMostMerging) * to_float(packed >> kMergingShift);
  }
  VRIMMEL_HD float passage_width() const { return left_in(room) + right_in(room); }

 private:
  static constexpr int kRightShift = 13;
  static constexpr int kMergingShift = 2 * kRightShift;
  static constexpr int32_t kMostMillimetres = (1 << kRightShift) - 1;
  static constexpr float kMostMerging = 31.0F;
};

/// The `remaining` distance of an agent without a route, which yields to all agents with one.
inline constexpr float kNoRightOfWay = 1e9F;

/// Added to the `remaining` distance of those who wait for a lift or for a place in an area. They
/// then yield to those who walk, and stay in order among themselves.
inline constexpr float kBeyondRoutes = 1000.0F;  // m

/// The part of an agent's routing result that neighbours read.
struct alignas(16) PreferredHeading {
  Vec2 heading;     ///< A unit vector, or a shorter one if the agent stands or only drifts.
  float remaining;  ///< Distance to the goal. The agent with less has right of way.
  float radius;

  VRIMMEL_FIELDS(heading, remaining, radius)
};

/// What a velocity from the host means to an agent.
enum class Control : uint32_t {  // NOLINT(performance-enum-size): a record must have no padding.
  none,
  preferred,
  exact,
  exact_and_invisible,
};

/// By id: a velocity that the host has set.
struct VelocityOverride {
  Vec2 velocity;
  Control is_set;

  VRIMMEL_FIELDS(velocity, is_set)
};

/// Where the chosen velocity would take an agent, before overlaps are corrected.
struct alignas(16) Proposal {
  Point position;
  Vec2 velocity;

  VRIMMEL_FIELDS(position, velocity)
};

struct alignas(8) CellRank {
  uint32_t key;
  uint32_t rank;
};

/// What the passes of the spatial sort tell one another.
struct SortState {
  uint32_t unsorted;    ///< The slots in use before the sort.
  uint32_t is_crowded;  ///< Some cell is split into subcells.
  uint32_t next_tile;   ///< Of a GPU's scan.
};

/// An agent that spawns during the run.
struct Entrant {
  Agent agent;
  uint32_t step;  ///< The earliest step at which it may spawn.
  /// A range of World::entrant_lists: earlier entrants that must spawn first.
  uint32_t first_ahead;
  uint32_t ahead_count;
  float gap;  ///< The gap that it needs from other agents.
  /// Another range: the entrants of the same source, whose start positions it may use.
  uint32_t first_peer = 0;
  uint32_t peer_count = 0;
};

/// Where an entrant would spawn in this step. The triangle is kNone while it must wait.
struct alignas(16) EntryPlace {
  Place place;
  uint32_t spot;  ///< The entrant at or beside whose start position that is.
};

struct RouteRequest {
  Slot slot;
  Agent agent;
};

/// The host answers with the same record.
struct DetourRequest {
  Agent agent;
  Detour detour;
};

/// What the host learns of an agent that it looks up by id.
struct FoundAgent {
  Agent agent;  ///< The host gives the id. The status is `left` if the agent is not in the run.
  Aim aim;
  uint32_t idle_since;  ///< The step at which it arrived, or lost its goal.
};

/// The agent is removed if its status is `left`, and otherwise takes this goal and anchor.
struct AgentEdit {
  Agent agent;
  uint32_t plain_stage;  ///< The stage of a trip that only leads to a goal.
  bool was_idle;
  bool is_idle;
};

struct OverrideEdit {
  uint32_t person;
  VelocityOverride value;
};

/// The arrays through which a batch exchanges states and velocities with a program.
struct Exchange {
  View<double> states;       ///< By id: x, y and the velocity.
  View<const Vec2> actions;  ///< One velocity for each of `ids`.
  View<const uint32_t> ids;
  View<uint32_t> top_action;  ///< The bits of the greatest squared speed among the actions.
  Pair<double> origin;        ///< In ticks.
};

struct RouteUpdate {
  Slot slot;
  Place anchor;
  uint32_t first_corner;
  uint32_t corner_count;
};

/// Per-agent lists are stored in blocks of 32 agents, item by item, so that the same item of
/// adjacent agents is adjacent: one coalesced read for a warp, one vector load for the CPU.
inline constexpr uint32_t kListBlock = 32;

VRIMMEL_HD size_t list_index(Slot slot, int item, int items) {
  return (size_t{slot / kListBlock} * items + item) * kListBlock + slot % kListBlock;
}

}  // namespace vrimmel
