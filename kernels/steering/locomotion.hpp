// Limits the desired velocity to what an agent's acceleration and turn rate allow in one step.
#pragma once

#include "state/world.hpp"

namespace vrimmel::steering {

struct Stride {
  Vec2 mean;  ///< The mean velocity over the step, which is a straight move.
  Vec2 end;
};

/// `acceleration(elapsed, drift, velocity)` is called once for each stage, from one place so that
/// a kernel holds one copy of it. Euler's method is the semi-implicit one; the other is the
/// classical one of order four.
template <class Acceleration>
VRIMMEL_HD Stride integrate(Integrator method, Vec2 velocity, float step,
                            Acceleration acceleration) {
  const int stages = method == Integrator::runge_kutta ? 4 : 1;
  Stride sum{{0.0F, 0.0F}, {0.0F, 0.0F}};
  Vec2 moving = velocity;
  Vec2 gaining{0.0F, 0.0F};
  for (int stage = 0; stage < stages; ++stage) {
    const float elapsed = stage == 0 ? 0.0F : (stage == 3 ? step : 0.5F * step);
    const Vec2 drift = moving * elapsed;
    moving = velocity + gaining * elapsed;
    gaining = acceleration(elapsed, drift, moving);
    const float weight = stage == 0 || stage == 3 ? 1.0F / 6 : 1.0F / 3;
    sum = {sum.mean + moving * weight, sum.end + gaining * weight};
  }
  if (stages == 1) return {velocity + gaining * step, velocity + gaining * step};
  return {sum.mean, velocity + sum.end * step};
}

template <class F>
VRIMMEL_HD Pair<F> acceleration_toward(Pair<F> wanted, F total_weight, Pair<F> velocity,
                                       const Locomotion& body, float step) {
  // No faster than gets there in one step, or it would overshoot.
  const F rate = lesser(total_weight / body.reaction_time, F(1.0F / step));
  return limited((wanted - velocity) * rate, F(body.top_acceleration));
}

template <class F>
struct HeadingAndSpeed {
  Pair<F> heading;
  F speed;
};

/// Turns from `heading` toward `velocity` as far as one step allows. The speed is the velocity's
/// projection onto the new heading.
template <class F>
VRIMMEL_HD HeadingAndSpeed<F> turned(Pair<F> heading, Pair<F> velocity, const Locomotion& body) {
  const F speed = length(velocity);
  const Pair<F> way = select(speed > 0.0F, velocity * (1.0F / greater(speed, F(kTiny))), heading);
  const auto too_sharp = dot(heading, way) < body.sharpest_turn.x;
  if (!any(too_sharp)) return {way, speed};
  const F sine =
      select(cross(heading, way) >= 0.0F, F(body.sharpest_turn.y), F(-body.sharpest_turn.y));
  const Pair<F> reached = unit(out_of_frame(heading, Pair<F>{F(body.sharpest_turn.x), sine}));
  return {select(too_sharp, reached, way),
          select(too_sharp, greater(dot(reached, velocity), F(0.0F)), speed)};
}

/// Writes the result as the agent's preferred heading and speed, which avoidance reads.
VRIMMEL_HD void set_going(const World& world, Slot slot, HeadingAndSpeed<float> going) {
  world.program.steering_states[static_cast<uint32_t>(world.agents.params[slot].id) - 1].heading =
      going.heading;
  world.preferred_headings[slot].heading = going.speed > 0.0F ? going.heading : Vec2{0.0F, 0.0F};
  world.preferred_speeds[slot].wanted = going.speed;
}

}  // namespace vrimmel::steering
