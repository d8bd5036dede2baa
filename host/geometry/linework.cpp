#include "geometry/linework.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>

#include "geometry/clusters.hpp"
#include "geometry/geos.hpp"
#include "geometry/near_pairs.hpp"

namespace vrimmel {
namespace {

using geos::context;
using geos::Geometry;
using geos::line_of;
using geos::lines_of;
using geos::own;
using geos::polygon_of;

std::vector<Ring> merged(std::span<const Ring> lines) {
  std::vector<Ring> chains;
  const Geometry result = own(GEOSLineMerge_r(context(), lines_of(lines).get()));
  for (const GEOSGeometry* chain : geos::leaves_of(result.get()))
    chains.push_back(geos::points_of(chain));
  return chains;
}

/// A short line from each end that falls short of another line to the nearest point of it.
std::vector<Ring> bridges_between(std::span<const Ring> lines, double tolerance) {
  std::vector<DrawnEdge> edges;
  std::vector<size_t> first_edges{0};
  for (uint32_t i = 0; i < lines.size(); ++i) {
    add_edges(lines[i], i, edges);
    first_edges.push_back(edges.size());
  }
  // Indexed by line and end. Most ends meet another exactly, and need no bridge.
  std::vector<std::optional<Coordinates>> nearest(2 * lines.size());
  const auto reach = [&](size_t from, size_t to) {
    const uint32_t line = edges[from].owner;
    for (const bool is_last : {false, true}) {
      if (from != first_edges[line + size_t{is_last}] - size_t{is_last}) continue;
      // A line's own adjacent edges are always near its end, so only its far end counts.
      const bool is_far_end = to == first_edges[line + size_t{!is_last}] - size_t{!is_last};
      if (line == edges[to].owner && (!is_far_end || lines[line].size() < 4)) continue;
      const Coordinates end = is_last ? edges[from].end : edges[from].start;
      const Coordinates foot = nearest_on_segment(edges[to].start, edges[to].end, end);
      std::optional<Coordinates>& best = nearest[2 * size_t{line} + size_t{is_last}];
      if (norm(foot - end) <= (best ? norm(*best - end) : tolerance)) best = foot;
    }
  };
  near_pairs(edges, tolerance, [&](uint32_t a, uint32_t b) {
    reach(a, b);
    reach(b, a);
    return false;
  });
  std::vector<Ring> bridges;
  for (size_t i = 0; i < nearest.size(); ++i) {
    const Coordinates end = i % 2 == 0 ? lines[i / 2].front() : lines[i / 2].back();
    const Coordinates foot = nearest[i].value_or(end);
    if (norm(foot - end) > 1e-7) bridges.push_back({end, foot});
  }
  return bridges;
}

using EdgeKey = std::array<double, 4>;

EdgeKey key_of(Coordinates a, Coordinates b) {
  return std::min(EdgeKey{a.x, a.y, b.x, b.y}, EdgeKey{b.x, b.y, a.x, a.y});
}

/// The outer rings of connected linework. Connected lines enclose adjacent faces, and the ring
/// around those is either a hole of another face or the border of the union of all faces.
std::vector<Ring> rings_around(const Geometry& noded) {
  const GEOSGeometry* input = noded.get();
  const Geometry faces = own(GEOSPolygonize_r(context(), &input, 1));
  std::vector<Ring> rings;
  for (Outline& all : geos::outlines_of(own(GEOSUnaryUnion_r(context(), faces.get())).get()))
    rings.push_back(std::move(all.outer));
  for (Outline& face : geos::outlines_of(faces.get()))
    std::ranges::move(face.holes, std::back_inserter(rings));
  return rings;
}

std::vector<Ring> lines_apart_from(const Geometry& noded, std::span<const Ring> rings) {
  std::vector<EdgeKey> used;
  for (const Ring& ring : rings) {
    for (size_t i = 1; i < ring.size(); ++i) used.push_back(key_of(ring[i - 1], ring[i]));
  }
  std::ranges::sort(used);
  std::vector<Ring> rest;
  for (const GEOSGeometry* part : geos::leaves_of(noded.get())) {
    // Noded lines meet only at their ends, so testing the first edge is enough.
    Ring line = geos::points_of(part);
    if (line.size() > 1 && !std::ranges::binary_search(used, key_of(line[0], line[1])))
      rest.push_back(std::move(line));
  }
  return merged(rest);
}

/// The ring on whole ticks, if the lines form just one and it stays well clear of itself. Most
/// outlines of a large plan do, and need no snapping, which is slow.
std::optional<Ring> plain_ring(std::span<const Ring> lines, const Cluster& cluster) {
  constexpr size_t kMostLines = 100;
  if (cluster.size() > kMostLines) return std::nullopt;
  std::vector<Ring> own_lines;
  for (const uint32_t line : cluster) own_lines.push_back(lines[line]);
  std::vector<Ring> chains = merged(own_lines);
  if (chains.size() != 1 || chains[0].size() < 4 || chains[0].size() > kMostLines ||
      norm(chains[0].front() - chains[0].back()) > 0.0)
    return std::nullopt;
  Ring& ring = chains[0];
  for (Coordinates& at : ring) at = {std::floor(at.x + 0.5), std::floor(at.y + 0.5)};
  const size_t corners = ring.size() - 1;
  for (size_t edge = 0; edge < corners; ++edge) {
    for (size_t ahead = 2; ahead < corners; ++ahead) {
      const Coordinates corner = ring[(edge + ahead) % corners];
      if (norm(nearest_on_segment(ring[edge], ring[edge + 1], corner) - corner) < kSnappingReach)
        return std::nullopt;
    }
  }
  if (GEOSisSimple_r(context(), line_of(ring).get()) != 1) return std::nullopt;
  return std::move(ring);
}

/// A prepared polygon, for testing whether it contains each of many rings.
class PreparedRing {
 public:
  explicit PreparedRing(const Ring& ring)
      : polygon_(polygon_of(ring)), prepared_(GEOSPrepare_r(context(), polygon_.get())) {}
  PreparedRing(const PreparedRing&) = delete;
  PreparedRing& operator=(const PreparedRing&) = delete;
  ~PreparedRing() { GEOSPreparedGeom_destroy_r(context(), prepared_); }

