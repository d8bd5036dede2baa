#include "grid/jump_points.hpp"

namespace vrimmel {

JumpTable::JumpTable(const Grid& grid) : jumps_(grid.size()) {
  // A diagonal stops where one of its straight ways has a jump point, so those come first.
  for (const Point way :
       {Point{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}) {
    fill(grid, way);
  }
}

void JumpTable::fill(const Grid& grid, Point way) {
  const int32_t offset = grid.offset_of(way);
  const bool is_diagonal = way.x != 0 && way.y != 0;
  for (uint32_t i = 0; i < grid.size(); ++i) {
    const uint32_t cell = offset < 0 ? i : grid.size() - 1 - i;
    const uint32_t next = cell + offset;
    if (!grid.is_free(cell) || !grid.is_free(next) || !grid.is_free(cell + way.x) ||
        !grid.is_free(next - way.x))
      continue;
    const bool stops = is_diagonal ? jump(next, {way.x, 0}) > 0 || jump(next, {0, way.y}) > 0
                                   : opens_at(grid, next, way, left_of(way)) ||
                                         opens_at(grid, next, way, -left_of(way));
    const int32_t onward = jump(next, way);
    jumps_[cell][slot_of(way)] = static_cast<int16_t>(stops ? 1 : onward + (onward > 0 ? 1 : -1));
  }
}

}  // namespace vrimmel
