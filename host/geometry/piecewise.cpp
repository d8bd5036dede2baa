#include "geometry/piecewise.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "geometry/clusters.hpp"
#include "geometry/linework.hpp"
#include "geometry/near_pairs.hpp"

namespace vrimmel::geos {
namespace {

constexpr size_t kMostInOneCall = 200;  // Rings or polygons.

using Leaves = std::vector<const GEOSGeometry*>;

Geometry copies_of(const Leaves& polygons, const Cluster& chosen) {
  std::vector<Geometry> copies;
  copies.reserve(chosen.size());
  for (const uint32_t i : chosen) copies.push_back(own(GEOSGeom_clone_r(context(), polygons[i])));
  return multipolygon_of(std::move(copies));
}

std::vector<Cluster> clusters_of(const Leaves& polygons, double reach) {
  std::vector<Bounds> boxes;
  boxes.reserve(polygons.size());
  for (const GEOSGeometry* polygon : polygons) boxes.push_back(bounds_of(polygon));
  return clusters_of_boxes(boxes, reach);
}

size_t rings_in(const Leaves& polygons) {
  size_t rings = 0;
  for (const GEOSGeometry* one : polygons) rings += 1 + GEOSGetNumInteriorRings_r(context(), one);
  return rings;
}

/// Not std::shuffle, whose order differs between libraries.
template <class T>
void scatter(std::vector<T>& all) {
  std::minstd_rand dice;
  for (size_t count = all.size(); count > 1; --count)
    std::swap(all[count - 1], all[dice() % count]);
}

bool is_on_ticks(const Ring& line) {
  return std::ranges::all_of(
      line, [](Coordinates at) { return at.x == std::round(at.x) && at.y == std::round(at.y); });
}

Geometry union_in_one_call(const Geometry& polygons) {
  return polygons_in(own(GEOSUnaryUnionPrec_r(context(), polygons.get(), kOneTick)));
}

/// Rounding each corner by itself is several times quicker than snapping, and seldom fails.
Geometry buffered_and_rounded(const Geometry& polygons, double ticks, int steps) {
  const Geometry exact = own(GEOSBuffer_r(context(), polygons.get(), ticks, steps));
  std::vector<Geometry> parts;
  for (Outline& outline : outlines_of(exact.get())) {
    const auto round = [](Ring& ring) {
      for (Coordinates& at : ring) at = {std::floor(at.x + 0.5), std::floor(at.y + 0.5)};
    };
    round(outline.outer);
    std::ranges::for_each(outline.holes, round);
    parts.push_back(polygon_of(outline.outer, outline.holes));
  }
  Geometry rounded = multipolygon_of(std::move(parts));
  return is_valid(rounded) ? std::move(rounded) : snapped(exact);
}

Ring frame_around_all(std::span<const Ring> rings, double margin) {
  Bounds box;
  for (const Ring& ring : rings) {
    for (const Coordinates& point : ring) box.include(point);
  }
  const Coordinates low = box.low - Coordinates{margin, margin};
  const Coordinates high = box.high + Coordinates{margin, margin};
  return {low, {high.x, low.y}, high, {low.x, high.y}, low};
}

/// Gives each hole to the innermost of the outer rings around it.
void add_polygons(std::vector<Ring> rings, std::vector<Ring> holes, std::vector<Geometry>& all) {
  const size_t outers = rings.size();
  std::vector<std::vector<Ring>> holes_of(outers);
  if (outers == 1) {
    holes_of[0] = std::move(holes);
  } else {
    std::ranges::move(holes, std::back_inserter(rings));
    const std::vector<Nest> nests = nests_of(rings, 0.0);
    for (size_t i = outers; i < rings.size(); ++i) {
      if (const auto parent = nests[i].parent; parent && *parent < outers)
        holes_of[*parent].push_back(std::move(rings[i]));
    }
  }
  for (size_t i = 0; i < outers; ++i) all.push_back(polygon_of(rings[i], holes_of[i]));
}

/// Erodes a polygon. Holes far from the outer ring are grown separately, in a temporary rectangle.
void add_shrunk(Outline outline, double inset, int steps, const Workers& workers,
                std::vector<Geometry>& all) {
  std::vector<Ring> rings = std::move(outline.holes);
  rings.insert(rings.begin(), std::move(outline.outer));
  const std::vector<Cluster> clusters = clusters_of_lines(rings, 2.1 * inset + kSnappingReach);
  std::vector<Cluster> batches = in_batches(std::span(clusters).subspan(1));
  batches.push_back(clusters.front());

  std::vector<std::vector<Outline>> shrunk(batches.size());
  workers.for_ranges(batches.size(), 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      std::vector<Ring> taken;
      for (const uint32_t ring : batches[i]) taken.push_back(std::move(rings[ring]));
      if (batches[i].front() != 0)
        taken.insert(taken.begin(), frame_around_all(taken, 3.0 * (inset + kSnappingReach)));
      const Geometry polygon = polygon_of(taken.front(), std::span(taken).subspan(1));
      shrunk[i] = outlines_of(buffered_and_rounded(polygon, -inset, steps).get());
    }
  });

