#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "bake/parties.hpp"
#include "navmesh/navmesh.hpp"

namespace vrimmel {

/// Triangles to pick random points in.
class SpawnArea {
 public:
  /// `mesh` has the triangles, and must outlive this. Only connects() needs it.
  explicit SpawnArea(std::vector<Triangle> triangles, const Navmesh* mesh = nullptr);

  const std::vector<Triangle>& triangles() const { return triangles_; }

  /// Uniform over the floor, for three numbers that are uniform in [0, 1).
  Point point_at(const std::array<double, 3>& shares) const;
  /// Whether the straight line from a point of the floor to another point stays on the floor.
  bool connects(Point from, Point to) const;

 private:
  const Navmesh* mesh_;
  std::vector<Triangle> triangles_;
  std::vector<double> area_up_to_;
};

/// Places agents at random, overlapping neither each other nor those already placed. The members of
/// a party are placed beside one another.
class Placer {
 public:
  Placer(uint64_t seed, const Parties& parties, float greatest_radius);

  void occupy(Point point, float radius);

  /// Places one person for each of `radii` with their centre in `ground`. If they do not fit, it
  /// returns as many points as do. Their ids, from `first_id`, key the random numbers.
  std::vector<Point> place(const SpawnArea& ground, std::span<const float> radii,
                           uint32_t first_id);
  /// Where an agent of a source tries to enter. `earlier` has the points of the ids before it.
  Point entry_point(const SpawnArea& ground, std::span<const Point> earlier, float radius,
                    uint32_t id) const;

 private:
  struct Disc {
    Point centre;
    float radius;
    uint32_t previous_in_cell;
  };

  std::optional<Point> candidate(const SpawnArea& ground, std::span<const Point> earlier,
                                 float radius, uint64_t attempt, uint32_t id) const;
  Point cell_of(Point point) const;
  bool is_free(Point point, float radius) const;
  void forget_all_from(size_t first);
  std::vector<Point> scatter(const SpawnArea& ground, std::span<const float> radii,
                             uint32_t first_id);
  std::vector<Point> free_lattice_points(std::span<const Triangle> ground, double spacing,
                                         float radius) const;
  std::vector<Point> pack(std::span<const Triangle> ground, std::span<const float> radii,
                          uint32_t first_id);

  uint64_t seed_;
  const Parties& parties_;
  double cell_size_;
  std::vector<Disc> discs_;
  std::unordered_map<uint64_t, uint32_t> last_in_cell_;
};

}  // namespace vrimmel
