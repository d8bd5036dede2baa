#include "planning/sight.hpp"

#include <algorithm>

namespace vrimmel {
namespace {

class LineWalk {
 public:
  LineWalk(const RouteMesh& mesh, Point from, Point to) : mesh_(mesh), from_(from), to_(to) {}

  std::optional<Crossing> from_triangle(int32_t at, std::vector<int32_t>* passed) {
    for (;;) {
      if (passed != nullptr) passed->push_back(at);
      const Triangle& triangle = mesh_.triangles()[at];
      const int edge = leaving_edge(triangle, from_, to_);
      if (edge == kNone) {
        pay(at, 1.0);
        return Crossing{{to_, at}, cost_ * norm(to_coordinates(to_ - from_))};
      }
      const Point a = triangle.corner[edge];
      const Point b = triangle.corner[next_of(edge)];
      const auto before = static_cast<double>(side_of(a, b, from_));
      pay(at, before / (before - static_cast<double>(side_of(a, b, to_))));
      if (side_of(from_, to_, a) == 0) {
        at = beyond_vertex({at, edge});
      } else if (side_of(from_, to_, b) == 0) {
        at = beyond_vertex({at, next_of(edge)});
      } else {
        at = triangle.across[edge];
      }
      if (at == kNone) return std::nullopt;
    }
  }

 private:
  /// Adds the cost of the line within triangle `at`, up to the fraction `share` of its length.
  void pay(int32_t at, double share) {
    float rate = mesh_.cost_of(at);
    const Triangle& triangle = mesh_.triangles()[at];
    for (int edge = 0; mesh_.has_costs() && edge < 3; ++edge) {
      if (triangle.across[edge] != kNone && side_of(from_, to_, triangle.corner[edge]) == 0 &&
          side_of(from_, to_, triangle.corner[next_of(edge)]) == 0) {
        rate = std::min(rate, mesh_.cost_of(triangle.across[edge]));
      }
    }
    cost_ += rate * (share - paid_);
    paid_ = share;
  }

  int32_t beyond_vertex(MeshCorner at) const {
    const Point vertex = mesh_.point_at(at);
    for (const MeshCorner& around : mesh_.fan_of(mesh_.vertex_at(at))) {
      const Triangle& triangle = mesh_.triangles()[around.triangle];
      if (side_of(vertex, triangle.corner[next_of(around.corner)], to_) >= 0 &&
          side_of(vertex, triangle.corner[previous_of(around.corner)], to_) <= 0) {
        return around.triangle;
      }
    }
    return kNone;
  }

  const RouteMesh& mesh_;
  Point from_;
  Point to_;
  double paid_ = 0.0;
  double cost_ = 0.0;
};

}  // namespace

std::optional<Crossing> cross_straight(const RouteMesh& mesh, Place from, Point to,
                                       std::vector<int32_t>* triangles) {
  return LineWalk(mesh, from.point, to).from_triangle(from.triangle, triangles);
}

}  // namespace vrimmel