  std::vector<Ring> outers;
  std::vector<Ring> holes;
  for (std::vector<Outline>& parts : shrunk) {
    const bool is_framed = &parts != &shrunk.back();
    const auto frame = std::ranges::min_element(
        parts, {}, [](const Outline& part) { return bounds_around(part.outer).low.x; });
    for (Outline& part : parts) {
      if (!is_framed || &part != &*frame) outers.push_back(std::move(part.outer));
      std::ranges::move(part.holes, std::back_inserter(holes));
    }
  }
  add_polygons(std::move(outers), std::move(holes), all);
}

Geometry difference_in_one_call(std::vector<Outline> polygons, std::vector<Outline> others) {
  // GEOS snaps with an unbalanced tree of vertices, so sorted input is shuffled first.
  const auto scattered = [](std::vector<Outline>& outlines) {
    std::vector<Geometry> parts;
    for (Outline& outline : outlines) {
      scatter(outline.holes);
      parts.push_back(polygon_of(outline.outer, outline.holes));
    }
    scatter(parts);
    return multipolygon_of(std::move(parts));
  };
  return polygons_in(own(GEOSDifferencePrec_r(context(), scattered(polygons).get(),
                                              scattered(others).get(), kOneTick)));
}

/// Moves those of `others` out that neither come near another ring nor enclose one.
std::vector<Ring> take_isolated(std::vector<Outline>& others, std::span<const Outline> polygons) {
  std::vector<Ring> rings;
  rings.reserve(others.size());
  for (const Outline& other : others) rings.push_back(other.outer);
  for (const Outline& other : others)
    rings.insert(rings.end(), other.holes.begin(), other.holes.end());
  for (const Outline& polygon : polygons) {
    rings.push_back(polygon.outer);
    rings.insert(rings.end(), polygon.holes.begin(), polygon.holes.end());
  }
  std::vector<bool> is_isolated(rings.size());
  for (const Cluster& cluster : clusters_of_lines(rings, kSnappingReach))
    is_isolated[cluster.front()] = cluster.size() == 1;
  std::vector<Bounds> boxes(rings.size());
  std::ranges::transform(rings, boxes.begin(),
                         [](const Ring& ring) { return bounds_around(ring); });
  overlapping_pairs(boxes, [&](uint32_t a, uint32_t b) {
    if (boxes[a].holds(boxes[b])) is_isolated[a] = false;
    if (boxes[b].holds(boxes[a])) is_isolated[b] = false;
    return false;
  });

  std::vector<Ring> isolated;
  for (size_t i = 0; i < others.size(); ++i) {
    if (is_isolated[i]) isolated.push_back(std::exchange(others[i].outer, {}));
  }
  std::erase_if(others, [](const Outline& other) { return other.outer.empty(); });
  return isolated;
}

