#include "grid/moves.hpp"

namespace vrimmel {

Moves::Moves(const Grid& grid, int neighbours, bool is_wide)
    : grid_(grid), allowed_(grid.size(), 0) {
  constexpr std::array<Point, 4> kKinds{{{1, 0}, {1, 1}, {2, 1}, {1, 2}}};
  constexpr std::array<double, 4> kLengths{1.0, kDiagonal, kKnightsMove, kKnightsMove};
  for (int i = 0; i < neighbours; ++i) {
    Point way = kKinds[i / 4];
    for (int turn = 0; turn < i % 4; ++turn) way = left_of(way);
    const int32_t offset = grid.offset_of(way);
    const int32_t halfway = grid.offset_of({way.x / 2, way.y / 2});
    const Move move = moves_[i] = {offset, kLengths[i / 4], {halfway, offset - halfway}};

    const bool needs_box = i < 8 || is_wide;
    const std::array<int32_t, 5> needed{offset, move.through[0], move.through[1],
                                        needs_box ? grid.offset_of({way.x, 0}) : 0,
                                        needs_box ? grid.offset_of({0, way.y}) : 0};
    for (uint32_t cell = 0; cell < grid.size(); ++cell) {
      if (grid.is_free(cell) &&
          std::ranges::all_of(needed, [&](int32_t other) { return grid.is_free(cell + other); })) {
        allowed_[cell] |= 1U << i;
      }
    }
  }
  for (uint32_t cell = 0; cell < grid.size(); ++cell) {
    if (!grid.is_free(cell)) continue;
    least_cost_ = std::min<double>(least_cost_, grid.cost_of(cell));
    greatest_cost_ = std::max<double>(greatest_cost_, grid.cost_of(cell));
  }
}

}  // namespace vrimmel
