// The moves between cells, with lengths and costs counted in cells.
#pragma once

#include <array>

#include "grid/grid.hpp"

namespace vrimmel {

/// Rounded to 32 binary places, so that sums are exact and equal paths tie.
inline constexpr double kDiagonal = 6074001000.0 * 0x1p-32;
inline constexpr double kKnightsMove = 9603838835.0 * 0x1p-32;

inline Point sign_of(Point way) {
  return {std::clamp(way.x, -1, 1), std::clamp(way.y, -1, 1)};
}

inline double octile_length(Point way) {
  const auto [shorter, longer] = std::minmax({std::abs(way.x), std::abs(way.y)});
  return longer + (kDiagonal - 1.0) * shorter;
}

/// A move needs every cell free that it touches, so it cuts no corner. It costs its length times
/// the mean cost of the cells that it runs through. The grid must outlive this.
class Moves {
 public:
  /// A knight's move passes a corner at 0.22 cells; `is_wide` keeps it half a cell from any.
  Moves(const Grid& grid, int neighbours, bool is_wide);

  /// Calls step(next, cost).
  template <class Step>
  void from(uint32_t cell, Step step) const {
    for (uint32_t open = allowed_[cell]; open != 0; open &= open - 1) {
      const Move& move = moves_[std::countr_zero(open)];
      step(cell + move.offset, grid_.has_costs() ? cost_of(cell, move) : move.length);
    }
  }

  double least_cost() const { return least_cost_; }
  double greatest_cost() const { return greatest_cost_; }
  size_t bytes() const { return bytes_in(allowed_); }

 private:
  struct Move {
    int32_t offset;
    double length;
    std::array<int32_t, 2> through;  ///< Half of the move lies in these, and half in its ends.
  };

  double cost_of(uint32_t cell, const Move& move) const {
    const double ends = double{grid_.cost_of(cell)} + grid_.cost_of(cell + move.offset);
    const double middle =
        double{grid_.cost_of(cell + move.through[0])} + grid_.cost_of(cell + move.through[1]);
    return 0.25 * (ends + middle) * move.length;
  }

  const Grid& grid_;
  std::array<Move, 16> moves_{};
  std::vector<uint16_t> allowed_;
  double least_cost_ = kNoWay;
  double greatest_cost_ = 0.0;
};

}  // namespace vrimmel
