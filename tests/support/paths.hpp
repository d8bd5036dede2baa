// Random plans for the planners, and checks of a path by brute force.
#pragma once

#include <array>

#include "support/plain_geometry.hpp"
#include "vrimmel/paths.hpp"

namespace vrimmel::test {

inline constexpr std::array kPublishedMaps{"arena",        "16room_000",    "Aftershock",
                                           "Berlin_0_256", "Paris_1_512",   "brc202d",
                                           "maze512-8-0",  "random512-10-0"};

CellMap random_cells(Dice& dice, uint32_t size, double blocked_share);

/// A square of 24 m with obstacles.
class RandomPlan {
 public:
  explicit RandomPlan(uint64_t seed);

  void add_costly_regions(int count);

  /// Half of them on whole metres, where they line up with corners and lie on mesh edges.
  Position any_position(double clearance = 0.0);
  Coordinates ticks_of(Position position) const {
    return frame_.to_ticks({position.x, position.y});
  }

  /// The oracle lets a path slip through a point where two obstacles touch; a mesh does not.
  bool has_pinch() const;
  bool holds(const std::vector<Position>& path) const;
  double clearance_of(const std::vector<Position>& path) const;
  /// From samples a millimetre apart, each at the cheaper of its two sides.
  double sampled_cost_of(const std::vector<Position>& path) const;

  Terrain terrain;
  std::vector<Line> walls_in_ticks;

 private:
  double cost_at(Coordinates metres) const;

  Dice dice_;
  CoordinateFrame frame_;
  std::vector<std::vector<Line>> region_borders_;
};

}  // namespace vrimmel::test
