#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "navmesh/navmesh.hpp"

namespace vrimmel {

/// Triangles to pick random points in.
class Floor {
 public:
  explicit Floor(std::vector<Triangle> triangles);

  const std::vector<Triangle>& triangles() const { return triangles_; }

  /// Uniform over the floor, for three numbers that are uniform in [0, 1).
  Point point_at(const std::array<double, 3>& shares) const;

 private:
  std::vector<Triangle> triangles_;
  std::vector<double> area_up_to_;
};

/// The candidate start position of agent `id` at the given attempt.
Point random_start(const Floor& floor, uint64_t seed, uint64_t attempt, uint32_t id);

/// Places agents at random, overlapping neither each other nor those already placed.
class Placer {
 public:
  Placer(uint64_t seed, float greatest_radius);

  void occupy(Point point, float radius);

  /// Places one person for each of `radii` with their centre in `ground`. If they do not fit, it
  /// returns as many points as do. Their ids, from `first_id`, key the random numbers.
  std::vector<Point> place(const Floor& ground, std::span<const float> radii, uint32_t first_id);

 private:
  struct Disc {
    Point centre;
    float radius;
    uint32_t previous_in_cell;
  };

  Point cell_of(Point point) const;
  bool is_free(Point point, float radius) const;
  void forget_all_from(size_t first);
  std::vector<Point> scatter(const Floor& ground, std::span<const float> radii, uint32_t first_id);
  std::vector<Point> free_lattice_points(std::span<const Triangle> ground, double spacing,
                                         float radius) const;
  std::vector<Point> pack(std::span<const Triangle> ground, std::span<const float> radii,
                          uint32_t first_id);

  uint64_t seed_;
  double cell_size_;
  std::vector<Disc> discs_;
  std::unordered_map<uint64_t, uint32_t> last_in_cell_;
};

}  // namespace vrimmel
