#pragma once

#include <optional>

#include "geometry/shape.hpp"
#include "search/search.hpp"

namespace vrimmel {

/// Square cells, each free or blocked. They are numbered row by row, with a blocked margin that no
/// move can reach across.
class Grid {
 public:
  /// Jump distances are kept in 16 bits, and a search takes 16 bytes for each cell and thread.
  static constexpr int32_t kMostAcross = 32'000;
  static constexpr int64_t kMostCells = int64_t{1} << 26U;

  /// Starts all blocked. `corner` is the grid's lowest corner, and `cell` the cell width, in ticks.
  Grid(int32_t columns, int32_t rows, Coordinates corner, double cell)
      : columns_(columns),
        rows_(rows),
        corner_(corner),
        cell_(cell),
        free_(stride() * (rows + 2 * kMargin), 0) {}

  int32_t columns() const { return columns_; }
  int32_t rows() const { return rows_; }
  double cell() const { return cell_; }
  uint32_t size() const { return static_cast<uint32_t>(free_.size()); }

  int32_t stride() const { return columns_ + 2 * kMargin; }
  int32_t offset_of(Point step) const { return step.y * stride() + step.x; }
  uint32_t index_of(Point cell) const { return offset_of(cell + Point{kMargin, kMargin}); }
  Point cell_of(uint32_t index) const {
    const auto width = static_cast<uint32_t>(stride());
    return {static_cast<int32_t>(index % width) - kMargin,
            static_cast<int32_t>(index / width) - kMargin};
  }

  bool has(Point cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < columns_ && cell.y < rows_;
  }
  Coordinates corner_of(Point cell) const { return corner_ + to_coordinates(cell) * cell_; }
  Coordinates centre_of(Point cell) const {
    return corner_ + (to_coordinates(cell) + Coordinates{0.5, 0.5}) * cell_;
  }
  /// Returns a cell of the margin for a point outside the grid.
  Point cell_at(Coordinates point) const;
  /// A point on the edge of a free cell counts as in it.
  std::optional<uint32_t> free_cell_at(Coordinates point) const;

  bool is_free(uint32_t index) const { return free_[index] != 0; }
  bool has_costs() const { return !costs_.empty(); }
  float cost_of(uint32_t index) const { return has_costs() ? costs_[index] : 1.0F; }

  void open(uint32_t index, float cost = 1.0F);
  void block(uint32_t index) { free_[index] = 0; }

  /// Labels the connected components of free cells within each square of `block` by `block` cells.
  /// Blocked cells get kNoNode.
  std::vector<uint32_t> number_parts(int32_t block = kMostAcross) const;

  size_t bytes() const { return bytes_in(free_) + bytes_in(costs_); }

 private:
  static constexpr int32_t kMargin = 2;

  int32_t columns_;
  int32_t rows_;
  Coordinates corner_;
  double cell_;
  std::vector<uint8_t> free_;
  std::vector<float> costs_;
};

/// The borders of the free cells. Two that touch at a corner alone are not joined there.
std::vector<Outline> outlines_of(const Grid& grid);

}  // namespace vrimmel
