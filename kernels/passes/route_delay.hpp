// The delay that an agent expects from the crowd on the first part of a route.
#pragma once

#include "passes/crowd_delays.hpp"

namespace vrimmel {

/// The first narrow passage on a route.
struct Bottleneck {
  static constexpr float kWidest = 3.2F;  // m, on the route mesh.

  Vec2 corner;         ///< Relative to the agent.
  float width = 0.0F;  ///< Zero if there is none.

  /// For a corner that lies `walked` metres along the route. `passage` is as in Corner.
  VRIMMEL_HD static Bottleneck at(Vec2 corner, float passage, float walked) {
    constexpr float kFarthest = 20.0F;  // m
    return {corner, magnitude(passage) < kWidest && walked < kFarthest ? magnitude(passage) : 0.0F};
  }

  /// The width to which the flow through it is proportional.
  VRIMMEL_HD float flow_width() const { return (width > 0.0F ? width : kWidest) + 0.2F; }

  VRIMMEL_HD bool is_passed_by(Vec2 from, Vec2 to) const {
    constexpr float kTolerance = 0.05F;  // m
    if (width == 0.0F) return false;
    const Vec2 along = to - from;
    const float share =
        clamped(dot(corner - from, along) / (dot(along, along) + kTiny), 0.0F, 1.0F);
    return length(from + along * share - corner) <= width + kTolerance;
  }
};

/// Takes the samples along a leg one at a time. The CPU has a form that fills a SIMD vector with
/// them, in host/cpu/delay_lanes.hpp.
struct SingleSample {
  using Float = float;

  VRIMMEL_HD static float places(float first, float /*gap*/) { return first; }
  VRIMMEL_HD static float added_in_order(float sum, float sample) { return sum + sample; }
  VRIMMEL_HD static float last_marked(bool /*marked*/, float value) { return value; }
};

/// Integrates the delay along a route, one straight leg after another. A delay counts less the
/// farther ahead it is, because the crowd there will have moved on.
template <class Samples>
class RouteDelay {
 public:
  static constexpr float kHorizon = 30.0F;  ///< In metres of progress toward the goal.

  VRIMMEL_HD RouteDelay(const World& world, const delays::Sampler& sampler, Point start,
                        float speed, uint16_t own_door)
      : world_(&world), sampler_(&sampler), start_(start), speed_(speed), own_door_(own_door) {}

  /// `gain` is the progress toward the goal per metre of the leg. Returns false at the horizon.
  VRIMMEL_HD bool add_leg(Vec2 to, float gain) {
    const float metres = length(to - at_);
    const Vec2 direction = (to - at_) * (1.0F / greater(metres, kTiny));
    if (world_->door_queues.size() > 0 && door_ == 0) look_for_door(direction, metres);
    while (to_sample_ < metres) {
      if (!add_samples(direction, metres, gain)) return false;
    }
    to_sample_ -= metres;
    progress_ += gain * metres;
    walked_ += metres;
    at_ = to;
    return true;
  }

  /// In metres of free walking. The last sample stands for as much of the route as is left.
  VRIMMEL_HD float metres(float crowd_factor) const {
    const float in_crowd =
        crowd_factor * (kSampleGap * sum_ + last_sample_ * (0.5F * kSampleGap - to_sample_));
    // The wait for a turn at a door includes the walk through the queue.
    return greater(in_crowd, at_door_);
  }
  VRIMMEL_HD float at_least() const { return kSampleGap * (sum_ - last_sample_); }
  VRIMMEL_HD Vec2 position() const { return at_; }
  VRIMMEL_HD float walked() const { return walked_; }
  /// As in Aim.
  VRIMMEL_HD uint16_t door() const { return door_; }

 private:
  static constexpr float kSampleGap = 2.0F;  // m

  /// Adds the next of the samples that lie on a leg. Returns false at the horizon.
  VRIMMEL_HD bool add_samples(Vec2 direction, float metres, float gain) {
    using F = typename Samples::Float;
    const F along = Samples::places(to_sample_, kSampleGap);
    const F weight = lesser(1.0F - (progress_ + gain * along) * (1.0F / kHorizon), F(1.0F));
    const auto is_on_leg = along < metres;
    const auto counts = is_on_leg && weight > 0.0F;
    last_sample_ = 0.0F;
    if (!any(counts)) return false;
    const Pair<F> offset = Pair<F>{direction.x, direction.y} * only(counts, along);
    const F sample = only(counts, weight * sampler_->at(Pair<F>{at_.x, at_.y} + offset));
    sum_ = Samples::added_in_order(sum_, sample);
    last_sample_ = Samples::last_marked(is_on_leg, sample);
    to_sample_ = Samples::last_marked(is_on_leg, along) + kSampleGap;
    return !any(is_on_leg && !counts);
  }

  /// Finds the first door with a flow limit, and the wait for those who are ahead in its queue.
  VRIMMEL_HD void look_for_door(Vec2 direction, float metres) {
    const World& world = *world_;
    const float stride = world.door_grid.reach;
    Point from = shifted(start_, at_);
    for (float done = 0.0F; done < metres && walked_ + done < kHorizon && door_ == 0;) {
      done = lesser(done + stride, metres);
      const Point to = shifted(start_, at_ + direction * done);
      for_doors_crossed(world.door_grid, from, to, [&](uint32_t door, const Wall& wall) {
        const DoorState& state = world.doors[door];
        if (state.interval == 0 || door >= 0xffffU) return;
        door_ = static_cast<uint16_t>(door + 1);
        const uint64_t now = world.counters().step * kSubstepsPerStep;
        const float substeps =
            static_cast<float>(state.next_substep > now ? state.next_substep - now : 0) +
            static_cast<float>(state.interval) *
                queue_ahead(world.door_queues.from(size_t{door} * kDoorQueueBins),
                            door_queue_bin(world, door, start_), door_ == own_door_);
        const float walk =
            walked_ + done - distance_between(from, to) + seen_from(wall, from).height;
        at_door_ =
            greater(substeps * (world.settings.time_step / kSubstepsPerStep) * speed_ - walk, 0.0F);
      });
      from = to;
    }
  }

  const World* world_;
  const delays::Sampler* sampler_;
  Point start_;
  float speed_;
  uint16_t own_door_;  ///< In whose queue the agent is counted, as in Aim.
  Vec2 at_{0.0F, 0.0F};
  float to_sample_ = 0.5F * kSampleGap;
  float progress_ = 0.0F;
  float walked_ = 0.0F;
  float sum_ = 0.0F;
  float last_sample_ = 0.0F;
  float at_door_ = 0.0F;
  uint16_t door_ = 0;
};

}  // namespace vrimmel
