#pragma once

#include "passes/avoid.hpp"

namespace vrimmel {

/// Hard non-overlap: each of two solid bodies may close at most half of the gap between them in a
/// step. Zero velocity always satisfies that, so unlike avoidance it cannot be infeasible.
struct KeepApart : EachMovingAgent {
  template <class Batch>
  VRIMMEL_HD static void run(const World& world, const Batch& batch) {
    using F = typename Batch::Float;
    const AgentLanes<Batch> self(world, batch);
    if (!any(self.avoidance.is_solid > 0.0F)) return;
    const Pair<F> chosen = load_bodies<Batch>(world.proposals, self.slot).velocity;
    StepConstraints<F> all;
    load_wall_planes(world, batch, all);
    all.count = all.hard_count;
    all.speed_limit = length(chosen) + 0.01F;
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const auto other = batch.neighbours(world, rank);
      const auto present = !(other == self.slot);
      if (!any(present)) break;
      const Pair<F> offset = world.settings.atlas.offset(
          self.body.position, load_bodies<Batch>(world.agents.body, other).position);
      // Rounding to ticks lets sliding bodies creep together, so they aim for a margin, and part
      // again once half of it is gone.
      constexpr float kMargin = 0.001F;  // m
      const F gap =
          length(offset) - self.preferred.radius - load_radii<Batch>(world, other) - kMargin;
      const F closable =
          select(gap < -0.5F * kMargin, F(-2 * kMetresPerTick), greater(gap, F(0.0F)));
      const F least = closable * (-0.5F / world.settings.time_step);
      all.planes[all.count++] = only_where<F>(present, {-unit(offset), least});
    }
    const Choice<F> choice = nearest_allowed_velocity(all, chosen);
    const Pair<F> kept = select(choice.feasible, choice.velocity, Pair<F>{F(0.0F), F(0.0F)});
    propose(world, batch, self.body.position, select(self.avoidance.is_solid > 0.0F, kept, chosen));
  }
};

}  // namespace vrimmel
