// The SIMD form of Steer, for states with only separation, alignment and cohesion. Those have the
// most agents, and need no targets, behaviour memory or navmesh.
#pragma once

#include "passes/avoid.hpp"
#include "steering/behaviours.hpp"
#include "steering/locomotion.hpp"

namespace vrimmel {

struct SteerFlocks : EachMovingAgent {
  template <class Batch>
  VRIMMEL_HD static void run(const World& world, const Batch& batch) {
    using I = typename Batch::Int;
    const auto bearing = Batch::words(world.poses, batch.slots());
    // Parameters are per state, so this loops over the distinct states in the batch.
    for (int32_t state = Batch::greatest(bearing[2]); state != steering::kNoState;
         state = Batch::greatest(only(bearing[2] < I(state), bearing[2]))) {
      if (world.program.states[state].only_flocks) steer(world, batch, bearing, state);
    }
  }

 private:
  template <class Batch, class I>
  VRIMMEL_HD static void steer(const World& world, const Batch& batch,
                               const std::array<I, 4>& bearing, int32_t index) {
    using namespace steering;
    using F = typename Batch::Float;
    const I slots = batch.slots();
    const State& state = world.program.states[index];
    const Locomotion& body =
        world.program.groups[Batch::greatest(only(bearing[2] == I(index), bearing[3]))].locomotion;
    const Pair<F> heading{as_float(bearing[0]), as_float(bearing[1])};
    const F speed = own_preferred_speeds(world, batch).free;

    OutputOf<F> sum{{F(0.0F), F(0.0F)}, F(0.0F)};
    for (uint32_t i = state.rules.first; i < state.rules.end; ++i) {
      const Rule& rule = world.program.rules[i];
      const Pair<F> sensed{
          Batch::each(slots, [&](Slot slot) { return world.flocks[slot][rule.force].x; }),
          Batch::each(slots, [&](Slot slot) { return world.flocks[slot][rule.force].y; })};
      const OutputOf<F> own =
          rule.force == kSeparation  ? Separation::output_from(sensed, rule.values[0], speed)
          : rule.force == kAlignment ? Alignment::output_from(sensed, heading, speed)
                                     : Cohesion::output_from(sensed, rule.values[0], speed);
      sum = sum.with(own, rule.far_weight);
    }

    const Pair<F> wanted =
        limited(sum.velocity(), load_avoidance_params<Batch>(world, slots).speed_limit);
    const Pair<F> velocity = load_bodies<Batch>(world.agents.body, slots).velocity;
    const float step = world.settings.time_step;
    const HeadingAndSpeed<F> going = turned(
        heading,
        body.integrator == Integrator::direct
            ? wanted
            : velocity +
                  acceleration_toward(wanted, sum.total_weight(), velocity, body, step) * F(step),
        body);
    batch.store(
        [&](Slot slot, int32_t its_state, float x, float y, float its_speed) {
          if (its_state == index) set_going(world, slot, {{x, y}, its_speed});
        },
        bearing[2], going.heading.x, going.heading.y, going.speed);
  }
};

}  // namespace vrimmel
