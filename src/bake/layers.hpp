// A plan as each group has it. To a group, the regions that are closed to it are obstacles, so it
// walks on a layer of its own: the plan less those regions. Layer 0 is the plan itself.
#pragma once

#include <deque>

#include "bake/plan.hpp"
#include "planning/route_mesh.hpp"

namespace vrimmel {

class Layers {
 public:
  /// The plan must outlive this. Throws InputError.
  Layers(const Plan& plan, std::vector<Region> regions, std::vector<std::string>& warnings);

  /// Groups to which the same regions are closed share one.
  uint32_t layer_for(std::string_view group);

  uint32_t count() const { return static_cast<uint32_t>(closed_.size()); }
  const Plan& operator[](uint32_t layer) const { return layer == 0 ? plan_ : plans_[layer - 1]; }
  /// In the list of all layers' triangles.
  int32_t first_triangle(uint32_t layer) const { return first_triangles_[layer]; }

  const std::vector<CostRegion>& costs() const { return costs_; }
  std::vector<Shape> closed_in(uint32_t layer) const;

  /// Why a layer does not hold a position, and what to do; it completes "the start (1, 2) ...".
  std::string why_outside(uint32_t layer, Position position) const;

 private:
  const Plan& plan_;
  std::vector<Region> regions_;
  std::vector<Shape> shapes_;
  std::vector<CostRegion> costs_;
  std::vector<std::vector<size_t>> closed_{{}};
  std::deque<Plan> plans_;
  std::vector<int32_t> first_triangles_{0};
};

}  // namespace vrimmel
