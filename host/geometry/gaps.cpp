#include "geometry/gaps.hpp"

#include <optional>
#include <set>

#include "geometry/near_pairs.hpp"

namespace vrimmel {
namespace {

constexpr double kTick = 1.0 / CoordinateFrame::kTicks;

/// The edges of all rings, each with the inside on its left.
struct Borders {
  struct RingSpan {
    uint32_t outline;
    size_t first_edge;
    size_t end_edge;
    double length;
  };

  explicit Borders(std::span<const Outline> outlines) {
    for (uint32_t i = 0; i < outlines.size(); ++i) {
      add(outlines[i].outer, i, true);
      for (const Ring& hole : outlines[i].holes) add(hole, i, false);
    }
  }

  void add(Ring ring, uint32_t outline, bool is_outer) {
    if ((signed_area_of(ring) > 0.0) != is_outer) std::ranges::reverse(ring);
    RingSpan span{outline, edges.size(), 0, 0.0};
    add_edges(ring, rings.size(), edges);
    span.end_edge = edges.size();
    for (size_t i = span.first_edge; i < span.end_edge; ++i) {
      along.push_back(span.length);
      span.length += norm(edges[i].end - edges[i].start);
    }
    rings.push_back(span);
  }

  const RingSpan& ring_of(size_t edge) const { return rings[edges[edge].owner]; }
  const DrawnEdge& before(size_t edge) const {
    return edges[(edge == ring_of(edge).first_edge ? ring_of(edge).end_edge : edge) - 1];
  }

  std::vector<DrawnEdge> edges;
  std::vector<double> along;  ///< The distance along its ring to the start of each edge.
  std::vector<RingSpan> rings;
};

/// `side` is 1 to look on the left of both edges, and -1 on the right.
std::optional<Hairline> strip_between(const DrawnEdge& a, const DrawnEdge& b, double side,
                                      double widest) {
  constexpr double kSteepest = 0.1;
  if (dot(a.end - a.start, b.end - b.start) >= 0.0) return std::nullopt;
  const double length = norm(a.end - a.start);
  const Coordinates ahead = (a.end - a.start) * (1.0 / length);
  const Coordinates out = Coordinates{-ahead.y, ahead.x} * side;
  // From here on x runs along `a`, and y away from it.
  const Coordinates first{dot(b.end - a.start, ahead), dot(b.end - a.start, out)};
  const Coordinates last{dot(b.start - a.start, ahead), dot(b.start - a.start, out)};
  const double slope = (last.y - first.y) / (last.x - first.x);
  if (!(std::abs(slope) < kSteepest)) return std::nullopt;
  const auto gap_at = [&](double x) { return first.y + slope * (x - first.x); };

  double from = std::max(0.0, first.x);
  double to = std::min(length, last.x);
  const double facing = to - from;
  if (slope != 0.0) {
    const double touches = first.x - first.y / slope;
    const double parts = first.x + (widest - first.y) / slope;
    from = std::max(from, std::min(touches, parts));
    to = std::min(to, std::max(touches, parts));
  }
  const double width = std::max(gap_at(from), gap_at(to));
  // The tip of a sharp corner is no flaw.
  const bool is_tip = to - from < facing && to - from < 50.0 * widest;
  if (to - from < 2.0 * kTick || is_tip || width < 0.01 * kTick || width > widest + 0.01 * kTick)
    return std::nullopt;

  constexpr double kOverlap = 2.0 * kTick;
  const auto at = [&](double x, double y) { return a.start + ahead * x + out * y; };
  return Hairline{{{at(from, -kOverlap), at(to, -kOverlap), at(to, gap_at(to) + kOverlap),
                    at(from, gap_at(from) + kOverlap), at(from, -kOverlap)},
                   {}},
                  width};
}

std::vector<Hairline> hairlines_of(std::span<const Outline> outlines, double side, double widest) {
  const Borders borders(outlines);
  const auto strip_of = [&](uint32_t a, uint32_t b) -> std::optional<Hairline> {
    const bool is_one_outline = borders.ring_of(a).outline == borders.ring_of(b).outline;
    if (is_one_outline != (side > 0.0)) return std::nullopt;
    return strip_between(borders.edges[a], borders.edges[b], side, widest);
  };
  std::vector<Hairline> found;
  const auto has_strip = [&](uint32_t a, uint32_t b) { return strip_of(a, b).has_value(); };
  for (const auto& [a, b] : near_pairs(borders.edges, widest, has_strip)) {
    if (const std::optional<Hairline> strip = strip_of(a, b)) found.push_back(*strip);
  }
  return found;
}

/// The bottleneck, if any, between the start of edge `corner` and a wall that it faces.
std::optional<Narrows> narrows_from(const Borders& borders, uint32_t corner, uint32_t wall,
                                    double widest) {
  constexpr double kAroundANiche = 3.0;  // m
  const DrawnEdge& leaving = borders.edges[corner];
  const DrawnEdge& faced = borders.edges[wall];
  const Coordinates foot = nearest_on_segment(faced.start, faced.end, leaving.start);
  const Coordinates across = foot - leaving.start;
  const Coordinates in = leaving.start - borders.before(corner).start;
  const Coordinates out = leaving.end - leaving.start;
  const double slack = kTick * norm(across);  // So that a square jamb faces the one opposite.
  if (norm(across) >= widest || cross(in, out) >= 0.0 || dot(across, out) > slack * norm(out) ||
      dot(across, in) < -slack * norm(in) || cross(faced.end - faced.start, across) >= 0.0) {
    return std::nullopt;
  }
  if (leaving.owner == faced.owner) {
    const double apart =
        std::abs(borders.along[wall] + norm(foot - faced.start) - borders.along[corner]);
    if (std::min(apart, borders.ring_of(wall).length - apart) < kAroundANiche) return std::nullopt;
  }
  return Narrows{leaving.start + across * 0.5, norm(across)};
}

}  // namespace

std::vector<Hairline> hairlines_between(std::span<const Outline> outlines, double widest) {
  if (outlines.size() < 2 || widest <= 0.0) return {};
  return hairlines_of(outlines, -1.0, widest);
}

std::vector<Hairline> hairlines_within(std::span<const Outline> outlines, double widest) {
  if (widest <= 0.0) return {};
  return hairlines_of(outlines, 1.0, widest);
}

std::vector<Narrows> narrows_in(std::span<const Outline> outlines, double width) {
  const Borders borders(outlines);
  const auto narrows_of = [&](uint32_t a, uint32_t b) {
    const std::optional<Narrows> from_a = narrows_from(borders, a, b, width);
    return from_a ? from_a : narrows_from(borders, b, a, width);
  };
  std::vector<Narrows> all;
  const auto is_narrow = [&](uint32_t a, uint32_t b) { return narrows_of(a, b).has_value(); };
  for (const auto& [a, b] : near_pairs(borders.edges, width, is_narrow)) {
    if (const std::optional<Narrows> narrows = narrows_of(a, b)) all.push_back(*narrows);
  }

  std::ranges::stable_sort(all, {}, &Narrows::width);
  std::vector<Narrows> apart;
  std::set<std::pair<long, long>> taken;  // Half metres.
  for (const Narrows& narrows : all) {
    const long x = std::lround(2.0 * narrows.middle.x);
    const long y = std::lround(2.0 * narrows.middle.y);
    if (taken.contains({x, y})) continue;
    for (int i = 0; i < 9; ++i) taken.emplace(x + i % 3 - 1, y + i / 3 - 1);
    apart.push_back(narrows);
  }
  std::ranges::reverse(apart);
  return apart;
}

}  // namespace vrimmel
