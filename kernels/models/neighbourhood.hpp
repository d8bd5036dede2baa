// An agent's neighbours, loaded a few at a time, nearest first. A rank is an index in that order.
#pragma once

#include "models/encounter.hpp"

namespace vrimmel {

/// A model runs each short stage for all of these neighbours before the next stage. One neighbour's
/// roots and divisions form a dependency chain, and a CPU overlaps only nearby instructions. A GPU
/// hides the latency among its threads, and takes one rank at a time.
template <class Batch>
struct Neighbourhood {
  using F = typename Batch::Float;
  using I = typename Batch::Int;
  static constexpr int kCapacity = Batch::kRanksAtOnce;

  int first_rank;
  int ranks;
  std::array<Encounter<F>, kCapacity> pairs;

  /// At least one lane must have a neighbour of rank `first`.
  VRIMMEL_HD Neighbourhood(const World& world, const Batch& batch, const AgentLanes<Batch>& self,
                           int first)
      : first_rank(first) {
    static_assert(kMaxNeighbours % kCapacity == 0);
    int count = kCapacity;
    if constexpr (kCapacity > 1) {
      while (!any(is_present(world, batch, count - 1))) --count;
    }
    ranks = count;
    for (int i = 0; i < count; ++i) {
      const BodyLanes<Batch> body =
          as_bodies<Batch>(batch.neighbour_words(world, world.agents.body, first + i));
      pairs[i].offset = world.settings.atlas.offset(self.body.position, body.position);
      pairs[i].own_velocity = self.body.velocity;
      pairs[i].other_velocity = body.velocity;
    }
    const StepSettings& settings = world.settings;
    if (settings.least_radius == settings.greatest_radius &&
        !settings.steering.has_avoidance_params) {
      const F diameter = self.preferred.radius + settings.least_radius;
      for (int i = 0; i < count; ++i) {
        pairs[i].joint_radius = diameter;
        pairs[i].share = 0.5F;
      }
    } else {
      for (int i = 0; i < count; ++i) {
        const I other = slot(world, batch, i);
        pairs[i].joint_radius = self.preferred.radius + load_radii<Batch>(world, other);
        pairs[i].share = load_shares<Batch>(world, self.avoidance.priority, other);
      }
    }
    // A neighbour at exactly the agent's position sorts first, so only that rank needs the test.
    if (any(pairs[0].offset == Pair<F>{F(0.0F), F(0.0F)} && is_present(world, batch, 0)))
        [[unlikely]] {
      for (int i = 0; i < size(); ++i) {
        const I other = slot(world, batch, i);
        pairs[i].offset =
            offset_to_neighbour<Batch>(world, self.slot, other, self.body.position,
                                       load_bodies<Batch>(world.agents.body, other).position);
      }
    }
  }

  VRIMMEL_HD int size() const { return kCapacity == 1 ? 1 : ranks; }
  VRIMMEL_HD I slot(const World& world, const Batch& batch, int i) const {
    return batch.neighbours(world, first_rank + i);
  }
  /// A list that is not full is filled up with the agent's own slot.
  VRIMMEL_HD MaskOf<F> is_present(const World& world, const Batch& batch, int i) const {
    return !(slot(world, batch, i) == batch.slots());
  }
};

}  // namespace vrimmel
