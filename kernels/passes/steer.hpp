// Combines an agent's steering behaviours, applies its locomotion limits, and writes the result as
// its preferred velocity. Then it chooses the steering state for the next step.
#pragma once

#include "steering/combining.hpp"
#include "steering/locomotion.hpp"

namespace vrimmel {

struct Steer : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace steering;
    const AgentPose bearing = world.poses[slot];
    const State& state = world.program.states[bearing.state];
    if (bearing.state == kNoState || state.only_flocks) return;
    const AgentParams params = world.agents.params[slot];
    const SteeringGroup& group = world.program.groups[bearing.group];
    const Locomotion& body = group.locomotion;
    SteeringState& steering_state =
        world.program.steering_states[static_cast<uint32_t>(params.id) - 1];
    const float step = world.settings.time_step;

    SteeringContext at{world,
                       group,
                       slot,
                       params.id,
                       world.place_of(slot),
                       bearing.heading,
                       params.radius,
                       world.preferred_speeds[slot].free,
                       {},
                       {},
                       0.0F,
                       true,
                       nullptr,
                       {},
                       {},
                       false};
    const Vec2 last_desired = steering_state.desired;
    const auto acceleration = [&](float elapsed, Vec2 drift, Vec2 velocity) {
      at.elapsed = elapsed;
      at.drift = drift;
      at.velocity = velocity;
      const SteeringOutput desired = combine(at, state);
      const Vec2 wanted = limited(desired.velocity(), params.speed) * (1.0F - state.keep) +
                          last_desired * state.keep;
      if (at.is_first_stage) steering_state.desired = wanted;
      at.is_first_stage = false;
      return acceleration_toward(wanted, desired.total_weight(), velocity, body, step);
    };
    Stride stride =
        integrate(body.integrator, world.agents.body[slot].velocity + steering_state.velocity_lead,
                  step, acceleration);
    if (body.integrator == Integrator::direct)
      stride = {steering_state.desired, steering_state.desired};

    const HeadingAndSpeed<float> going = turned(bearing.heading, stride.mean, body);
    const bool is_held_back = going.speed < length(stride.mean);
    steering_state.velocity_lead = is_held_back ? Vec2{0.0F, 0.0F} : stride.end - stride.mean;
    set_going(world, slot, going);
    switch_state(at, state, steering_state);
  }

 private:
  VRIMMEL_HD static void switch_state(const steering::SteeringContext& at,
                                      const steering::State& state,
                                      steering::SteeringState& steering_state) {
    using namespace steering;
    const World& world = at.world;
    ++steering_state.steps_in_state;
    for (uint32_t i = state.switches.first; i < state.switches.end; ++i) {
      const Switch& change = world.program.switches[i];
      if (steering_state.steps_in_state < change.after_steps ||
          world.counters().step + 1 < change.from_step ||
          (change.needs_arrival && !at.has_arrived)) {
        continue;
      }
      if (change.company.kind != Target::Kind::none) {
        const Sight sight{change.within, at.group.sight.cosine};
        const Slot nearest =
            nearest_perceived(world, at.slot, at.heading, sight, change.company.ids);
        if ((nearest != kAbsent) != change.needs_company) continue;
      }
      steering_state.state = change.to;
      steering_state.steps_in_state = 0;
      return;
    }
  }
};

}  // namespace vrimmel
