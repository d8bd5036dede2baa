// A counting sort of the agents by cell: count, scan, gather. Crowded cells are counted and scanned
// once more, by subcell. The order within either is whatever the atomics make it.
#pragma once

#include "neighbours/subcells.hpp"

namespace vrimmel {

struct CountCells : EachAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.agents.nav[slot].status == Status::left) return;
    const uint32_t key = world.grid.key_of(world.agents.body[slot].position);
    const uint32_t rank =
        world.is_serial ? world.cell_counts[key]++ : atomic_add(world.cell_counts[key], 1);
    world.cell_ranks[slot] = {key, rank};
    if (rank + 1 == world.grid.crowded) relaxed_store(world.sort_state[0].is_crowded, 1);
  }
};

/// Ends the scan of the cells, which has found this many agents.
VRIMMEL_HD void open_step(const World& world, uint32_t agents) {
  Counters& counters = world.counters();
  world.cell_starts[world.grid.size] = agents;
  world.sort_state[0].unsorted = counters.slots;
  counters.slots = agents;
  counters.infeasible = 0;
  if (world.reopens) counters.finished = 0;
}

/// The run may be reopened before the next step, so the passes that go ahead must not skip it.
struct CopyCountersAhead : Once {
  VRIMMEL_HD static void run(const World& world, uint32_t /*item*/) {
    world.counters_ahead[0] = world.counters();
    world.counters_ahead[0].finished = 0;
  }
};

/// Opens a step whose sort has run ahead.
struct TakeUpSort : Once {
  VRIMMEL_HD static void run(const World& world, uint32_t /*item*/) {
    open_step(world, world.counters_ahead[0].slots);
  }
};

VRIMMEL_HD Slot sorted_slot(const World& world, Slot unsorted) {
  const CellRank place = world.cell_ranks[unsorted];
  return world.cell_starts[place.key] + place.rank;
}

/// Repeats the sort's copy for the agents that the host has given new routes while it ran ahead.
struct SortRouteUpdates {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.route_updates.size(); }
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    const Slot slot = world.route_updates[item].slot;
    put_agent(world.agents, sorted_slot(world, slot), agent_at(world.unsorted, slot));
  }
};

struct SortSubcells {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.sort_state[0].is_crowded == 0 ? 0 : world.sort_state[0].unsorted;
  }
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.unsorted.nav[slot].status == Status::left) return;
    CellRank& place = world.cell_ranks[slot];
    const Cell cell(world, place.key);
    if (!cell.is_split()) return;
    const View<uint32_t> starts = cell.starts(world);
    uint32_t& count = starts[cell.subcell_of(world.unsorted.body[slot].position)];
    // Subcells' starts follow those of the cells, so the gather takes either kind of key.
    place = {static_cast<uint32_t>(&count - world.cell_starts.data()), atomic_add(count, 1)};
    // The last of a cell's agents scans its subcells. Until then, the final entry counts them.
    if (!is_last_done(starts[cell.subcells()], cell.end() - cell.first())) return;
    uint32_t next = cell.first();
    for (uint32_t i = 0; i < starts.size(); ++i) {
      const uint32_t agents = relaxed_load(starts[i]);
      starts[i] = next;
      next += agents;
    }
  }
};

struct GatherByCell {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.sort_state[0].unsorted; }
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (slot == 0) world.sort_state[0].is_crowded = 0;
    prefetch_targets(world, slot);
    const Agent agent = agent_at(world.unsorted, slot);
    if (agent.nav.status == Status::left) return;
    const Slot sorted = sorted_slot(world, slot);
    if (world.search_limits.size() > 0)
      world.search_limits[sorted] = world.next_search_limits[slot];
    put_agent(world.agents, sorted, agent);
  }

 private:
  /// Agents land near their last slots, but too irregularly for the hardware prefetcher.
  VRIMMEL_HD static void prefetch_targets(const World& world, Slot slot) {
    const size_t ahead = size_t{slot} + 1024;
    prefetch_read(world.agents.body.data() + ahead);
    prefetch_read(world.agents.params.data() + ahead);
    prefetch_read(world.agents.nav.data() + ahead);
    prefetch_read(world.agents.anchor.data() + ahead);
  }
};

}  // namespace vrimmel
