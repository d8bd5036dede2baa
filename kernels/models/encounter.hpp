// The data that an avoidance model reads about an agent and each of its neighbours.
#pragma once

#include "avoidance/agent_plane.hpp"
#include "avoidance/linear_program.hpp"
#include "core/random.hpp"
#include "neighbours/batch.hpp"

namespace vrimmel {

template <class F>
using StepConstraints = Constraints<F, kMaxWallPlanes, kMaxNeighbours>;

/// The base for a model's NeighbourResponse whose constraints are half-planes.
struct ByLinearProgram {
  template <class F>
  VRIMMEL_HD static Choice<F> choose(const StepConstraints<F>& all, Pair<F> preferred) {
    return nearest_allowed_velocity(all, preferred);
  }
};

/// The direction in which a model walks the next leg of a route.
template <class F>
struct WalkingDirection {
  Pair<F> heading;
  F clearance_left;  ///< The distance to a wall on that side.
  F clearance_right;
  F least_speed;
  F merging;  ///< As in PreferredSpeed::room_of().
};

template <class Batch>
struct AgentLanes {
  using F = typename Batch::Float;

  typename Batch::Int slot;
  BodyLanes<Batch> body;
  PreferredHeadingLanes<F> preferred;
  PreferredSpeedLanes<F> pace;
  AvoidanceParamsLanes<F> avoidance;

  VRIMMEL_HD AgentLanes(const World& world, const Batch& batch)
      : slot(batch.slots()),
        body(own_bodies(batch, world.agents.body)),
        preferred(as_headings(batch.own_words(world.preferred_headings))),
        pace(own_preferred_speeds(world, batch)),
        avoidance(load_avoidance_params<Batch>(world, slot)) {}
};

/// Two agents on one spot have no direction between them. Each id has a tiny random shift, and the
/// difference gives a direction that both agree on and that spreads a whole pile outward.
template <class Batch, class I>
VRIMMEL_HD Pair<typename Batch::Float> offset_to_neighbour(const World& world, I self, I other,
                                                           Pair<I> from, Pair<I> to) {
  const auto offset = world.settings.atlas.offset(from, to);
  const auto same_spot = from == to && !(self == other);
  if (!any(same_spot)) return offset;
  const auto shift_along = [&](uint64_t axis) {
    const auto shift = [&](Slot slot) {
      const uint32_t id = world.lasting_id(world.agents.params[slot].id);
      return unit_float(random_bits(0, Purpose::parting, axis, id)) * kMetresPerTick;
    };
    return Batch::each(other, shift) - Batch::each(self, shift);
  };
  return select(same_spot, decltype(offset){shift_along(0), shift_along(1)}, offset);
}

}  // namespace vrimmel
