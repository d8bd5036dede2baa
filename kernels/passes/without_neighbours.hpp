// If no agent avoids, repels or queues, nothing reads the neighbour lists. They are then emptied
// once, and a cheaper sweep records the greatest overlap.
#pragma once

#include "passes/avoid.hpp"

namespace vrimmel {

struct EmptyNeighbourLists {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.neighbours.size() / kMaxNeighbours;
  }
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    for (int rank = 0; rank < kMaxNeighbours; ++rank) world.neighbour(slot, rank) = slot;
  }
};

struct MeasureOverlaps : EachMovingAgent {
  template <class Batch>
  VRIMMEL_HD static void run(const World& world, const Batch& batch) {
    using F = typename Batch::Float;
    using I = typename Batch::Int;
    const I slots = batch.slots();
    const Pair<I> position = load_bodies<Batch>(world.agents.body, slots).position;
    const F radius = as_float(Batch::words(world.agents.params, slots)[1]) * kTicksPerMetre;
    // The larger of a pair finds the other within twice its own radius.
    F deepest = 0.0F;
    batch.for_slots_within(world, position, 4.0F * radius * radius, [&](Slot slot, F limit) {
      const Point theirs = world.agents.body[slot].position;
      const F squared = separation_squared(position, Pair<I>{theirs.x, theirs.y});
      const auto is_near = squared < limit && !(slots == static_cast<int32_t>(slot));
      if (!any(is_near)) return;
      const F depth =
          radius + world.agents.params[slot].radius * kTicksPerMetre - square_root(squared);
      deepest = select(is_near, greater(depth, deepest), deepest);
    });
    Counters& counters = world.counters();
    if (any(deepest > 0.0F) && counters.step >= world.settings.first_overlap_step) {
      atomic_max(counters.greatest_overlap, Batch::greatest(rounded(deepest)));
    }
  }
};

}  // namespace vrimmel
