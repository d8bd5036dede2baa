// A GPU's search for the neighbour lists of nearest.hpp. It first makes a shortlist of the agents
// within a guessed radius, which costs little for each candidate, and then sorts only those. The
// guess comes from the last step, and is corrected if it proves wrong, so no result depends on it.
#pragma once

#include <bit>

#include "core/thread_array.hpp"
#include "neighbours/nearest.hpp"

namespace vrimmel {

class ShortlistSearch {
 public:
  VRIMMEL_HD ShortlistSearch(const World& world, Slot self)
      : self_(self), centre_(world.agents.body[self].position) {}

  /// Calls `take(rank, slot)` for the agent's list and returns true, or gives up, and then the
  /// exact search is needed.
  template <class Take>
  VRIMMEL_HD bool run(const World& world, Take take) {
    if (world.grid.search == CellSearch::brute_force ||
        Cell(world, world.grid.key_of(centre_)).is_split() || !make_shortlist(world))
      return false;
    const Keys keys = sorted_keys(world);
    world.next_search_limits[self_] =
        count_ < kMaxNeighbours ? 0.0F : kMargin * std::bit_cast<float>(keys[kMaxNeighbours - 1]);
    if (has_near_tie(keys)) return false;
    std::array<Slot, kMaxNeighbours> list;
    VRIMMEL_UNROLL
    for (uint32_t rank = 0; rank < kMaxNeighbours; ++rank)
      list[rank] = rank < count_ ? shortlist_[keys[rank] % kCapacity] : self_;
    VRIMMEL_UNROLL
    for (int rank = 0; rank < kMaxNeighbours; ++rank) take(rank, list[rank]);
    return true;
  }

  /// The shortlist's memory, which `take` and whatever follows it may use.
  VRIMMEL_HD Slot& spare(int index) { return shortlist_[index]; }

 private:
  static constexpr uint32_t kCapacity = 32;
  static constexpr uint32_t kSortedAtOnce = 16;
  static constexpr uint32_t kLoadsAtOnce = 2;
  /// The area to search, over the one that held the neighbours in the last step.
  static constexpr float kMargin = 1.35F;

  /// A key is the high bits of a squared distance, followed by the index in the shortlist.
  using Keys = std::array<uint32_t, kSortedAtOnce>;

  /// Returns whether the shortlist is sure to hold all the neighbours.
  VRIMMEL_HD bool make_shortlist(const World& world) {
    constexpr int kMostTries = 4;
    constexpr float kWanted = 18.0F;
    const float range = range_squared(world.settings);
    const float guess = world.search_limits[self_];
    float limit = guess > 0.0F && guess < range ? guess : range;
    VRIMMEL_NO_UNROLL
    for (int tries = 0; tries < kMostTries; ++tries) {
      list_within(world, limit);
      if (count_ <= kCapacity && (count_ >= kMaxNeighbours || limit == range)) return true;
      limit = lesser(limit * kWanted / static_cast<float>(count_ + 1), range);
    }
    return false;
  }

  VRIMMEL_HD void list_within(const World& world, float limit) {
    count_ = 0;
    const int32_t reach = reach_along_row(limit, 0.0F);
    const int32_t top = (centre_.y + reach) >> kRowShift;
    VRIMMEL_NO_UNROLL
    for (int32_t row = (centre_.y - reach) >> kRowShift; row <= top; ++row) {
      const int32_t gap = gap_to_row(centre_.y, row - (centre_.y >> kRowShift));
      const int32_t along = reach_along_row(limit, to_float(gap));
      const int32_t first = (centre_.x - along) >> kColumnShift;
      const int32_t last = (centre_.x + along) >> kColumnShift;
      for_runs_in_cells(world.grid, world.cell_starts, world.grid.key(row, first), last - first + 1,
                        [&](Slot begin, Slot end) { offer(world, begin, end, limit); });
    }
  }

