// A plan as each group has it. To a group, the regions that are closed to it are obstacles, so it
// walks on a layer of its own: the plan less those regions. Layer 0 is the plan itself.
#pragma once

#include <deque>

#include "planning/route_mesh.hpp"
#include "site/plan.hpp"

namespace vrimmel {

class AccessClasses {
 public:
  /// The plan must outlive this. Throws InputError.
  AccessClasses(const Plan& plan, std::vector<Region> regions, std::vector<std::string>& warnings);

  /// Groups to which the same regions are closed share one.
  uint32_t class_for(std::string_view group);

  uint32_t count() const { return static_cast<uint32_t>(closed_.size()); }
  const Plan& operator[](uint32_t access_class) const {
    return access_class == 0 ? plan_ : plans_[access_class - 1];
  }
  /// In the list of all layers' triangles.
  int32_t first_triangle(uint32_t access_class) const { return first_triangles_[access_class]; }

  const std::vector<CostRegion>& costs() const { return costs_; }
  std::vector<Shape> closed_in(uint32_t access_class) const;

  /// Why a layer does not hold a position, and what to do; it completes "the start (1, 2) ...".
  std::string why_outside(uint32_t access_class, Position position) const;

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
