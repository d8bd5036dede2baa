// The definition of an agent's neighbours: the nearest within range, in order of (distance, id).
#pragma once

#include <array>

#include "step/world.hpp"

namespace vrimmel {

/// In ticks squared. Every neighbour search compares exactly this value.
template <class I>
VRIMMEL_HD auto separation_squared(Pair<I> a, Pair<I> b) {
  const auto x = to_float(b.x - a.x);
  const auto y = to_float(b.y - a.y);
  return x * x + y * y;
}

VRIMMEL_HD float range_squared(const StepSettings& settings) {
  const float range = settings.neighbour_distance * kTicksPerMetre;
  return range * range;
}

/// How far to look along a row that lies `gap` ticks away, for anybody within the root of
/// `limit`. It errs on the long side of every rounding.
template <class F>
VRIMMEL_HD auto reach_along_row(F limit, F gap) {
  return truncated(square_root(greater(limit * 1.001F - gap * gap, F(0.0F)))) + 2;
}

/// The distance in ticks from `y` to the row that is `rows` above its own.
template <class I>
VRIMMEL_HD I gap_to_row(I y, int32_t rows) {
  constexpr int32_t kHeight = 1 << kRowShift;
  const I within = y & (kHeight - 1);
  if (rows == 0) return I(0);
  return rows > 0 ? I(rows * kHeight) - within : within - I((rows + 1) * kHeight);
}

/// Calls `visit` with at least every slot whose cell comes within the root of `limit()` of
/// `centre`. The limit may shrink as the search goes on.
template <class Limit, class Visit>
VRIMMEL_HD void for_slots_near(const World& world, Point centre, Limit&& limit, Visit&& visit) {
  for (int32_t row = 0, rows_missed = 0; rows_missed < 2; row = next_row_outward(row)) {
    const float gap = to_float(gap_to_row(centre.y, row));
    rows_missed = gap * gap > limit() ? rows_missed + 1 : 0;
    if (rows_missed > 0) continue;
    const int32_t reach = reach_along_row(limit(), gap);
    const int32_t first = (centre.x - reach) >> kColumnShift;
    const int32_t last = (centre.x + reach) >> kColumnShift;
    for_slots_in_cells(world.grid, world.cell_starts,
                       world.grid.key((centre.y >> kRowShift) + row, first), last - first + 1,
                       visit);
  }
}

/// Writes the neighbour list of `self`, from those that `admits` lets through.
template <class Admits>
VRIMMEL_HD void find_nearest(const World& world, Slot self, Admits&& admits) {
  struct Candidate {
    float separation;
    Slot slot;
  };
  const float range = range_squared(world.settings);
  std::array<Candidate, kMaxNeighbours> nearest;
  VRIMMEL_UNROLL
  for (int k = 0; k < kMaxNeighbours; ++k) nearest[k] = {range, self};

  const auto precedes = [&](Candidate a, Candidate b) {
    if (a.separation != b.separation) return a.separation < b.separation;
    return a.separation < range && world.agents.traits[a.slot].id < world.agents.traits[b.slot].id;
  };
  const Point centre = world.agents.body[self].position;
  for_slots_near(
      world, centre, [&] { return nearest[kMaxNeighbours - 1].separation; },
      [&](Slot slot) {
        const Point position = world.agents.body[slot].position;
        Candidate carried{separation_squared(centre, position), slot};
        if (slot == self || !precedes(carried, nearest[kMaxNeighbours - 1]) || !admits(slot)) {
          return;
        }
        // Every index is a constant once unrolled, so a GPU keeps the list in registers.
        VRIMMEL_UNROLL
        for (int k = 0; k < kMaxNeighbours; ++k) {
          if (!precedes(carried, nearest[k])) continue;
          const Candidate displaced = nearest[k];
          nearest[k] = carried;
          carried = displaced;
        }
      });
  VRIMMEL_UNROLL
  for (int k = 0; k < kMaxNeighbours; ++k) world.neighbour(self, k) = nearest[k].slot;
}

}  // namespace vrimmel
