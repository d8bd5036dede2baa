#include "planning/landmarks.hpp"

#include "planning/goal_tree.hpp"

namespace vrimmel {
namespace {

uint32_t vertex_of_largest_piece(const RouteMesh& mesh) {
  std::vector<size_t> sizes(mesh.piece_count());
  for (const MeshVertex& vertex : mesh.vertices()) ++sizes[mesh.piece_of(vertex.first.triangle)];
  const auto largest = static_cast<uint32_t>(std::ranges::max_element(sizes) - sizes.begin());
  uint32_t vertex = 0;
  while (mesh.piece_of(mesh.vertices()[vertex].first.triangle) != largest) ++vertex;
  return vertex;
}

std::vector<float> distances_from(const RouteMesh& mesh, uint32_t index) {
  const MeshVertex& vertex = mesh.vertices()[index];
  std::vector<float> distances =
      map_to_point(mesh, {vertex.at, vertex.first.triangle}).vertex_costs();
  std::ranges::replace(distances, static_cast<float>(kNoWay), 0.0F);
  distances[index] = 0.0F;
  return distances;
}

}  // namespace

std::optional<Landmarks> Landmarks::of(const RouteMesh& mesh) {
  constexpr double kLeastDetour = 1.03;
  if (mesh.vertices().empty()) return std::nullopt;
  const uint32_t first = vertex_of_largest_piece(mesh);
  std::vector<float> distances = distances_from(mesh, first);
  double walked = 0.0;
  double straight = 0.0;
  for (size_t i = 0; i < distances.size(); ++i) {
    walked += distances[i];
    if (distances[i] > 0.0F)
      straight += norm(to_coordinates(mesh.vertices()[i].at - mesh.vertices()[first].at));
  }
  if (walked < kLeastDetour * mesh.least_cost() * straight) return std::nullopt;
  return Landmarks(mesh, std::move(distances));
}

Landmarks::Landmarks(const RouteMesh& mesh, std::vector<float> from_nearest)
    : distances_(mesh.vertices().size()) {
  constexpr float kRoundingShare = 1e-6F;  // A few float ulps.
  for (size_t i = 0; i < kCount; ++i) {
    const std::vector<float> distances =
        distances_from(mesh, std::ranges::max_element(from_nearest) - from_nearest.begin());
    for (size_t vertex = 0; vertex < distances.size(); ++vertex) {
      distances_[vertex][i] = distances[vertex];
      from_nearest[vertex] =
          i == 0 ? distances[vertex] : std::min(from_nearest[vertex], distances[vertex]);
      rounding_ = std::max(rounding_, kRoundingShare * distances[vertex]);
    }
  }
}

Landmarks::Goal Landmarks::goal_at(const ConvexMesh& mesh, uint32_t polygon, Point goal) const {
  Goal bounds{};
  bounds.most.fill(static_cast<float>(kNoWay));
  for (uint32_t i = mesh.first_side(polygon); i < mesh.first_side(polygon + 1); ++i) {
    const PolygonSide& side = mesh.side(i);
    if (side.vertex == kNoNode) continue;
    const auto step =
        static_cast<float>(mesh.cost_of(polygon) * norm(to_coordinates(side.at - goal))) +
        rounding_;
    for (size_t k = 0; k < kCount; ++k) {
      bounds.least[k] = std::max(bounds.least[k], distances_[side.vertex][k] - step);
      bounds.most[k] = std::min(bounds.most[k], distances_[side.vertex][k] + step);
    }
  }
  return bounds;
}

}  // namespace vrimmel
