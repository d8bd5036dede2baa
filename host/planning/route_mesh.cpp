#include "planning/route_mesh.hpp"

#include <algorithm>

namespace vrimmel {
namespace {

/// Searches outward from a vertex through the triangles in front of it. Its own obstacle curves
/// away behind, and does not count.
class PassageSearch {
 public:
  explicit PassageSearch(const Navmesh& mesh)
      : mesh_(mesh), seen_by_(mesh.triangles().size(), ~0U) {}

  double metres_from(uint32_t index) {
    const MeshVertex& vertex = mesh_.vertices()[index];
    const Coordinates at = to_coordinates(vertex.at);
    const Coordinates in = at - to_coordinates(vertex.previous);
    const Coordinates out = to_coordinates(vertex.next) - at;
    const Coordinates front = in * (1.0 / norm(in)) - out * (1.0 / norm(out));

    double nearest = RouteMesh::kWidestPassage * CoordinateFrame::kTicks;
    open_.assign(1, vertex.first.triangle);
    seen_by_[vertex.first.triangle] = index;
    for (size_t next = 0; next < open_.size(); ++next) {
      const Triangle& triangle = mesh_.triangles()[open_[next]];
      for (int edge = 0; edge < 3; ++edge) {
        const Coordinates offset =
            nearest_on_segment(to_coordinates(triangle.corner[edge]),
                               to_coordinates(triangle.corner[next_of(edge)]), at) -
            at;
        const int32_t beyond = triangle.across[edge];
        if (norm(offset) >= nearest || dot(offset, front) < 0.0) continue;
        if (beyond == kNone) {
          if (dot(offset, front) > 0.0) nearest = norm(offset);
        } else if (seen_by_[beyond] != index) {
          seen_by_[beyond] = index;
          open_.push_back(beyond);
        }
      }
    }
    return nearest / CoordinateFrame::kTicks;
  }

 private:
  const Navmesh& mesh_;
  std::vector<uint32_t> seen_by_;
  std::vector<int32_t> open_;
};

/// Where a border meets a straight wall, rounding to ticks makes a corner of it.
bool is_nearly_straight(const MeshVertex& vertex) {
  const auto twice_area = static_cast<double>(side_of(vertex.previous, vertex.at, vertex.next));
  return -twice_area < 2.0 * norm(to_coordinates(vertex.next - vertex.previous));
}

std::vector<Segment> borders_with_portals(const Shape& area, std::span<const Shape> cuts,
                                          std::span<const CostRegion> regions,
                                          std::span<const Segment> lines) {
  constexpr double kClosestPortals = 0.5;  // m
  constexpr double kMaxPortals = 2000.0;   // The work of a search grows with their square.
  if (regions.empty() || area.empty()) return area.borders_with(cuts, {}, 0.0, lines);
  const Shape near = area.box(1.0);
  std::vector<Shape> shapes;
  double metres = 0.0;
  for (const CostRegion& region : regions) {
    metres += shapes.emplace_back(region.shape.within(near)).metres_around();
  }
  return area.borders_with(cuts, shapes, std::max(kClosestPortals, metres / kMaxPortals), lines);
}

}  // namespace

RouteMesh::RouteMesh(const Shape& area, std::span<const Shape> cuts,
                     std::span<const CostRegion> regions, std::span<const Segment> lines,
                     const Workers& workers)
    : Navmesh(borders_with_portals(area, cuts, regions, lines), area, workers),
      passages_(vertices().size(), 0.0F) {
  price(regions);
  // Each search has an array as long as the mesh, so there is only one for each thread.
  const size_t grain = std::max<size_t>(passages_.size() / workers.threads() + 1, 4096);
  workers.for_ranges(passages_.size(), grain, [&](size_t begin, size_t end) {
    PassageSearch search(*this);
    for (auto vertex = static_cast<uint32_t>(begin); vertex < end; ++vertex) {
      if (!vertices()[vertex].juts() ||
          (is_cost_portal(vertex) && is_nearly_straight(vertices()[vertex])))
        continue;
      passages_[vertex] = static_cast<float>(search.metres_from(vertex));
    }
  });
}

void RouteMesh::price(std::span<const CostRegion> regions) {
  if (regions.empty()) return;
  costs_.assign(triangles().size(), 1.0F);
  for (const CostRegion& region : regions) {
    for (const int32_t triangle : triangles_in(region.shape)) costs_[triangle] = region.cost;
  }
  if (std::ranges::all_of(costs_, [](float cost) { return cost == 1.0F; })) return costs_.clear();
  least_cost_ = std::ranges::min(costs_);
  cost_portals_.assign(vertices().size(), false);
  for (int32_t triangle = 0; triangle < std::ssize(costs_); ++triangle) {
    for (int edge = 0; edge < 3; ++edge) {
      if (is_border({triangle, edge})) cost_portals_[vertex_at({triangle, edge})] = true;
    }
  }
}

Corner RouteMesh::corner_at(uint32_t vertex, Coordinates onward, bool turns_left,
                            double remaining) const {
  // Never zero, because the sign says which way the route turns.
  const float passage = std::max(passages_[vertex], kMetresPerTick);
  return {vertices()[vertex].at,
          {0, 0},
          direction_of(onward),
          static_cast<float>(remaining),
          turns_left ? passage : -passage};
}

}  // namespace vrimmel
