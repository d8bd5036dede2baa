// The density ahead of an agent, and the walking speed at that density.
#pragma once

#include "core/vec2.hpp"
#include "models/pedestrian/parameters.hpp"

namespace vrimmel::pedestrian {

/// A neighbour's weight in the density, from the cosine of its bearing. Those ahead count most.
/// Those beside count too, or agents would march in rows, and those behind count negatively.
template <class F>
VRIMMEL_HD F weight_by_bearing(F cosine) {
  const F ahead = greater(cosine - kAheadCosine, F(0.0F)) * (1.0F / (1.0F - kAheadCosine));
  const F beside = clamped((cosine + kSideOffset) * (1.0F / kSideWidth), F(0.0F), F(1.0F));
  const F behind = greater(-cosine, F(0.0F));
  return (1.0F - kSide) * ahead + kSide * beside - kBehind * behind;
}

/// Another factor of the weight, from the sine of the angle between the two courses. A neighbour
/// who crosses will soon be out of the way, but one who merges will take a place ahead.
template <class F>
VRIMMEL_HD F weight_by_course(F sine, F merging) {
  // The terms are grouped so that only the last differs between neighbours.
  const F discount = (1.0F - merging) * (1.0F / (1.0F - kCrossingFrom));
  return (1.0F + discount * kCrossingFrom) - discount * greater(sine * sine, F(kCrossingFrom));
}

/// A kernel estimate of the density, over the disc that the nearest neighbours fill. Its radius is
/// known only after the last of them, so the kernel 1 - (d/R)² is summed in two parts.
template <class F>
class Density {
 public:
  VRIMMEL_HD void add(F weight, F distance_squared) {
    weight_ = weight_ + weight;
    moment_ = moment_ + weight * distance_squared;
  }

  /// The density in 1/m², corrected for the part of the disc that lies behind walls.
  VRIMMEL_HD F within(F radius_squared, F clearance_left, F clearance_right) const {
    const F inverse_squared = 1.0F / radius_squared;
    const F inverse = square_root(inverse_squared);
    const F left = greater(1.0F - clearance_left * inverse, F(0.0F));
    const F right = greater(1.0F - clearance_right * inverse, F(0.0F));
    const F open = 1.0F - 0.5F * kWallShare * (left * left * left + right * right * right);
    const F hemmed_in = left * right;
    return (1.0F / open + kSingleFile * hemmed_in * hemmed_in) * kDensityScale *
           (weight_ - moment_ * inverse_squared) * inverse_squared;
  }

 private:
  F weight_ = 0.0F;
  F moment_ = 0.0F;
};

/// The speed that keeps a constant time gap, down to a slow shuffle. It grows with `free_speed`.
template <class F>
VRIMMEL_HD F speed_in_crowd(F density, F free_speed) {
  const F spacing = 1.0F / square_root(greater(density, F(1e-6F)));
  const F walk = (spacing - kStandingSpacing) * (1.0F / kTimeGap);
  const F shuffle = kShuffle + kShuffleSlope * (lesser(spacing, F(kShuffleEnd)) - kShuffleSpacing);
  const F temper = 1.0F + kTemper * (free_speed * (1.0F / kUsualSpeed) - 1.0F);
  return temper * greater(greater(walk, shuffle), F(kCreep));
}

}  // namespace vrimmel::pedestrian
