// The ALT heuristic (Goldberg and Harrelson 2005), tighter than the straight line: two points are
// at least as far apart as their distances from any landmark differ.
#pragma once

#include <array>

#include "planning/convex_mesh.hpp"

namespace vrimmel {

class Landmarks {
 public:
  static constexpr size_t kCount = 16;
  using Distances = std::array<float, kCount>;

  /// The goal's distance from each landmark lies between these.
  struct Goal {
    Distances least;
    Distances most;
  };

  /// Places landmarks over the largest connected piece by farthest-point sampling. Returns nothing
  /// for a mesh on which the straight line is a good heuristic already.
  static std::optional<Landmarks> of(const RouteMesh& mesh);

  /// `polygon` holds the goal.
  Goal goal_at(const ConvexMesh& mesh, uint32_t polygon, Point goal) const;

  double estimate(uint32_t vertex, const Goal& goal) const {
    Distances bounds;
    for (size_t i = 0; i < kCount; ++i) {
      const float distance = distances_[vertex][i];
      bounds[i] = std::max(goal.least[i] - distance, distance - goal.most[i]);
    }
    // A pairwise reduction, which the compiler can vectorise.
    for (size_t half = kCount / 2; half > 0; half /= 2) {
      for (size_t i = 0; i < half; ++i) bounds[i] = std::max(bounds[i], bounds[i + half]);
    }
    return bounds[0];
  }

  size_t bytes() const { return bytes_in(distances_); }

 private:
  Landmarks(const RouteMesh& mesh, std::vector<float> from_nearest);

  std::vector<Distances> distances_;  ///< By vertex; zero in the other pieces.
  float rounding_ = 0.0F;
};

}  // namespace vrimmel
