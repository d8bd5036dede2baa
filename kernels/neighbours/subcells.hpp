// A crowded cell is split into square subcells, more of them the fuller it is. That only orders the
// cell's slots, which stay contiguous, so a search that ignores subcells is still correct.
#pragma once

#include <numbers>

#include "state/world.hpp"

namespace vrimmel {

class Cell {
 public:
  /// Valid only after the counting sort's prefix sum.
  VRIMMEL_HD Cell(const World& world, uint32_t key)
      : Cell(world.grid, world.cell_starts[key],
             world.cell_starts[key + 1] - world.cell_starts[key]) {}
  VRIMMEL_HD Cell(const CellGrid& grid, uint32_t first, uint32_t count)
      : first_(first), count_(count) {
    if (count_ < grid.crowded) return;
    level_ = 1;
    while (level_ < kDeepest && kLeastPerSubcell * 4 * subcells() <= count_) ++level_;
  }

  VRIMMEL_HD bool is_split() const { return level_ > 0; }
  VRIMMEL_HD uint32_t first() const { return first_; }
  VRIMMEL_HD uint32_t end() const { return first_ + count_; }
  VRIMMEL_HD uint32_t subcells() const { return 2U << (2 * level_); }

  /// The first slot of each subcell, row by row, then the cell's end. There are fewer than half as
  /// many entries as agents, so storing them at half the first slot overlaps no other cell's.
  VRIMMEL_HD View<uint32_t> starts(const World& world) const {
    return world.subcell_starts.from(first_ / 2).first(subcells() + 1);
  }

  VRIMMEL_HD uint32_t subcell_of(Point point) const {
    return subcell_at(point.x & (kWidth - 1), point.y & (kHeight - 1));
  }

  /// A squared radius in ticks that holds over twice kMaxNeighbours at this cell's density.
  VRIMMEL_HD float likely_limit() const {
    constexpr float kDiscPerAgent =
        2.25F * kMaxNeighbours / std::numbers::pi_v<float> * kWidth * kHeight;
    return kDiscPerAgent / static_cast<float>(count_);
  }

  /// Calls `visit(begin, end)` with runs of slots that cover a box, given from the cell's corner.
  template <class Visit>
  VRIMMEL_HD void for_runs_in(const World& world, Point low, Point high, Visit&& visit) const {
    const int32_t left = low.x > 0 ? low.x : 0;
    const int32_t right = high.x < kWidth ? high.x : kWidth - 1;
    const int32_t top = high.y < kHeight ? high.y : kHeight - 1;
    const int32_t side = is_split() ? kWidth >> level_ : kHeight;
    for (int32_t y = low.y > 0 ? low.y & -side : 0; y <= top; y += side) {
      visit(is_split() ? starts(world)[subcell_at(left, y)] : first(),
            is_split() ? starts(world)[subcell_at(right, y) + 1] : end());
    }
  }

 private:
  static constexpr int32_t kWidth = 1 << kColumnShift;
  static constexpr int32_t kHeight = 1 << kRowShift;
  static constexpr int kDeepest = 8;  ///< Subcells of 3 mm.
  static constexpr uint32_t kLeastPerSubcell = 3;
  static_assert(kHeight == 2 * kWidth && kCrowdedCell >= 8 * kLeastPerSubcell);

  VRIMMEL_HD uint32_t subcell_at(int32_t x, int32_t y) const {
    const int shift = kColumnShift - level_;
    return static_cast<uint32_t>((y >> shift) << level_ | x >> shift);
  }

  uint32_t first_;
  uint32_t count_;
  int level_ = 0;
};

/// Calls `visit(begin, end)` with disjoint slot ranges that cover every agent in a box. The box may
/// reach no farther from any one cell than the longest search does.
template <class Visit>
VRIMMEL_HD void for_runs_in_box(const World& world, Point low, Point high, Visit&& visit) {
  for (int32_t row = low.y >> kRowShift; row <= high.y >> kRowShift; ++row) {
    for (int32_t column = low.x >> kColumnShift; column <= high.x >> kColumnShift; ++column) {
      const Point corner{column << kColumnShift, row << kRowShift};
      Cell(world, world.grid.key(row, column))
          .for_runs_in(world, low - corner, high - corner, visit);
    }
  }
}

}  // namespace vrimmel
