// The only file that includes CGAL, which is slow to compile.
#include "navmesh/triangulation.hpp"

#include <CGAL/Constrained_Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_face_base_with_info_2.h>

#include <algorithm>
#include <tuple>

namespace vrimmel {
namespace {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using FaceBase = CGAL::Constrained_triangulation_face_base_2<
    Kernel, CGAL::Triangulation_face_base_with_info_2<int32_t, Kernel>>;
using Structure =
    CGAL::Triangulation_data_structure_2<CGAL::Triangulation_vertex_base_2<Kernel>, FaceBase>;
// This tag never makes a vertex of its own, so all stay on whole ticks.
using Delaunay = CGAL::Constrained_Delaunay_triangulation_2<
    Kernel, Structure, CGAL::No_constraint_intersection_requiring_constructions_tag>;
using Face = Delaunay::Face_handle;

constexpr size_t kGrain = 4096;
constexpr uint32_t kUnnumbered = ~0U;

void insert_borders(Delaunay& delaunay, std::span<const Segment> borders) {
  std::vector<Kernel::Point_2> points;
  std::vector<std::pair<size_t, size_t>> ends;
  points.reserve(2 * borders.size());
  ends.reserve(borders.size());
  for (size_t i = 0; i < borders.size(); ++i) {
    const Segment& border = borders[i];
    if (i == 0 || !(borders[i - 1].end == border.start)) {
      points.emplace_back(border.start.x, border.start.y);
    }
    points.emplace_back(border.end.x, border.end.y);
    ends.emplace_back(points.size() - 2, points.size() - 1);
  }
  delaunay.insert_constraints(points.begin(), points.end(), ends.begin(), ends.end());
}

Point corner_of(Face face, int corner) {
  const Kernel::Point_2& point = face->vertex(corner)->point();
  return nearest_point({point.x(), point.y()});
}

/// A face with its lowest corner first, so that it is the same whatever order CGAL worked in.
struct PlainFace {
  Triangle triangle;
  uint8_t borders;  ///< A bit for each edge.
};

auto edge_key(Point from, Point to) {
  return std::tuple(from.y, from.x, to.y, to.x);
}

PlainFace plain_face(Face face) {
  const std::array corners{corner_of(face, 0), corner_of(face, 1), corner_of(face, 2)};
  const auto lowest = std::ranges::min_element(
      corners, {}, [](Point corner) { return std::pair(corner.y, corner.x); });
  PlainFace plain{};
  for (int i = 0, corner = static_cast<int>(lowest - corners.begin()); i < 3;
       ++i, corner = next_of(corner)) {
    plain.triangle.corner[i] = corners[corner];
    // CGAL numbers a side by the corner opposite it.
    plain.triangle.across[i] = face->neighbor(previous_of(corner))->info();
    plain.borders |= face->is_constrained(previous_of(corner)) ? 1U << i : 0U;
  }
  return plain;
}

/// In CGAL's order, which is the quickest to read.
std::vector<PlainFace> faces_between(std::span<const Segment> borders, const Workers& workers) {
  Delaunay delaunay;
  insert_borders(delaunay, borders);
  if (delaunay.dimension() < 2) return {};
  std::vector<Face> finite;
  finite.reserve(delaunay.tds().number_of_faces());
  for (const Face face : delaunay.all_face_handles()) {
    face->info() = delaunay.is_infinite(face) ? kNone : static_cast<int32_t>(finite.size());
    if (face->info() != kNone) finite.push_back(face);
  }
  std::vector<PlainFace> faces(finite.size());
  workers.for_ranges(faces.size(), kGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) faces[i] = plain_face(finite[i]);
  });
  return faces;
}

/// The indices of the faces, sorted by their first edge.
std::vector<int32_t> in_order(std::span<const PlainFace> faces) {
  std::vector<std::pair<std::tuple<int32_t, int32_t, int32_t, int32_t>, int32_t>> keys;
  keys.reserve(faces.size());
  for (const auto& [triangle, borders] : faces)
    keys.emplace_back(edge_key(triangle.corner[0], triangle.corner[1]), keys.size());
  std::ranges::sort(keys);
  std::vector<int32_t> order(keys.size());
  std::ranges::transform(keys, order.begin(), [](const auto& key) { return key.second; });
  return order;
}

/// For each face, the first face of its region.
std::vector<int32_t> regions_of(std::span<const PlainFace> faces) {
  std::vector<int32_t> regions(faces.size(), kNone);
  std::vector<int32_t> open;
  for (int32_t seed = 0; seed < std::ssize(faces); ++seed) {
    if (regions[seed] != kNone) continue;
    regions[seed] = seed;
    open.push_back(seed);
    for (size_t next = 0; next < open.size(); ++next) {
      const PlainFace& face = faces[open[next]];
      for (int edge = 0; edge < 3; ++edge) {
        const int32_t beyond = face.triangle.across[edge];
        if (beyond == kNone || (face.borders >> edge & 1) != 0 || regions[beyond] != kNone)
          continue;
        regions[beyond] = seed;
        open.push_back(beyond);
      }
    }
    open.clear();
  }
  return regions;
}

}  // namespace

Triangulation triangulate(std::span<const Segment> borders, const Workers& workers) {
  const std::vector<PlainFace> faces = faces_between(borders, workers);
  std::vector<int32_t> order;
  std::vector<int32_t> regions;
  workers.both([&] { order = in_order(faces); }, [&] { regions = regions_of(faces); });
  std::vector<int32_t> rank(faces.size());
  for (int32_t i = 0; i < std::ssize(order); ++i) rank[order[i]] = i;

  Triangulation result{std::vector<Triangle>(faces.size()), std::vector<uint32_t>(faces.size())};
  workers.for_ranges(faces.size(), kGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      Triangle& triangle = result.triangles[rank[i]] = faces[i].triangle;
      for (int32_t& beyond : triangle.across) beyond = beyond == kNone ? kNone : rank[beyond];
      result.region[rank[i]] = regions[i];
    }
  });
  std::vector<uint32_t> numbers(faces.size(), kUnnumbered);
  for (uint32_t& region : result.region) {
    if (numbers[region] == kUnnumbered) numbers[region] = result.region_count++;
    region = numbers[region];
  }
  return result;
}

}  // namespace vrimmel
