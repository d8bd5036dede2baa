// Everything that a pass can see. Within a pass no item reads what another item writes, so agents
// may be taken in any order, or all at once. Several passes refine the same array in turn, so the
// order of the passes matters.
#pragma once

#include "state/arrays.hpp"

namespace vrimmel {

struct Probe;

struct World : ArraysOf<View> {
  StepSettings settings;
  AgentViews agents;
  AgentViews sorted;  ///< The sort's output, which then changes places with `agents`.
  CellGrid grid;
  uint32_t first_entrant;  ///< Entrants in [first_entrant, end_entrant) may be waiting now.
  uint32_t end_entrant;
  bool is_serial;  ///< One thread runs every item, and can count without atomics.
  bool reopens;    ///< The step is taken even if the run has finished.
  View<Probe> probe;

  // These share the memory of arrays that are not in use at the same time.
  View<uint32_t> subcell_starts;
  View<CellRank> cell_ranks;
  View<Slot> infeasible;
  View<Slot> waiting_at_exits;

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
  /// The agent's index in the arrays that are indexed by id.
  VRIMMEL_HD uint32_t person_at(Slot slot) const {
    return static_cast<uint32_t>(agents.params[slot].id) - 1;
  }
  /// The agent's own speed, or that of its velocity override if that is higher.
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

/// Has no items once the run has finished. For passes that move agents, and their costly inputs.
struct EachMovingAgent {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.counters().finished != 0 ? 0 : world.counters().slots;
  }
};

struct Once {
  VRIMMEL_HD static uint32_t count(const World& /*world*/) { return 1; }
};

}  // namespace vrimmel
