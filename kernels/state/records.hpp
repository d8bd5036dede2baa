// The records in which passes hand their results to later passes and to the host.
#pragma once

#include "mesh/walls.hpp"
#include "state/agent.hpp"

namespace vrimmel {

inline constexpr int kMaxNeighbours = 10;
inline constexpr int kMaxWallPlanes = 6;

/// Lives where the step runs, so that no pass waits for the host to learn a count.
struct Counters {
  uint64_t hash_of_departed;
  uint32_t step;
  uint32_t
      finished;    ///< Every agent has arrived. Later steps do nothing unless they reopen the run.
  uint32_t slots;  ///< In use, by those who have just left too.
  uint32_t arrived;
  uint32_t departed;
  uint32_t infeasible;        ///< Linear programs without a solution in the last step.
  uint32_t greatest_overlap;  ///< In ticks.
  uint32_t route_requests;
  uint32_t first_waiting;  ///< Every entrant before this one has entered.
  uint32_t frames;         ///< That have been measured.
  uint32_t last_progress;  ///< The step at which somebody last gained ground, waited or arrived.
  uint32_t longest_entry_delay;  ///< In steps.
  uint32_t logged_crossings;     ///< That the host has yet to fetch.
  uint32_t waiting_at_exits;     ///< For their turn, in this step.

  VRIMMEL_FIELDS(hash_of_departed, step, finished, slots, arrived, departed, infeasible,
                 greatest_overlap, route_requests, first_waiting, frames, last_progress,
                 longest_entry_delay, logged_crossings, waiting_at_exits)
};

struct alignas(16) Surroundings {
  float clearance;  ///< No wall is nearer.
  uint32_t wall_planes;
  NearWalls near;  ///< Saves later passes a look-up.

  VRIMMEL_FIELDS(clearance, wall_planes, near)
};

/// What only an agent's own steering needs to know of its route.
struct alignas(16) PreferredSpeed {
  float wanted;          ///< The speed for now, were nobody in the way.
  float free;            ///< As in AgentParams, or what a steering agent likes in its state.
  float clearance_left;  ///< How far a wall is on that hand.
  float clearance_right;

  VRIMMEL_FIELDS(wanted, free, clearance_left, clearance_right)
};

/// What an agent means to do, as its neighbours see it.
struct alignas(16) PreferredHeading {
  Vec2 heading;
  float remaining;  ///< Whoever has less has right of way.
  float radius;

  VRIMMEL_FIELDS(heading, remaining, radius)
};

/// By id: a preferred velocity that the host has set.
struct VelocityOverride {
  Vec2 velocity;
  uint32_t is_set;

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

/// Somebody who enters during the run.
struct Entrant {
  Agent agent;
  uint32_t step;  ///< The earliest.
  /// A stretch of World::entrant_lists: earlier entrants, who go first.
  uint32_t first_ahead;
  uint32_t ahead_count;
  float gap;  ///< That they need from everybody else.
  /// Another stretch: everybody of the same source, any of whose spots they may take.
  uint32_t first_peer = 0;
  uint32_t peer_count = 0;
};

/// By entrant, for one step: where they would enter. It has no triangle while they must wait.
struct alignas(16) EntryPlace {
  Place place;
  uint32_t spot;  ///< The entrant at or beside whose spot that is.
};

struct RouteRequest {
  Slot slot;
  Agent agent;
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
