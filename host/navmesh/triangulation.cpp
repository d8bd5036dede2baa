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

void insert_borders(Delaunay& delaunay, std::span<const Segment> borders) {
  std::vector<Kernel::Point_2> points;
  std::vector<std::pair<size_t, size_t>> ends;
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

/// A face with its lowest corner first. Sorted, these are the same whatever order CGAL worked in.
struct OrderedFace {
  Face face;
  int first = 0;
  std::tuple<int32_t, int32_t, int32_t, int32_t> first_edge;

  explicit OrderedFace(Face of) : face(of), first_edge(edge_from(0)) {
    for (int corner = 1; corner < 3; ++corner) {
      if (edge_from(corner) < first_edge) {
        first = corner;
        first_edge = edge_from(corner);
      }
    }
  }
  std::tuple<int32_t, int32_t, int32_t, int32_t> edge_from(int corner) const {
    const Point a = corner_of(face, corner);
    const Point b = corner_of(face, next_of(corner));
    return {a.y, a.x, b.y, b.x};
  }
};

void number_regions(const std::vector<OrderedFace>& faces, Triangulation& result) {
  constexpr uint32_t kUnseen = ~0U;
  result.region.assign(faces.size(), kUnseen);
  std::vector<int32_t> open;
  for (size_t seed = 0; seed < faces.size(); ++seed) {
    if (result.region[seed] != kUnseen) continue;
    result.region[seed] = result.region_count;
    for (open.push_back(static_cast<int32_t>(seed)); !open.empty();) {
      const Face face = faces[open.back()].face;
      open.pop_back();
      for (int side = 0; side < 3; ++side) {
        const int32_t next = face->neighbor(side)->info();
        if (next == kNone || face->is_constrained(side) || result.region[next] != kUnseen) continue;
        result.region[next] = result.region_count;
        open.push_back(next);
      }
    }
    ++result.region_count;
  }
}

}  // namespace

Triangulation triangulate(std::span<const Segment> borders) {
  Delaunay delaunay;
  insert_borders(delaunay, borders);
  Triangulation result;
  if (delaunay.dimension() < 2) return result;

  std::vector<OrderedFace> faces;
  faces.reserve(delaunay.number_of_faces());
  for (const Face face : delaunay.all_face_handles()) {
    face->info() = kNone;
    if (!delaunay.is_infinite(face)) faces.emplace_back(face);
  }
  std::ranges::sort(faces, {}, &OrderedFace::first_edge);
  for (size_t i = 0; i < faces.size(); ++i) faces[i].face->info() = static_cast<int32_t>(i);

  result.triangles.reserve(faces.size());
  for (const OrderedFace& ordered : faces) {
    Triangle& triangle = result.triangles.emplace_back();
    for (int i = 0, corner = ordered.first; i < 3; ++i, corner = next_of(corner)) {
      triangle.corner[i] = corner_of(ordered.face, corner);
      // CGAL numbers a side by the corner opposite it.
      triangle.across[i] = ordered.face->neighbor(previous_of(corner))->info();
    }
  }
  number_regions(faces, result);
  return result;
}

}  // namespace vrimmel
