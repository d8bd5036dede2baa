// Agents are sorted into cells, and the cells of an endless grid are wrapped onto one table:
//
//     key = (row * row_stride + column) mod table size
//
// Memory follows the crowd, not the area. Far-off cells may share a key, which costs a distance
// test and changes no result. The key is linear, so for every agent the cells of one row are
// adjacent in memory and the next row lies `row_stride` keys on.
#pragma once

#include "core/point.hpp"

namespace vrimmel {

inline constexpr int kRowShift = 14;     ///< Rows of 1.64 m: a 3 m search spans five.
inline constexpr int kColumnShift = 13;  ///< Columns of 0.82 m, to trim each row closely.

/// From this many agents in a cell (24 per m²), subcells are faster than testing every agent.
inline constexpr uint32_t kCrowdedCell = 32;

/// The number of cells that one block of a GPU's threads scans.
inline constexpr uint32_t kScanTile = 2048;

/// The neighbour search method, on which no result depends. The last two are for comparison.
enum class CellSearch : uint8_t { adaptive, uniform, brute_force };

struct CellGrid {
  uint32_t size;  ///< A power of two.
  uint32_t row_stride;
  /// A search may span this many keys in each row without meeting a cell twice.
  uint32_t widest_span;
  uint32_t crowded;  ///< A cell with this many agents is split.
  CellSearch search;

  VRIMMEL_HD uint32_t key(int32_t row, int32_t column) const {
    return (static_cast<uint32_t>(row) * row_stride + static_cast<uint32_t>(column)) & (size - 1);
  }
  VRIMMEL_HD uint32_t key_of(Point point) const {
    return key(point.y >> kRowShift, point.x >> kColumnShift);
  }
};

/// Calls `visit(begin, end)` with the slots of `cells` consecutive cells: twice if they wrap at the
/// table's end.
template <class Starts, class Visit>
VRIMMEL_HD void for_runs_in_cells(const CellGrid& grid, Starts starts, uint32_t first_key,
                                  uint32_t cells, Visit&& visit) {
  for (uint32_t key = first_key & (grid.size - 1); cells > 0; key = 0) {
    const uint32_t run = cells < grid.size - key ? cells : grid.size - key;
    visit(starts[key], starts[key + run]);
    cells -= run;
  }
}

/// Adapts a visitor of slots to one of slot ranges.
template <class Visit>
struct EachInRun {
  Visit& visit;  // NOLINT(*-avoid-const-or-ref-data-members): it lives for one call.
  VRIMMEL_HD void operator()(uint32_t begin, uint32_t end) const {
    for (uint32_t slot = begin; slot < end; ++slot) visit(slot);
  }
};

template <class Starts, class Visit>
VRIMMEL_HD void for_slots_in_cells(const CellGrid& grid, Starts starts, uint32_t first_key,
                                   uint32_t cells, Visit&& visit) {
  for_runs_in_cells(grid, starts, first_key, cells, EachInRun<Visit>{visit});
}

/// Rows are searched outward from the agent's: 0, 1, -1, 2, -2, ...
VRIMMEL_HD int32_t next_row_outward(int32_t row) {
  return row > 0 ? -row : 1 - row;
}

/// `crowd` bounds the number of agents, `extent` is the plan's size and `range` the longest
/// search, both in ticks. The table grows by up to `most_growth` times if the plan then fits it. No
/// result depends on the choice.
inline CellGrid choose_cell_grid(uint32_t crowd, Point extent, int32_t range, CellSearch search,
                                 uint32_t most_growth = 1) {
  constexpr uint64_t kMostToGrowTo = 1U << 20U;  // A larger table would leave the cache.
  const uint32_t rows_searched = 2 * ((range >> kRowShift) + 1);
  const uint32_t narrowest_span = 2 * ((range >> kColumnShift) + 2) + 64;
  const uint64_t rows = (extent.y >> kRowShift) + 2;
  const uint64_t columns = (extent.x >> kColumnShift) + 2;

  CellGrid grid{512, 0, 0, search == CellSearch::adaptive ? kCrowdedCell : ~0U, search};
  while (grid.size < crowd + crowd / 2) grid.size *= 2;
  const uint64_t fitted = columns > narrowest_span ? columns : narrowest_span;
  if (fitted * rows <= uint64_t{grid.size} * most_growth && fitted * rows <= kMostToGrowTo) {
    while (grid.size < fitted * rows) grid.size *= 2;
  }
  for (;; grid.size *= 2) {
    // A plan that fits is laid out row by row. Otherwise the golden ratio spreads any run of
    // rows evenly over the table, whatever shape the crowd has.
    grid.row_stride = static_cast<uint32_t>(
        fitted * rows <= grid.size ? fitted : (uint64_t{grid.size} * 0x9e3779b9U) >> 32U);
    grid.widest_span = grid.size;
    for (uint32_t apart = 1; apart <= rows_searched; ++apart) {
      const uint32_t ahead = (apart * grid.row_stride) & (grid.size - 1);
      const uint32_t gap = ahead < grid.size - ahead ? ahead : grid.size - ahead;
      if (gap < grid.widest_span) grid.widest_span = gap;
    }
    if (grid.widest_span >= narrowest_span) return grid;
  }
}

}  // namespace vrimmel
