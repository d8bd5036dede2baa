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
        world.is_serial ? world.cell_starts[key]++ : atomic_add(world.cell_starts[key], 1);
    world.cell_ranks[slot] = {key, rank};
    if (rank + 1 == world.grid.crowded)
      world.crowded_keys[atomic_add(world.crowded_count(), 1)] = key;
  }
};

struct CountSubcells {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.crowded_count() == 0 ? 0 : world.counters().slots;
  }
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.agents.nav[slot].status == Status::left) return;
    CellRank& place = world.cell_ranks[slot];
    const Cell cell(world, place.key);
    if (!cell.is_split()) return;
    uint32_t& count = cell.starts(world)[cell.subcell_of(world.agents.body[slot].position)];
    // Subcells' starts follow those of the cells, so the gather takes either kind of key.
    place = {static_cast<uint32_t>(&count - world.cell_starts.data()), atomic_add(count, 1)};
  }
};

struct ScanSubcells {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.crowded_count(); }
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    const Cell cell(world, world.crowded_keys[item]);
    const View<uint32_t> starts = cell.starts(world);
    uint32_t next = cell.first();
    for (uint32_t i = 0; i < starts.size(); ++i) {
      const uint32_t count = starts[i];
      starts[i] = next;
      next += count;
    }
  }
};

struct GatherByCell : EachAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.agents.nav[slot].status == Status::left) return;
    const CellRank place = world.cell_ranks[slot];
    const Slot sorted = world.cell_starts[place.key] + place.rank;
    for_each_column([=](const char*, auto to, auto from) { to[sorted] = from[slot]; }, world.sorted,
                    world.agents);
  }
};

struct OpenStep : Once {
  VRIMMEL_HD static void run(const World& world, uint32_t /*item*/) {
    Counters& counters = world.counters();
    counters.slots = world.cell_starts[world.grid.size];
    counters.infeasible = 0;
    if (world.reopens) counters.finished = 0;
  }
};

}  // namespace vrimmel
