// The ground on which agents are placed at random. Groups and trips with the same area share it.
#pragma once

#include <functional>
#include <map>

#include "bake/placement.hpp"
#include "site/plan.hpp"

namespace vrimmel {

/// The part of `eroded` within a circle. If the centre is walkable, ground that a wall cuts off
/// from it within the circle is left out.
Shape ground_around(const Plan& plan, const Shape& eroded, Position centre, uint32_t level,
                    double radius);

class StartGround {
 public:
  /// The part of the ground from which a goal can be reached, and what is left out.
  struct Reachable {
    SpawnArea floor;
    double square_metres;  ///< Of the whole ground.
    double cut_off;
    Point example;  ///< A point of what is cut off.
  };

  /// The mesh must outlive this.
  explicit StartGround(const Navmesh& mesh) : mesh_(&mesh) {}
  explicit StartGround(const Shape& shape)
      : own_(std::make_unique<Navmesh>(shape)), mesh_(own_.get()) {}

  bool empty() const { return mesh_->triangles().empty(); }
  /// `has_way` is asked once for each connected piece.
  const Reachable& reachable(const std::function<bool(Point)>& has_way);

 private:
  std::unique_ptr<Navmesh> own_;
  const Navmesh* mesh_;
  std::vector<Point> samples_;                    ///< By piece.
  std::map<std::vector<bool>, Reachable> known_;  ///< By the pieces that have a way.
};

}  // namespace vrimmel