/// Each ring lies wholly inside the polygons or wholly outside, and encloses none of their rings.
Geometry with_holes(const Geometry& polygons, std::vector<Ring> rings) {
  const auto destroy = [](const GEOSPreparedGeometry* one) {
    GEOSPreparedGeom_destroy_r(context(), one);
  };
  const std::unique_ptr<const GEOSPreparedGeometry, decltype(destroy)> indexed(
      GEOSPrepare_r(context(), polygons.get()));
  std::erase_if(rings, [&](const Ring& ring) {
    return GEOSPreparedIntersects_r(context(), indexed.get(), line_of({ring.front()}).get()) != 1;
  });
  std::vector<Ring> outers;
  for (Outline& outline : outlines_of(polygons.get())) {
    outers.push_back(std::move(outline.outer));
    std::ranges::move(outline.holes, std::back_inserter(rings));
  }
  std::vector<Geometry> parts;
  add_polygons(std::move(outers), std::move(rings), parts);
  return multipolygon_of(std::move(parts));
}

}  // namespace

bool is_valid(const Geometry& geometry) {
  return GEOSisValid_r(context(), geometry.get()) == 1;
}

Geometry snapped(const Geometry& polygons) {
  return polygons_in(own(GEOSGeom_setPrecision_r(context(), polygons.get(), kOneTick, 0)));
}

Geometry union_of(std::vector<Geometry> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  const Geometry all = polygons_in(collection_of(std::move(parts)));
  const Leaves polygons = leaves_of(all.get());
  if (polygons.size() <= kMostInOneCall) return union_in_one_call(all);
  std::vector<Geometry> unions;
  for (const Cluster& cluster : clusters_of(polygons, kSnappingReach)) {
    Geometry members = copies_of(polygons, cluster);
    unions.push_back(cluster.size() == 1 ? std::move(members) : union_in_one_call(members));
  }
  return polygons_in(collection_of(std::move(unions)));
}

Geometry difference_of(const Geometry& polygons, const Geometry& others) {
  if (std::max(rings_in(leaves_of(polygons.get())), rings_in(leaves_of(others.get()))) <=
      kMostInOneCall)
    return polygons_in(
        own(GEOSDifferencePrec_r(context(), polygons.get(), others.get(), kOneTick)));
  std::vector<Outline> kept = outlines_of(polygons.get());
  std::vector<Outline> removed = outlines_of(others.get());
  std::vector<Ring> isolated;
  if (removed.size() > kMostInOneCall) isolated = take_isolated(removed, kept);
  Geometry rest = difference_in_one_call(std::move(kept), std::move(removed));
  return isolated.empty() ? std::move(rest) : with_holes(rest, std::move(isolated));
}

Geometry buffered(const Geometry& polygons, double ticks, int steps_per_right_angle,
                  const Workers& workers) {
  const Leaves leaves = leaves_of(polygons.get());
  if (rings_in(leaves) <= kMostInOneCall)
    return snapped(own(GEOSBuffer_r(context(), polygons.get(), ticks, steps_per_right_angle)));

  std::vector<Geometry> parts;
  if (ticks < 0.0) {
    for (Outline& outline : outlines_of(polygons.get()))
      add_shrunk(std::move(outline), -ticks, steps_per_right_angle, workers, parts);
    return multipolygon_of(std::move(parts));
  }
  for (const Cluster& batch : in_batches(clusters_of(leaves, 2.1 * ticks + kSnappingReach)))
    parts.push_back(buffered_and_rounded(copies_of(leaves, batch), ticks, steps_per_right_angle));
  return polygons_in(collection_of(std::move(parts)));
}

Geometry mitred(const Geometry& polygons, double ticks) {
  constexpr double kLongestMitre = 3.0;
  return snapped(own(GEOSBufferWithStyle_r(context(), polygons.get(), ticks, 1, GEOSBUF_CAP_FLAT,
                                           GEOSBUF_JOIN_MITRE, kLongestMitre)));
}

std::vector<Ring> noded(std::vector<Ring> lines) {
  std::vector<Ring> result;
  for (const Cluster& cluster : clusters_of_lines(lines, kSnappingReach)) {
    std::vector<Ring> members;
    for (const uint32_t line : cluster) members.push_back(std::move(lines[line]));
    if (members.size() == 1 && is_on_ticks(members.front())) {
      result.push_back(std::move(members.front()));
      continue;
    }
    const Geometry split = own(GEOSUnaryUnionPrec_r(context(), lines_of(members).get(), kOneTick));
    for (const GEOSGeometry* line : leaves_of(split.get())) result.push_back(points_of(line));
  }
  return result;
}

}  // namespace vrimmel::geos
