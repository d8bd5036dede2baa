// All that a pass can see. Each pass reads what earlier ones wrote and writes only its own output,
// so its agents may be taken in any order, or all at once.
#pragma once

#include "avoidance/half_plane.hpp"
#include "measuring/buffers.hpp"
#include "mesh/walls.hpp"
#include "routing/gathering.hpp"
#include "routing/goal_map.hpp"
#include "state/agent.hpp"
#include "state/cell_grid.hpp"
#include "state/exits.hpp"
#include "state/itinerary.hpp"
#include "state/steering_program.hpp"

namespace vrimmel {

inline constexpr int kMaxNeighbours = 10;
inline constexpr int kMaxWallPlanes = 6;

enum class WalkingModel : uint8_t { pedestrian, orca, rvo, hrvo, vo, none };

struct StepSettings {
  WalkingModel model;
  float time_step;
  float neighbour_distance;
  float time_horizon;  ///< Of `orca` and the cones, as are the next two.
  float wall_time_horizon;
  float top_speed;
  float least_radius;
  float greatest_radius;
  float longest_proposal;  ///< The farthest that a chosen velocity takes anybody in one step.
  float longest_move;      ///< The farthest that anybody can get in one step.
  /// Overlap is recorded from this step on, because given starts may overlap.
  uint32_t first_overlap_step;
  uint32_t patience_steps;  ///< How long somebody tries to reach a goal that others stand on.
  uint32_t with_goal;       ///< How many people have a goal, entered or not.
  uint32_t progress_steps;  ///< From one look at everybody's progress to the next.
  bool keeps_arrivals;      ///< Somebody has a goal, or the run has been changed.
  bool ends_on_arrival;     ///< Everybody has a goal.
  bool lists_neighbours;
  float greatest_entry_gap;
  steering::Needs steering;
  journeys::Needs journeys;
  measuring::Needs measuring;
};

/// Lives where the step runs, so that no pass waits for the host to learn a count.
struct Counters {
  uint64_t hash_of_departed;
  uint32_t step;
  uint32_t finished;  ///< Everybody has arrived; further steps change nothing.
  uint32_t slots;     ///< In use, by those who have just left too.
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
};

struct alignas(16) Surroundings {
  float clearance;  ///< No wall is nearer.
  uint32_t wall_planes;
  NearWalls near;  ///< Saves later passes a look-up.
};

/// What only an agent's own steering needs to know of its route.
struct alignas(16) PreferredSpeed {
  float wanted;          ///< The speed for now, were nobody in the way.
  float free;            ///< As in AgentParams, or what a steering agent likes in its state.
  float clearance_left;  ///< How far a wall is on that hand.
  float clearance_right;
};

/// What an agent means to do, as its neighbours see it.
struct alignas(16) PreferredHeading {
  Vec2 heading;
  float remaining;  ///< Whoever has less has right of way.
  float radius;
};

/// By id: a preferred velocity that the host has set.
struct VelocityOverride {
  Vec2 velocity;
  uint32_t is_set;
};

/// Where the chosen velocity would take an agent, before overlaps are corrected.
struct alignas(16) Proposal {
  Point position;
  Vec2 velocity;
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

struct Probe;

struct World {
  StepSettings settings;
  View<Counters> counter_cell;

  MeshView plan;
  WallGridView wall_grid;
  MeshView route_meshes;
  GoalMapView maps;
  View<Goal> goals;
  View<const Corner> paths;

  journeys::ExitsOf<View> exits;
  /// Each list is its length, and then open exits. The first list has all of them.
  View<const uint32_t> exit_lists;
  View<Slot> waiting_at_exits;
  View<Gathering> gatherings;
  PolygonsOf<View> rooms;
  View<journeys::Arrival> arrivals;
  View<journeys::ClosestApproach> closest;

  View<const Entrant> entrants;
  View<const uint32_t> entrant_lists;
  View<EntryPlace> entry_places;
  View<uint64_t> entry_claims;  ///< A hash table of cells, whose size is a power of two.
  View<uint32_t> entry_step;    ///< When each entered; 0 while they wait.
  uint32_t first_entrant;       ///< The entrants that may be waiting now.
  uint32_t end_entrant;

