// What one person in one frame adds to the measurements. A run calls these on its backend, and
// `measure` calls them on a trajectory's records, so the two cannot differ. All sums are of
// integers.
#pragma once

#include <array>

#include "mesh/polygons.hpp"

namespace vrimmel::measuring {

/// Speed is the displacement over this many records on either side.
inline constexpr uint32_t kSpeedSpan = 5;
inline constexpr uint32_t kTrailLength = 2 * kSpeedSpan + 1;
/// Speeds are summed in these parts of a tick per frame, and crossing times in parts of a frame.
inline constexpr float kSpeedParts = 4096.0F;
inline constexpr uint32_t kFrameParts = 1U << 20U;
/// A person is shared among four nodes of a map, in this many parts along each axis.
inline constexpr uint32_t kNodeParts = 64;

struct alignas(16) Track {
  Point position;
  uint32_t first_frame;
  uint32_t end_frame;  ///< One past their last; 0 until they are seen.
};

struct Sample {
  Point position;
  uint32_t frame;
};

/// Somebody's latest records near an area, as a ring.
struct Trail {
  std::array<Sample, kTrailLength> samples;
  uint32_t count;
};

struct LineGauge {
  Box box;
  uint32_t first_point;
  uint32_t end_point;
};

/// 0 until somebody crosses.
struct Crossing {
  uint64_t time : 62;
  uint64_t is_from_left : 1;
  uint64_t has_happened : 1;
};

/// One area in one frame.
struct Occupancy {
  uint64_t speed_sum;
  uint32_t speeds;
  uint32_t heads;
};

struct alignas(16) Node {
  uint32_t weight;  ///< In the frame at hand.
  uint32_t peak;
  uint32_t frames_above;
  uint32_t threshold;
};

struct NodeGrid {
  Point first;
  int32_t spacing;
  uint32_t columns;
  uint32_t rows;
  uint32_t frame_stride;  ///< Maps take only every so many frames.
};

/// What is kept by person lies scattered in memory, so a run touches it only for those who are near
/// something that needs it. These cells tell where that is.
struct WatchGrid {
  Point low;
  uint32_t shift;
  uint32_t columns;

  VRIMMEL_HD size_t cell_at(Point position) const {
    const Point offset = position - low;
    return static_cast<size_t>(offset.y >> shift) * columns + (offset.x >> shift);
  }
};

inline constexpr uint8_t kTracked = 1;  ///< Within a frame of a line or an exit.
inline constexpr uint8_t kTrailed = 2;  ///< Within the span of a speed of an area.

template <template <class> class Array>
struct GaugesOf {
  Array<LineGauge> lines;
  Array<Point> line_points;
  PolygonsOf<Array> areas;
  Array<uint8_t> watched;  ///< By cell of a run's WatchGrid.
  Array<Track> tracks;     ///< By person, as are the next two.
  Array<Trail> trails;
  Array<Crossing> crossings;
  Array<Occupancy> occupancies;  ///< By frame, then area.
  Array<Node> nodes;

