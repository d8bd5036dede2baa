// A counting sort of the agents by cell: count, scan, gather. The order within a cell is whatever
// the atomics make it.
#pragma once

#include "step/world.hpp"

namespace vrimmel {

struct CountCells : EachAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.agents.progress[slot].status == Status::left) return;
    const uint32_t key = world.grid.key_of(world.agents.body[slot].position);
    world.cell_ranks[slot] = {key, atomic_add(world.cell_starts[key], 1)};
  }
};

struct GatherByCell : EachAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const Agent agent = agent_at(world.agents, slot);
    if (agent.progress.status == Status::left) return;
    const CellRank cell = world.cell_ranks[slot];
    put_agent(world.sorted, world.cell_starts[cell.key] + cell.rank, agent);
  }
};

struct OpenStep : Once {
  VRIMMEL_HD static void run(const World& world, uint32_t /*item*/) {
    Counters& counters = world.counters();
    counters.slots = world.cell_starts[world.grid.size];
    counters.infeasible = 0;
  }
};

}  // namespace vrimmel
