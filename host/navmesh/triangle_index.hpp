#pragma once

#include <memory>
#include <span>
#include <vector>

#include "mesh/walk.hpp"

namespace vrimmel {

/// An R-tree over the triangles' boxes.
class TriangleIndex {
 public:
  /// A box and a number, and a share of the nodes above them.
  static constexpr size_t kBytesPerTriangle = 48;

  explicit TriangleIndex(std::span<const Triangle> triangles);
  TriangleIndex(const TriangleIndex&) = delete;
  TriangleIndex& operator=(const TriangleIndex&) = delete;
  ~TriangleIndex();

  /// The triangles whose box comes within `ticks` of `point` in x and y, in no particular order.
  /// The list is valid until this thread's next call.
  std::span<const int32_t> near(Point point, int32_t ticks) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace vrimmel
