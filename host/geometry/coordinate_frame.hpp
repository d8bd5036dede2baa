#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/point.hpp"

namespace vrimmel {

/// Metres in the user's own coordinates or, inside the geometry code, ticks.
using Coordinates = Pair<double>;

inline Coordinates to_coordinates(Point point) {
  return {static_cast<double>(point.x), static_cast<double>(point.y)};
}

inline Point nearest_point(Coordinates ticks) {
  return {static_cast<int32_t>(std::lround(ticks.x)), static_cast<int32_t>(std::lround(ticks.y))};
}

inline double norm(Coordinates a) {
  return std::sqrt(dot(a, a));
}

/// The point of the segment from `a` to `b` that is nearest to `p`.
inline Coordinates nearest_on_segment(Coordinates a, Coordinates b, Coordinates p) {
  const Coordinates span = b - a;
  const double whole = dot(span, span);
  return whole > 0.0 ? a + span * std::clamp(dot(p - a, span) / whole, 0.0, 1.0) : a;
}

struct Bounds {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Coordinates low{kInfinity, kInfinity};
  Coordinates high{-kInfinity, -kInfinity};

  void include(Coordinates p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  Coordinates size() const { return high - low; }
  bool empty() const { return low.x > high.x || low.y > high.y; }
  double area() const { return empty() ? 0.0 : size().x * size().y; }
  Bounds within(const Bounds& other) const {
    return {{std::max(low.x, other.low.x), std::max(low.y, other.low.y)},
            {std::min(high.x, other.high.x), std::min(high.y, other.high.y)}};
  }
  bool holds(const Bounds& other) const {
    return low.x <= other.low.x && low.y <= other.low.y && high.x >= other.high.x &&
           high.y >= other.high.y;
  }
};

/// Converts between the user's coordinates and ticks.
class CoordinateFrame {
 public:
  static constexpr double kTicks = kTicksPerMetre;
  /// The widest plan, in metres. It leaves half of the range of ticks for shapes that reach out.
  static constexpr double kMaxExtent = 100'000.0;

  CoordinateFrame() = default;
  /// The origin is a whole number of metres, so that decimal coordinates stay exact.
  explicit CoordinateFrame(const Bounds& plan)
      : origin_{std::round(0.5 * (plan.low.x + plan.high.x)),
                std::round(0.5 * (plan.low.y + plan.high.y))} {}

  /// The same frame with its origin at these ticks, which is that of one level of an atlas.
  CoordinateFrame centred_on(Point centre) const {
    CoordinateFrame moved = *this;
    moved.centre_ = to_coordinates(centre);
    return moved;
  }

  Coordinates to_ticks(Coordinates metres) const { return (metres - origin_) * kTicks + centre_; }
  Coordinates to_metres(Coordinates ticks) const {
    return {(origin_.x * kTicks + (ticks.x - centre_.x)) / kTicks,
            (origin_.y * kTicks + (ticks.y - centre_.y)) / kTicks};
  }
  Coordinates to_metres(Point point) const { return to_metres(to_coordinates(point)); }

  bool can_hold(Coordinates metres) const {
    return std::abs(metres.x - origin_.x) < kMaxExtent &&
           std::abs(metres.y - origin_.y) < kMaxExtent;
  }

 private:
  Coordinates origin_{0.0, 0.0};
  Coordinates centre_{0.0, 0.0};
};

}  // namespace vrimmel
