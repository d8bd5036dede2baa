// People rather than discs: they slow for the crowd ahead, step aside early and keep off walls.
// ORCA, with a short horizon, only settles what is left. docs/models.md has the formulas.
#pragma once

#include "models/encounter.hpp"

namespace vrimmel {

struct Pedestrian {
  static constexpr float kDefaultRadius = 0.15F;
  static constexpr bool kCorrectsPositions = true;
  static constexpr float kNeighbourDistance = 3.0F;  // m

  // Speed from the density ahead.
  static constexpr float kDensityScale = 6.86F;
  static constexpr float kAheadCosine = 0.55F;
  static constexpr float kOncomingDiscount = 0.7F;
  static constexpr float kStandingSpacing = 0.5F;  // m
  static constexpr float kTimeGap = 0.48F;         // s
  static constexpr float kShuffle = 0.13F;         // m/s
  // Stepping aside.
  static constexpr float kSidestep = 0.6F;
  static constexpr float kSidestepOnset = 0.4F;  // m
  static constexpr float kSidestepFade = 0.5F;   // m
  static constexpr float kKeepRight = 0.1F;
  static constexpr float kRelaxation = 0.3F;  // s
  // Avoidance.
  static constexpr float kHorizon = 0.5F;      // s
  static constexpr float kContactTime = 0.1F;  // s
  static constexpr float kHurry = 1.2F;
  static constexpr float kRightOfWay = 0.15F;      // m/s
  static constexpr float kLeastSpeedLimit = 0.5F;  // m/s; even who stands can step aside.
  // Walls and corners.
  static constexpr float kShunRange = 0.8F;  // m
  static constexpr float kShun = 0.25F;
  static constexpr float kCornerBerth = 0.6F;  // m

  template <class F>
  VRIMMEL_HD static F speed_limit(const StepSettings& /*settings*/, F speed) {
    return greater(speed * kHurry, F(kLeastSpeedLimit));
  }

  VRIMMEL_HD static float contact_time(const StepSettings& settings) {
    return greater(kContactTime, settings.time_step);
  }

  VRIMMEL_HD static float wall_reach(const StepSettings& settings, float radius, float speed) {
    return greater(kShunRange, radius + contact_time(settings) * speed_limit(settings, speed));
  }

  /// Approach no faster than would close the gap in the contact time.
  VRIMMEL_HD static HalfPlane<float> wall_plane(const StepSettings& settings,
                                                const WallInSight& wall, float distance,
                                                Vec2 /*velocity*/, float radius) {
    if (!wall.is_nearest_of_contour()) return no_constraint<float>();
    return {wall.away(distance), lesser(radius - distance, 0.0F) / contact_time(settings)};
  }

  VRIMMEL_HD static Vec2 shun(const WallInSight& wall, float distance) {
    if (!wall.is_nearest_of_contour()) return {0.0F, 0.0F};
    return wall.away(distance) * (kShun * greater(1.0F - distance / kShunRange, 0.0F));
  }

  /// Aims wide of the next corner, as far as the passage allows, and edges away from walls. Both
  /// only turn the heading, so neither can stop anybody short of a narrow door.
  VRIMMEL_HD static Vec2 heading(const Leg& leg, Vec2 away_from_walls, const Traits& /*traits*/) {
    const float berth = clamped(0.5F * leg.passage, -kCornerBerth, kCornerBerth);
    const float wide =
        berth * leg.length / (leg.length * leg.length + 4.0F * berth * berth + kTiny);
    const float off_walls = cross(leg.direction, away_from_walls) * lesser(leg.remaining, 1.0F);
    return unit(out_of_frame(leg.direction, Vec2{1.0F, off_walls - wide}));
  }

  VRIMMEL_HD static float braking_time(const StepSettings& settings) {
    return greater(kRelaxation, settings.time_step);
  }

  /// Meets a batch's neighbours one rank at a time, nearest first.
  template <class Batch>
  class Outlook {
   public:
    using F = typename Batch::Float;
    using I = typename Batch::Int;

    VRIMMEL_HD explicit Outlook(const World& world)
        : parting_rate_(1.0F / contact_time(world.settings)) {}

    VRIMMEL_HD HalfPlane<F> meet(const World& world, const Walker<Batch>& self, I other,
                                 const Encounter<F>& pair) {
      const auto present = !(other == self.slot);
      const IntentLanes<F> theirs = load_intents<Batch>(world, other);
      const F distance_squared = dot(pair.offset, pair.offset);
      const F distance = square_root(distance_squared);
      const Pair<F> bearing =
          into_frame(self.intent.heading, pair.offset) * (1.0F / greater(distance, F(kTiny)));
      const F oncoming = greater(-dot(self.intent.heading, theirs.heading), F(0.0F));

      const F weight =
          greater(bearing.x - kAheadCosine, F(0.0F)) * (1.0F - kOncomingDiscount * oncoming);
      const F push = exponential((kSidestepOnset - distance) * (1.0F / kSidestepFade)) *
                     (1.0F + bearing.x) * (bearing.y + kKeepRight * oncoming);
      ahead_ = select(present, ahead_ + weight, ahead_);
      ahead_moment_ = select(present, ahead_moment_ + weight * distance_squared, ahead_moment_);
      sidestep_ = select(present, sidestep_ + push, sidestep_);
      farthest_squared_ = select(present, distance_squared, farthest_squared_);
      met_ = select(present, met_ + 1.0F, met_);

      HalfPlane<F> plane = agent_plane(pair, F(1.0F / kHorizon), F(parting_rate_));
      const auto goes_first = has_right_of_way(world, self, other, theirs.remaining);
      plane.least = select(goes_first, plane.least - kRightOfWay, plane.least);
      return plane;
    }

    VRIMMEL_HD Pair<F> preferred_velocity(const World& world, const Walker<Batch>& self) const {
      const float range = world.settings.neighbour_distance;
      const F reach_squared = select(met_ < static_cast<float>(kMaxNeighbours), F(range * range),
                                     greater(farthest_squared_, F(1e-4F)));
      const F density = kDensityScale * (ahead_ - ahead_moment_ / reach_squared) / reach_squared;
      const F spacing = 1.0F / square_root(greater(density, F(1e-6F)));
      const F speed =
          lesser(self.pace, greater((spacing - kStandingSpacing) * (1.0F / kTimeGap), F(kShuffle)));
      const Pair<F> heading =
          unit(out_of_frame(self.intent.heading, Pair<F>{F(1.0F), sidestep_ * -kSidestep}));
      const float share = 1.0F - exponential(-world.settings.time_step / kRelaxation);
      return self.body.velocity + (heading * speed - self.body.velocity) * F(share);
    }

   private:
    VRIMMEL_HD static MaskOf<F> has_right_of_way(const World& world, const Walker<Batch>& self,
                                                 I other, F their_remaining) {
      const auto nearer = self.intent.remaining < their_remaining;
      const auto tied = self.intent.remaining == their_remaining && !(other == self.slot);
      if (!any(tied)) return nearer;
      return nearer || (tied && load_ids<Batch>(world, self.slot) < load_ids<Batch>(world, other));
    }

    float parting_rate_;
    F ahead_ = 0.0F;
    F ahead_moment_ = 0.0F;
    F sidestep_ = 0.0F;
    F farthest_squared_ = 0.0F;
    F met_ = 0.0F;
  };
};

}  // namespace vrimmel