  AgentViews agents;
  AgentViews sorted;  ///< The sort's output, which then changes places with `agents`.
  CellGrid grid;
  /// For each cell, then the end of the last, the number of crowded cells, and the next view.
  View<uint32_t> cell_starts;
  View<uint32_t> subcell_starts;
  View<CellRank> cell_ranks;
  View<uint32_t> crowded_keys;

  View<Slot> neighbours;  ///< Nearest first; a list is filled up with the agent's own slot.
  View<Surroundings> surroundings;
  View<HalfPlane<float>> wall_planes;
  View<PreferredHeading> preferred_headings;
  View<PreferredSpeed> preferred_speeds;
  View<Proposal> proposals;
  View<Slot> infeasible;
  View<Point> targets;
  View<VelocityOverride> velocity_overrides;  ///< Empty until one is set.

  steering::ProgramOf<View> program;
  View<Slot> slots_by_id;
  View<steering::AgentPose> poses;
  View<steering::AvoidanceParams> avoidance_params;
  View<steering::Flock> flocks;

  journeys::ItinerariesOf<View> itineraries;
  View<journeys::WaitState> wait_states;
  WallGridView door_grid;
  View<DoorState> doors;

  measuring::MeasurementBuffers measurements;
  View<measuring::Stripe> stripes;

  View<RouteRequest> route_requests;
  View<const RouteUpdate> route_updates;
  View<Probe> probe;
  View<FrameEntry> frame;
  bool is_serial;  ///< One thread runs every item, and can count without atomics.

  VRIMMEL_HD Counters& counters() const { return counter_cell[0]; }
  VRIMMEL_HD uint32_t& crowded_count() const { return cell_starts[grid.size + 1]; }
  VRIMMEL_HD Slot& neighbour(Slot slot, int rank) const {
    return neighbours[list_index(slot, rank, kMaxNeighbours)];
  }
  VRIMMEL_HD MeshView route_mesh(const Goal& goal) const { return route_meshes.from(goal.mesh); }
  VRIMMEL_HD uint32_t access_class_of(Slot slot) const {
    return wall_grid.access_classes > 1 ? goals[agents.params[slot].goal].access_class : 0;
  }
  VRIMMEL_HD Place place_of(Slot slot) const {
    return {agents.body[slot].position, agents.nav[slot].triangle};
  }
  VRIMMEL_HD Place anchor_of(Slot slot) const {
    return {agents.anchor[slot], agents.nav[slot].route_triangle};
  }
  VRIMMEL_HD Access access_of(Slot slot) const {
    if (!settings.journeys.timetables) return Access::open;
    const Goal& goal = goals[agents.params[slot].goal];
    if (!goal.is_routed()) return Access::open;
    return maps.regions[goal.map + agents.nav[slot].route_triangle].access();
  }
  /// Into the arrays that are kept by id.
  VRIMMEL_HD uint32_t person_at(Slot slot) const {
    return static_cast<uint32_t>(agents.params[slot].id) - 1;
  }
  /// Their own, or that of a velocity which the host has set if that is higher.
  VRIMMEL_HD float top_speed_of(Slot slot) const {
    const float own = agents.params[slot].speed;
    return velocity_overrides.size() == 0
               ? own
               : greater(own, length(velocity_overrides[person_at(slot)].velocity));
  }
  VRIMMEL_HD journeys::Trip& trip_of(Slot slot) const { return itineraries.trips[person_at(slot)]; }
};

// A pass has `count(world)` items and a `run(world, item)` for each. It may have a
// `prefetch_inputs(world, soon, later)`, in which a CPU prefetches for two items that are yet to
// come.

struct EachAgent {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.counters().slots; }
};

/// For the passes that would change a finished run, and the costly ones that feed them.
struct EachMovingAgent {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.counters().finished != 0 ? 0 : world.counters().slots;
  }
};

struct Once {
  VRIMMEL_HD static uint32_t count(const World& /*world*/) { return 1; }
};

}  // namespace vrimmel
