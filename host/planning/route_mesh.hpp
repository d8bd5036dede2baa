#pragma once

#include "navmesh/navmesh.hpp"
#include "routing/goal.hpp"

namespace vrimmel {

struct CostRegion {
  Shape shape;
  float cost;  ///< The cost of a metre in the region, against 1 elsewhere.
};

/// A navmesh with the passage width at each corner and a cost for each triangle. A route passes
/// from one cost to another at a cost portal: a vertex on the border between them.
class RouteMesh : public Navmesh {
 public:
  /// Passages are measured up to this width, in metres.
  static constexpr double kWidestPassage = 20.0;

  /// Where regions overlap, the last counts. No triangle straddles one of `lines`.
  explicit RouteMesh(const Shape& area, std::span<const Shape> cuts = {},
                     std::span<const CostRegion> regions = {}, std::span<const Segment> lines = {},
                     const Workers& workers = Workers::serial());

  bool has_costs() const { return !costs_.empty(); }
  float cost_of(int32_t triangle) const { return has_costs() ? costs_[triangle] : 1.0F; }
  float least_cost() const { return least_cost_; }
  /// Whether the cost changes across an edge.
  bool is_border(MeshCorner edge) const {
    const int32_t beyond = triangles()[edge.triangle].across[edge.corner];
    return has_costs() && beyond != kNone && costs_[beyond] != costs_[edge.triangle];
  }
  bool is_cost_portal(uint32_t vertex) const { return has_costs() && cost_portals_[vertex]; }
  bool can_turn_at(uint32_t vertex) const {
    return vertices()[vertex].juts() || is_cost_portal(vertex);
  }

  /// The distance from a reflex vertex to the nearest wall that it faces.
  float passage_at(uint32_t vertex) const { return passages_[vertex]; }

  /// A vertex as a corner of a route that goes on along `onward`.
  Corner corner_at(uint32_t vertex, Coordinates onward, bool turns_left, double remaining) const;

 private:
  void price(std::span<const CostRegion> regions);

  std::vector<float> passages_;
  std::vector<float> costs_;
  std::vector<bool> cost_portals_;
  float least_cost_ = 1.0F;
};

inline Vec2 direction_of(Coordinates offset) {
  const double size = norm(offset);
  if (size == 0.0) return {0.0F, 0.0F};
  return {static_cast<float>(offset.x / size), static_cast<float>(offset.y / size)};
}

}  // namespace vrimmel
