// Whether a point lies in a polygon, by counting the edges to its right. Edges are listed by
// horizontal band, so a test meets only a few of them.
#pragma once

#include "core/point.hpp"
#include "core/view.hpp"

namespace vrimmel {

struct Box {
  Point low;
  Point high;

  VRIMMEL_HD bool holds(Point point) const {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
  }
  /// In metres.
  VRIMMEL_HD float distance_to(Point point) const {
    const auto within = [](int32_t value, int32_t least, int32_t most) {
      return value < least ? least : (value > most ? most : value);
    };
    return distance_between(point,
                            {within(point.x, low.x, high.x), within(point.y, low.y, high.y)});
  }
};

/// In metres. The segment must have a length.
VRIMMEL_HD float distance_to_segment(Point start, Point end, Point point) {
  const Point span = end - start;
  if (exact_dot(span, point - start) <= 0) return distance_between(start, point);
  if (exact_dot(span, point - end) >= 0) return distance_between(end, point);
  return magnitude(static_cast<float>(side_of(start, end, point))) * kMetresPerTick /
         square_root(static_cast<float>(exact_dot(span, span)));
}

struct Polygon {
  Box box;
  uint32_t first_band;
  uint32_t band_shift;
};

struct RisingEdge {
  Point bottom;
  Point top;
};

template <template <class> class Array>
struct PolygonsOf {
  Array<Polygon> polygons;
  Array<uint32_t> band_starts;
  Array<RisingEdge> edges;
};

/// A point on a border that two polygons share lies in exactly one of them.
VRIMMEL_HD bool contains(const PolygonsOf<View>& all, uint32_t index, Point point) {
  const Polygon& polygon = all.polygons[index];
  if (!polygon.box.holds(point)) return false;
  const uint32_t band = polygon.first_band + ((point.y - polygon.box.low.y) >> polygon.band_shift);
  bool inside = false;
  for (uint32_t i = all.band_starts[band]; i < all.band_starts[band + 1]; ++i) {
    const RisingEdge edge = all.edges[i];
    if (point.y >= edge.bottom.y && point.y < edge.top.y &&
        side_of(edge.bottom, edge.top, point) > 0) {
      inside = !inside;
    }
  }
  return inside;
}

/// Whether a move crosses the segment from `start` to `end`. Landing on it does, and leaving it
/// does not. Doors and measurements must agree on that.
VRIMMEL_HD bool crosses(Point start, Point end, Point from, Point to) {
  const auto lie_on_one_side = [](int64_t first, int64_t second) {
    return (first > 0 && second > 0) || (first < 0 && second < 0);
  };
  const int64_t before = side_of(start, end, from);
  return before != 0 && !lie_on_one_side(before, side_of(start, end, to)) &&
         !lie_on_one_side(side_of(from, to, start), side_of(from, to, end));
}

}  // namespace vrimmel