  template <class Visit, class... Alike>
  static void for_each_array(Visit&& visit, Alike&&... all) {
    visit(all.lines...);
    visit(all.line_points...);
    PolygonsOf<Array>::for_each_array(visit, all.areas...);
    visit(all.watched...);
    visit(all.tracks...);
    visit(all.trails...);
    visit(all.crossings...);
    visit(all.occupancies...);
    visit(all.nodes...);
  }
};

using Gauges = GaugesOf<View>;

VRIMMEL_HD void note_crossing(const Gauges& gauges, uint32_t person, uint32_t line, Sample from,
                              Sample to) {
  const LineGauge gauge = gauges.lines[line];
  const Point a = from.position;
  const Point b = to.position;
  const auto [low, high] = gauge.box;
  if ((a.x < low.x && b.x < low.x) || (a.x > high.x && b.x > high.x) ||
      (a.y < low.y && b.y < low.y) || (a.y > high.y && b.y > high.y)) {
    return;
  }
  for (uint32_t i = gauge.first_point + 1; i < gauge.end_point; ++i) {
    const Point start = gauges.line_points[i - 1];
    const Point end = gauges.line_points[i];
    if (!crosses(start, end, a, b)) continue;
    const int64_t before = side_of(start, end, a);
    const int64_t after = side_of(start, end, b);
    Crossing& crossing = gauges.crossings[person * gauges.lines.size() + line];
    if (crossing.has_happened != 0) return;
    const float share =
        static_cast<float>(before) / (static_cast<float>(before) - static_cast<float>(after));
    const auto parts = static_cast<uint64_t>(rounded(share * kFrameParts));
    crossing = {uint64_t{from.frame} * kFrameParts + (to.frame - from.frame) * parts,
                before > 0 ? 1U : 0U, 1};
    return;
  }
}

/// `occupancy(area, frame)` gives where to add to.
template <class Sums>
VRIMMEL_HD void note_presence(const Gauges& gauges, uint32_t person, Sample now, Sums&& occupancy) {
  const auto areas = static_cast<uint32_t>(gauges.areas.polygons.size());
  Trail& trail = gauges.trails[person];
  trail.samples[trail.count++ % kTrailLength] = now;
  const Sample first = trail.samples[trail.count % kTrailLength];
  const Sample middle = trail.samples[(trail.count + kSpeedSpan) % kTrailLength];
  for (uint32_t area = 0; area < areas; ++area) {
    if (contains(gauges.areas, area, now.position)) atomic_add(occupancy(area, now.frame).heads, 1);
    if (trail.count < kTrailLength || !contains(gauges.areas, area, middle.position)) continue;
    const Point moved = now.position - first.position;
    const float speed = length(Vec2{to_float(moved.x), to_float(moved.y)}) * kSpeedParts /
                        static_cast<float>(now.frame - first.frame);
    Occupancy& then = occupancy(area, middle.frame);
    atomic_add(then.speeds, 1);
    atomic_add(then.speed_sum, static_cast<uint64_t>(speed));
  }
}

/// Calls `visit(node, weight)` for the four nodes around a position, if the map holds it.
template <class Visit>
VRIMMEL_HD void for_nodes_around(const Gauges& gauges, const NodeGrid& grid, Point position,
                                 Visit&& visit) {
  const int64_t x = int64_t{position.x} - grid.first.x;
  const int64_t y = int64_t{position.y} - grid.first.y;
  if (x < 0 || y < 0) return;
  const uint64_t across = (x * kNodeParts + grid.spacing / 2) / grid.spacing;
  const uint64_t up = (y * kNodeParts + grid.spacing / 2) / grid.spacing;
  if (across / kNodeParts + 1 >= grid.columns || up / kNodeParts + 1 >= grid.rows) return;
  const size_t first = up / kNodeParts * grid.columns + across / kNodeParts;
  const uint32_t right = across % kNodeParts;
  const uint32_t upper = up % kNodeParts;
  visit(gauges.nodes[first], (kNodeParts - right) * (kNodeParts - upper));
  visit(gauges.nodes[first + 1], right * (kNodeParts - upper));
  visit(gauges.nodes[first + grid.columns], (kNodeParts - right) * upper);
  visit(gauges.nodes[first + grid.columns + 1], right * upper);
}

VRIMMEL_HD bool is_mapped(const NodeGrid& grid, uint32_t frame) {
  return grid.columns > 0 && frame % grid.frame_stride == 0;
}

/// `bridges_gaps` is for a recording, in which somebody may be missing from a few frames.
VRIMMEL_HD void note_move(const Gauges& gauges, uint32_t person, Sample now, bool bridges_gaps) {
  const Track track = gauges.tracks[person];
  const bool is_new = track.end_frame == 0;
  gauges.tracks[person] = {now.position, is_new ? now.frame : track.first_frame, now.frame + 1};
  if (is_new || (track.end_frame != now.frame && !bridges_gaps)) return;
  for (uint32_t line = 0; line < gauges.lines.size(); ++line)
    note_crossing(gauges, person, line, {track.position, track.end_frame - 1}, now);
}

VRIMMEL_HD void weigh_on_nodes(const Gauges& gauges, const NodeGrid& grid, Point position) {
  for_nodes_around(gauges, grid, position,
                   [](Node& node, uint32_t weight) { atomic_add(node.weight, weight); });
}

/// After everybody has been weighed. Whoever comes to a node first takes its sum, so the cost
/// follows the crowd and not the map.
VRIMMEL_HD void settle_nodes(const Gauges& gauges, const NodeGrid& grid, Point position) {
  for_nodes_around(gauges, grid, position, [](Node& node, uint32_t /*weight*/) {
    if (relaxed_load(node.weight) == 0) return;
    const uint32_t sum = atomic_take(node.weight);
    if (sum == 0) return;
    if (sum > node.peak) node.peak = sum;
    if (sum > node.threshold) ++node.frames_above;
  });
}

struct Needs {
  uint32_t steps_per_frame;  ///< 0 if nothing is measured.
  uint32_t frame_limit;
  NodeGrid grid;
  WatchGrid watch;
};

/// Threads add to one of several sums for each area, so that they seldom wait for each other.
inline constexpr uint32_t kStripes = 32;

struct alignas(64) Stripe {
  Occupancy sum;
};

}  // namespace vrimmel::measuring
