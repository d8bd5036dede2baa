#pragma once

#include "core/vec2.hpp"

namespace vrimmel {

/// The velocities v with dot(normal, v) >= least. The normal has length 1.
template <class F>
struct HalfPlane {
  Pair<F> normal;
  F least;

  VRIMMEL_FIELDS(normal, least)
};

/// A half-plane that always holds. It pads SIMD lanes that have fewer constraints than others, so
/// that a lane's result does not depend on the other lanes.
template <class F>
VRIMMEL_HD HalfPlane<F> no_constraint() {
  return {{F(0.0F), F(0.0F)}, F(-1e9F)};
}

template <class F>
VRIMMEL_HD HalfPlane<F> only_where(MaskOf<F> applies, const HalfPlane<F>& plane) {
  const HalfPlane<F> none = no_constraint<F>();
  return {select(applies, plane.normal, none.normal), select(applies, plane.least, none.least)};
}

/// How far a velocity lies outside, in m/s; negative inside.
template <class F>
VRIMMEL_HD F violation(const HalfPlane<F>& plane, Pair<F> velocity) {
  return plane.least - dot(plane.normal, velocity);
}

}  // namespace vrimmel
