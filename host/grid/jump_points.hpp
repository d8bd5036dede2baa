// Jump point search (Harabor and Grastien 2011), with the distances to the next jump point worked
// out beforehand and diagonal jump points left off the open list (Harabor and Grastien 2014). Of
// the many equal paths across open ground it follows one, diagonal first, and stops only at
// corners.
#pragma once

#include "grid/moves.hpp"

namespace vrimmel {

/// For 8 neighbours and equal costs.
class JumpTable {
 public:
  explicit JumpTable(const Grid& grid);

  /// Positive: the steps to the next jump point that way. Otherwise minus the steps to a wall.
  int32_t jump(uint32_t cell, Point way) const { return jumps_[cell][slot_of(way)]; }
  size_t bytes() const { return bytes_in(jumps_); }

 private:
  static size_t slot_of(Point way) {
    const int32_t square = 3 * way.y + way.x + 4;
    return square > 4 ? square - 1 : square;
  }
  void fill(const Grid& grid, Point way);

  std::vector<std::array<int16_t, 8>> jumps_;
};

/// Whether entering a cell along `way` gives a forced neighbour on that side.
inline bool opens_at(const Grid& grid, uint32_t cell, Point way, Point side) {
  return grid.is_free(cell + grid.offset_of(side)) &&
         !grid.is_free(cell + grid.offset_of(side - way));
}

class JumpSpace {
 public:
  JumpSpace(const Grid& grid, const JumpTable& table, const Search& search, uint32_t goal)
      : grid_(grid), table_(table), search_(search), goal_(goal), goal_cell_(grid.cell_of(goal)) {}

  template <class Step>
  void expand(uint32_t node, Step step) const {
    const Point cell = grid_.cell_of(node);
    if (search_.parent_of(node) == kNoNode) {
      for (const Point way : {Point{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
        go_straight(cell, way, 0.0, step);
        go_diagonally(cell, way + left_of(way), step);
      }
      return;
    }
    const Point leg = cell - grid_.cell_of(search_.parent_of(node));
    const Point way =
        sign_of(std::abs(leg.x) > std::abs(leg.y) ? Point{leg.x, 0} : Point{0, leg.y});
    go_straight(cell, way, 0.0, step);
    for (const Point side : {left_of(way), -left_of(way)}) {
      if (!opens_at(grid_, node, way, side)) continue;
      go_straight(cell, side, 0.0, step);
      go_diagonally(cell, way + side, step);
    }
  }

  /// Where the leg between two nodes stops being diagonal.
  static Point bend_between(Point from, Point to) {
    return from + sign_of(to - from) * std::min(std::abs(to.x - from.x), std::abs(to.y - from.y));
  }

 private:
  template <class Step>
  void go_straight(Point cell, Point way, double cost, Step& step) const {
    const uint32_t index = grid_.index_of(cell);
    const int32_t jump = table_.jump(index, way);
    const int32_t to_goal = dot(goal_cell_ - cell, way);
    if (cross(goal_cell_ - cell, way) == 0 && to_goal >= 0 && to_goal <= std::abs(jump)) {
      step(goal_, cost + to_goal);
    } else if (jump > 0) {
      step(index + jump * grid_.offset_of(way), cost + jump);
    }
  }

  template <class Step>
  void go_diagonally(Point from, Point way, Step& step) const {
    // It also stops once in the goal's row or column.
    const int32_t level =
        std::min((goal_cell_.x - from.x) * way.x, (goal_cell_.y - from.y) * way.y);
    for (int32_t steps = 0;;) {
      const int32_t jump = table_.jump(grid_.index_of(from + way * steps), way);
      if (level > steps && level <= steps + std::abs(jump)) {
        steps = level;
      } else if (jump > 0) {
        steps += jump;
      } else {
        return;
      }
      go_straight(from + way * steps, {way.x, 0}, steps * kDiagonal, step);
      go_straight(from + way * steps, {0, way.y}, steps * kDiagonal, step);
    }
  }

  const Grid& grid_;
  const JumpTable& table_;
  const Search& search_;
  uint32_t goal_;
  Point goal_cell_;
};

}  // namespace vrimmel