  bool holds(const Ring& ring, double tolerance) const {
    const Geometry polygon = polygon_of(ring);
    if (GEOSPreparedContainsProperly_r(context(), prepared_, polygon.get()) == 1) return true;
    if (GEOSPreparedIntersects_r(context(), prepared_, polygon.get()) != 1) return false;
    const Geometry core = own(GEOSBuffer_r(context(), polygon.get(), -tolerance, 1));
    return GEOSisEmpty_r(context(), core.get()) == 1 ||
           GEOSPreparedContainsProperly_r(context(), prepared_, core.get()) == 1;
  }

 private:
  Geometry polygon_;
  const GEOSPreparedGeometry* prepared_;
};

}  // namespace

JoinedLines join_lines(std::span<const Ring> lines, double tolerance,
                       const CoordinateFrame& frame) {
  JoinedLines joined;
  if (lines.empty()) return joined;
  std::vector<Ring> all = bridges_between(lines, tolerance);
  for (const Ring& bridge : all) {
    if (length_of_line(bridge) * CoordinateFrame::kTicks > 1.5)
      joined.bridged.push_back(bridge.front());
  }
  all.insert(all.end(), lines.begin(), lines.end());
  for (Ring& line : all) {
    for (Coordinates& point : line) point = frame.to_ticks(point);
  }
  std::vector<Cluster> tangled;
  for (Cluster& cluster : clusters_of_lines(all, kSnappingReach)) {
    if (std::optional<Ring> ring = plain_ring(all, cluster)) {
      joined.rings.push_back(std::move(*ring));
    } else {
      tangled.push_back(std::move(cluster));
    }
  }
  for (const Cluster& batch : in_batches(tangled)) {
    std::vector<Ring> own_lines;
    for (const uint32_t line : batch) own_lines.push_back(std::move(all[line]));
    // Snapping has a fixed cost for each line, which is high.
    const Geometry chains = lines_of(merged(own_lines));
    const Geometry noded = own(GEOSUnaryUnionPrec_r(context(), chains.get(), 1.0));
    std::vector<Ring> rings = rings_around(noded);
    std::ranges::move(lines_apart_from(noded, rings), std::back_inserter(joined.loose));
    std::ranges::move(rings, std::back_inserter(joined.rings));
  }
  for (std::vector<Ring>* kind : {&joined.rings, &joined.loose}) {
    for (Ring& line : *kind) {
      for (Coordinates& point : line) point = frame.to_metres(point);
    }
    // Drops the tiny fragments that bridges and slightly overshooting ends leave.
    std::erase_if(*kind, [&](const Ring& line) { return length_of_line(line) <= 4.0 * tolerance; });
  }
  return joined;
}

std::vector<Nest> nests_of(std::span<const Ring> rings, double tolerance) {
  constexpr size_t kDeepest = 100;
  tolerance = std::max(tolerance, 1.0 / CoordinateFrame::kTicks);
  std::vector<Bounds> boxes;
  std::vector<double> areas;
  for (const Ring& ring : rings) {
    boxes.push_back(bounds_around(ring));
    areas.push_back(std::abs(signed_area_of(ring)));
  }
  // Of two equal rings, the earlier holds the later.
  const auto is_larger = [&](uint32_t a, uint32_t b) {
    return std::pair(areas[a], b) > std::pair(areas[b], a);
  };
  const auto box_holds = [&](uint32_t outer, uint32_t inner) {
    const Coordinates below = boxes[outer].low - boxes[inner].low;
    const Coordinates above = boxes[inner].high - boxes[outer].high;
    return std::max({below.x, below.y, above.x, above.y}) <= tolerance;
  };
  std::vector<std::vector<uint32_t>> around(rings.size());
  overlapping_pairs(boxes, [&](uint32_t outer, uint32_t inner) {
    if (!is_larger(outer, inner)) std::swap(outer, inner);
    if (box_holds(outer, inner)) around[inner].push_back(outer);
    if (around[inner].size() <= kDeepest) return false;
    throw ShapeError(fmt::format(
        "more than {} outlines lie around ({:.2f}, {:.2f}). Leave out contours and detail",
        kDeepest, rings[inner][0].x, rings[inner][0].y));
  });

  std::vector<Nest> nests(rings.size());
  std::map<uint32_t, PreparedRing> holders;
  for (uint32_t inner = 0; inner < rings.size(); ++inner) {
    std::ranges::sort(around[inner], [&](uint32_t a, uint32_t b) { return is_larger(b, a); });
    for (const uint32_t outer : around[inner]) {
      if (!holders.try_emplace(outer, rings[outer]).first->second.holds(rings[inner], tolerance))
        continue;
      nests[inner] = {outer,
                      areas[outer] - areas[inner] < tolerance * length_of_line(rings[inner])};
      break;
    }
  }
  return nests;
}

std::vector<Outline> strips_along(std::span<const Ring> lines, double width, Ends ends) {
  constexpr int kStepsPerRightAngle = 4;
  constexpr double kLongestMitre = 2.0;
  const bool is_round = ends == Ends::round;
  std::vector<Outline> strips;
  // Flat ends would leave a notch where two lines meet at a corner.
  const std::vector<Ring> chains = is_round ? std::vector<Ring>{} : merged(lines);
  for (const Ring& line : is_round ? lines : chains) {
    const Geometry strip = own(
        GEOSBufferWithStyle_r(context(), line_of(line).get(), 0.5 * width, kStepsPerRightAngle,
                              is_round ? GEOSBUF_CAP_ROUND : GEOSBUF_CAP_FLAT,
                              is_round ? GEOSBUF_JOIN_ROUND : GEOSBUF_JOIN_MITRE, kLongestMitre));
    std::ranges::move(geos::outlines_of(strip.get()), std::back_inserter(strips));
  }
  return strips;
}

Outline convex_hull_of(std::span<const Ring> lines) {
  std::vector<Outline> hull =
      geos::outlines_of(own(GEOSConvexHull_r(context(), lines_of(lines).get())).get());
  if (hull.empty()) throw ShapeError("all of its walls lie on one line. Draw the floor too");
  return std::move(hull.front());
}

std::vector<Outline> straightened(std::span<const Outline> outlines, double tolerance) {
  std::vector<Geometry> polygons;
  for (const Outline& outline : outlines)
    polygons.push_back(polygon_of(outline.outer, outline.holes));
  const Geometry all = geos::collection_of(std::move(polygons));
  return geos::outlines_of(
      own(GEOSTopologyPreserveSimplify_r(context(), all.get(), tolerance)).get());
}

}  // namespace vrimmel
