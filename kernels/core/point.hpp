// Positions are integers, counted in ticks of 0.1 mm from an origin near the floor plan's centre.
// They are as fine 50 km out as at the origin, and orientation tests on them are exact.
#pragma once

#include "core/vec2.hpp"

namespace vrimmel {

using Point = Pair<int32_t>;

inline constexpr float kTicksPerMetre = 10000.0F;
inline constexpr float kMetresPerTick = 1.0F / kTicksPerMetre;

/// With coordinates below 2^30, differences fit 32 bits and their cross products 64.
inline constexpr int32_t kMaxCoordinate = 1 << 30;

VRIMMEL_HD int64_t exact_cross(Point a, Point b) {
  return int64_t{a.x} * b.y - int64_t{a.y} * b.x;
}
VRIMMEL_HD int64_t exact_dot(Point a, Point b) {
  return int64_t{a.x} * b.x + int64_t{a.y} * b.y;
}

/// exact_dot() and exact_cross(), rounded once. Unlike those, they have wide forms.
VRIMMEL_HD float rounded_dot(Point a, Point b) {
  return static_cast<float>(exact_dot(a, b));
}

VRIMMEL_HD float rounded_cross(Point a, Point b) {
  return static_cast<float>(exact_cross(a, b));
}

/// Positive when `p` lies to the left of the line from `a` to `b`, zero when on it.
VRIMMEL_HD int64_t side_of(Point a, Point b, Point p) {
  return exact_cross(b - a, p - a);
}

/// In metres. Subtracting before converting keeps the precision far from the origin.
template <class I>
VRIMMEL_HD auto offset_between(Pair<I> from, Pair<I> to) {
  using F = decltype(to_float(from.x));
  return Pair<F>{to_float(to.x - from.x), to_float(to.y - from.y)} * F(kMetresPerTick);
}

template <class I, class F>
VRIMMEL_HD Pair<I> shifted(Pair<I> from, Pair<F> metres) {
  return {from.x + rounded(metres.x * kTicksPerMetre), from.y + rounded(metres.y * kTicksPerMetre)};
}

VRIMMEL_HD float distance_between(Point a, Point b) {
  return length(offset_between(a, b));
}

}  // namespace vrimmel
