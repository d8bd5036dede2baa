// Counting the crossings of a line. A crossing is pending until the person is clear of the line,
// so that swaying on it counts once.
#pragma once

#include "mesh/polygons.hpp"

namespace vrimmel::measuring {

/// Times are fixed point, in units of 1 / kFrameParts frames.
inline constexpr uint32_t kFrameParts = 1U << 20U;
/// An agent is clear of a line at this distance from it, in metres.
inline constexpr float kClearOfLine = 0.3F;

struct MeasurementLine {
  Box box;
  uint32_t first_point;
  uint32_t end_point;
};

/// The crossing state of one agent at one line. All zero until the agent crosses.
struct Crossing {
  uint64_t time : 60;
  uint64_t is_counted : 1;
  uint64_t has_returned : 1;  ///< The agent is back on the side that it came from.
  uint64_t is_from_left : 1;
  uint64_t is_pending : 1;
};

struct alignas(16) CountedCrossing {
  uint64_t time;
  uint32_t line;
  uint32_t is_from_left;

  VRIMMEL_FIELDS(time, line, is_from_left)
};

struct Stride {
  Point from;
  Point to;
  uint64_t start;
  uint64_t end;
};

VRIMMEL_HD bool is_clear_of(const MeasurementLine& measured_line, View<const Point> points,
                            Point position) {
  for (uint32_t i = measured_line.first_point + 1; i < measured_line.end_point; ++i) {
    if (distance_to_segment(points[i - 1], points[i], position) < kClearOfLine) return false;
  }
  return true;
}

VRIMMEL_HD bool passes_near(const MeasurementLine& measured_line, const Stride& stride) {
  constexpr auto kMargin = static_cast<int32_t>(kClearOfLine * kTicksPerMetre) + 2;
  const Point low = measured_line.box.low - Point{kMargin, kMargin};
  const Point high = measured_line.box.high + Point{kMargin, kMargin};
  const Point a = stride.from;
  const Point b = stride.to;
  return (a.x >= low.x || b.x >= low.x) && (a.x <= high.x || b.x <= high.x) &&
         (a.y >= low.y || b.y >= low.y) && (a.y <= high.y || b.y <= high.y);
}

/// Ends a pending crossing, which counts unless the agent has gone back.
template <class Count>
VRIMMEL_HD void settle(Crossing& crossing, Count&& count) {
  if (crossing.has_returned == 0) count(crossing);
  crossing = {0, crossing.has_returned == 0 ? 1U : 0U, 0, crossing.is_from_left, 0};
}

/// Tests one move against a line, and calls `count(crossing)` for each confirmed crossing.
template <class Count>
VRIMMEL_HD void follow_stride(const MeasurementLine& measured_line, View<const Point> points,
                              const Stride& stride, Crossing& crossing, Count&& count) {
  const auto settle_if_clear = [&](Point position) {
    if (crossing.is_pending != 0 && is_clear_of(measured_line, points, position))
      settle(crossing, count);
  };
  settle_if_clear(stride.from);
  for (uint32_t i = measured_line.first_point + 1; i < measured_line.end_point; ++i) {
    const Point start = points[i - 1];
    const Point end = points[i];
    const int64_t before = side_of(start, end, stride.from);
    const int64_t after = side_of(start, end, stride.to);
    // Landing on the line crosses it, so stepping off it may be a return.
    const bool steps_off = before == 0 && crosses(start, end, stride.to, stride.from);
    if (!steps_off && !crosses(start, end, stride.from, stride.to)) continue;
    if (crossing.is_pending != 0) {
      const bool ends_left = after != 0 ? after > 0 : before < 0;
      crossing.has_returned = ends_left == (crossing.is_from_left != 0) ? 1 : 0;
    } else if (!steps_off) {
      const float share =
          static_cast<float>(before) / (static_cast<float>(before) - static_cast<float>(after));
      const auto parts = static_cast<uint64_t>(rounded(share * kFrameParts));
      const uint64_t span = stride.end - stride.start;
      crossing = {
          stride.start + span / kFrameParts * parts + span % kFrameParts * parts / kFrameParts, 0,
          0, before > 0 ? 1U : 0U, 1};
    }
    break;
  }
  settle_if_clear(stride.to);
}

}  // namespace vrimmel::measuring