  /// A shortlist that overflows wraps around, and is of no use.
  VRIMMEL_HD void offer(const World& world, Slot begin, Slot end, float limit) {
    VRIMMEL_NO_UNROLL
    for (; begin < end; begin += kLoadsAtOnce) {
      std::array<Point, kLoadsAtOnce> at;
      VRIMMEL_UNROLL
      for (uint32_t i = 0; i < kLoadsAtOnce; ++i)
        at[i] = world.agents.body[i == 0 || begin + i < end ? begin + i : begin].position;
      VRIMMEL_UNROLL
      for (uint32_t i = 0; i < kLoadsAtOnce; ++i) {
        const bool is_near = separation_squared(centre_, at[i]) < limit;
        if (is_near && begin + i != self_ && begin + i < end)
          shortlist_[count_++ % kCapacity] = begin + i;
      }
    }
  }

  VRIMMEL_HD uint32_t key_of(const World& world, uint32_t index, Slot slot) const {
    const float separation = separation_squared(centre_, world.agents.body[slot].position);
    return std::bit_cast<uint32_t>(separation) / kCapacity * kCapacity + index;
  }

  /// The nearest in order, and one more to show whether the last place was a near tie.
  VRIMMEL_HD Keys sorted_keys(const World& world) {
    constexpr uint32_t kAbsent = 1U << 31U;
    Keys keys;
    VRIMMEL_UNROLL
    for (uint32_t i = 0; i < kSortedAtOnce; ++i) {
      const uint32_t key = key_of(world, i, i < count_ ? shortlist_[i] : self_);
      keys[i] = i < count_ ? key : kAbsent + i * kCapacity;
    }
    sort<0, kSortedAtOnce>(keys);
    VRIMMEL_NO_UNROLL
    for (uint32_t i = kSortedAtOnce; i < count_; ++i) {
      uint32_t key = key_of(world, i, shortlist_[i]);
      VRIMMEL_UNROLL
      for (int rank = 0; rank <= kMaxNeighbours; ++rank) put_in_order(keys[rank], key);
    }
    return keys;
  }

  VRIMMEL_HD static void put_in_order(uint32_t& low, uint32_t& high) {
    const uint32_t least = low < high ? low : high;
    high = low < high ? high : low;
    low = least;
  }

  /// Batcher's odd-even merge sort. Every index is a constant, so the keys stay in registers.
  template <uint32_t First, uint32_t Count>
  VRIMMEL_HD static void sort(Keys& keys) {
    if constexpr (Count > 1) {
      sort<First, Count / 2>(keys);
      sort<First + Count / 2, Count / 2>(keys);
      merge<First, Count, 1>(keys);
    }
  }

  /// Merges the sorted halves of `Count` keys that lie `Stride` apart.
  template <uint32_t First, uint32_t Count, uint32_t Stride>
  VRIMMEL_HD static void merge(Keys& keys) {
    if constexpr (Count == 2) {
      put_in_order(keys[First], keys[First + Stride]);
    } else {
      merge<First, Count / 2, 2 * Stride>(keys);
      merge<First + Stride, Count / 2, 2 * Stride>(keys);
      VRIMMEL_UNROLL
      for (uint32_t i = 1; i + 1 < Count; i += 2)
        put_in_order(keys[First + i * Stride], keys[First + (i + 1) * Stride]);
    }
  }

  /// Whether the bits that the keys drop could change the order of the neighbours.
  VRIMMEL_HD static bool has_near_tie(const Keys& keys) {
    bool is_tied = false;
    VRIMMEL_UNROLL
    for (int rank = 0; rank < kMaxNeighbours; ++rank)
      is_tied |= (keys[rank] ^ keys[rank + 1]) < kCapacity;
    return is_tied;
  }

  Slot self_;
  Point centre_;
  uint32_t count_ = 0;
  ThreadArray<Slot, kCapacity> shortlist_;
};

}  // namespace vrimmel
