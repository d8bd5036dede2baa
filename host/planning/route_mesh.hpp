#pragma once

#include "navmesh/navmesh.hpp"
#include "routing/goal.hpp"

namespace vrimmel {

/// A mesh to plan on, which knows how much room there is at each corner.
class RouteMesh : public Navmesh {
 public:
  /// Passages are measured up to this width, in metres.
  static constexpr double kWidestPassage = 20.0;

  explicit RouteMesh(const Shape& area, std::span<const Shape> cuts = {});

  /// The distance from a jutting vertex to the nearest wall that it faces.
  float passage_at(uint32_t vertex) const { return passages_[vertex]; }

  /// A vertex as a corner of a route that goes on along `onward`.
  Corner corner_at(uint32_t vertex, Coordinates onward, bool turns_left, double remaining) const;

 private:
  std::vector<float> passages_;
};

inline Vec2 direction_of(Coordinates offset) {
  const double size = norm(offset);
  if (size == 0.0) return {0.0F, 0.0F};
  return {static_cast<float>(offset.x / size), static_cast<float>(offset.y / size)};
}

}  // namespace vrimmel
