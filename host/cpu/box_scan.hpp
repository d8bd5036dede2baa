// FindNeighbours for the usual case, a vector of agents in one row of cells. The candidates are
// those within a guessed reach of the box around the agents. If that proves too short, the ring
// beyond it is added, so no result depends on the guess. All other cases go to NeighbourScan.
#pragma once

#include "cpu/neighbour_scan.hpp"

namespace vrimmel::VRIMMEL_ISA {

/// The stages of one vector's search. Lengths are in ticks, and coordinates are floats that count
/// from the corner of the first agent's cell. Once is_usable() is false, no later stage may follow.
class BoxScan {
 public:
  VRIMMEL_HD bool is_usable() const { return is_usable_; }

  VRIMMEL_HD void begin(const World& world, Slot first) {
    first_ = first;
    // Prefetches the lists, since a store that misses the cache stalls the stores after it.
    VRIMMEL_UNROLL
    for (int rank = 0; rank < kMaxNeighbours; ++rank)
      prefetch_read(&world.neighbour(first, 0) + rank * kListBlock);
    const Point one = world.agents.body[first].position;
    origin_ = {one.x & -(1 << kColumnShift), one.y & -(1 << kRowShift)};
    const auto words = load_adjacent_records(&world.agents.body[first]);
    const Int x = words[0] - origin_.x;
    const Int y = words[1] - origin_.y;
    // Floats and their differences are exact up to 2^24.
    is_usable_ = !any(!((y >> kRowShift) == 0 && (x >> 21) == 0));
    at_ = {to_float(x), to_float(y)};
    const Quad sides = greatest_lanes(x, y, Int(0) - x, Int(0) - y);
    centre_ = Vec2{static_cast<float>(sides[0]) - static_cast<float>(sides[2]),
                   static_cast<float>(sides[1]) - static_cast<float>(sides[3])} *
              0.5F;
    half_ = Vec2{static_cast<float>(sides[0]), static_cast<float>(sides[1])} - centre_;
  }

  /// Finds each row's range of slots that may hold an agent within `reach` of the box, and cuts the
  /// ranges into vector-sized chunks. A single loop over chunks has only one exit to predict.
  VRIMMEL_HD void find_chunks(const World& world, float reach) {
    if (reach >= kLongestReach) is_usable_ = false;
    if (!is_usable_) return;
    const CellGrid& grid = world.grid;
    // One row in each lane.
    std::array<uint32_t, kRowLanes> first_keys;
    std::array<uint32_t, kRowLanes> end_keys;
    Mask wraps(false);
    VRIMMEL_UNROLL
    for (int first = 0; first < kRows; first += kLanes) {
      const Int above = lane_numbers() + (first - kRows / 2);
      const Float middle = (to_float(above) + 0.5F) * kRowHeight;
      const Float gap =
          greater(magnitude(middle - centre_.y) - (half_.y + 0.5F * kRowHeight), Float(0.0F));
      const Float width = to_float(reach_along_row(Float(reach * reach), gap)) + (half_.x + 2.0F);
      const Int from = truncated(centre_.x - width) >> kColumnShift;
      const Int cells =
          only(gap <= reach, (truncated(centre_.x + width) >> kColumnShift) - from + 1);
      const Int key =
          times_plus(above, grid.row_stride, from + static_cast<int32_t>(grid.key_of(origin_))) &
          static_cast<int32_t>(grid.size - 1);
      const Int end = lesser(key + cells, Int(static_cast<int32_t>(grid.size)));
      wraps = wraps || end < key + cells || Int(static_cast<int32_t>(grid.widest_span)) < cells;
      store_lanes(&first_keys[first], key);
      store_lanes(&end_keys[first], end);
    }
    asm("" : "+m"(first_keys), "+m"(end_keys));  // See Spilled.

    const uint32_t* starts = world.cell_starts.data();
    uint32_t chunks = 0;
    bool fits = !any(wraps);
    VRIMMEL_UNROLL
    for (int row = 0; row < kRows; ++row) {
      const Slot begin = starts[first_keys[row]];
      const uint32_t length = starts[end_keys[row]] - begin;
      fits &= length <= kLongestRun;
      run_begins_[row] = begin;
      VRIMMEL_UNROLL
      for (uint32_t chunk = 0; chunk < kChunksPerRun; chunk += kLanes) {
        const Int offsets =
            times_plus(lane_numbers(), kLanes, static_cast<int32_t>(chunk * kLanes));
        store_lanes(&chunk_firsts_[chunks + chunk], offsets + static_cast<int32_t>(begin));
        store_lanes(&chunk_rests_[chunks + chunk],
                    times_plus(offsets, -kRestUnit,
                               static_cast<int32_t>(length * kRestUnit + row * kLongestRun)));
      }
      chunks += (std::min(length, kLongestRun) + kLanes - 1) / kLanes;
    }
    chunk_count_ = chunks;
    is_usable_ = fits;
  }

  /// Lists the agents within `reach` of the box. For a ring, it omits those within `inner`.
  template <bool IsRing>
  VRIMMEL_HD void pick_candidates(const World& world, float inner, float reach) {
    const Body* bodies = world.agents.body.data();
    const Pair<Int> shift{-origin_.x, -origin_.y};
    const Pair<Float> centre{centre_.x, centre_.y};
    const Pair<Float> half{half_.x, half_.y};
    const Float least = inner * inner;
    const Float most = reach * reach;
    const Int last_unit = times_plus(leading_pair_order(), kRestUnit, kRestUnit - 1);
    size_t count = 0;
    for (size_t chunk = 0, chunks = chunk_count_; chunk < chunks; ++chunk) {
      const Int first = as_int(broadcast(&chunk_firsts_[chunk]));
      const Int rest = as_int(broadcast(&chunk_rests_[chunk]));
      // Past a range's end lie other agents or uninitialised values, so the sums may wrap.
      const Pair<Int> point = load_leading_pairs(bodies + chunk_firsts_[chunk]);
      const Pair<Float> at{to_float(times_plus(point.x, 1, shift.x)),
                           to_float(times_plus(point.y, 1, shift.y))};
      const Pair<Float> outside{greater(magnitude(at.x - centre.x), half.x) - half.x,
                                greater(magnitude(at.y - centre.y), half.y) - half.y};
      const Float squared = dot(outside, outside);
      Mask wanted = squared <= most && last_unit < rest;
      if (IsRing) wanted = wanted && least < squared;
      const Int numbers =
          ((first + leading_pair_order()) & (kLongestRun - 1)) | (rest & (kRestUnit - 1));
      store_marked(&x_[count], wanted, as_int(at.x));
      store_marked(&y_[count], wanted, as_int(at.y));
      count += store_marked(&numbers_[count], wanted, numbers);
    }
    // Pads the last group with candidates that are out of every lane's range.
    VRIMMEL_UNROLL
    for (size_t filler = 0; filler < SortedKeys::kGroup; filler += kLanes) {
      store_lanes(&x_[count + filler], as_int(Float(1e15F)));
      store_lanes(&y_[count + filler], 0);
      store_lanes(&numbers_[count + filler], 0);
    }
    count_ = static_cast<uint32_t>(count);
  }

  /// Merges the listed candidates into the lanes' nearest. `limit` is the squared range.
  template <bool IsRing>
  VRIMMEL_HD void merge_candidates(float limit) {
    const Pair<Float> at = at_;
    const auto group_at = [&](size_t first) __attribute__((always_inline)) {
      SortedKeys::Group group;
      VRIMMEL_UNROLL
      for (size_t i = 0; i < SortedKeys::kGroup; ++i) {
        const Pair<Float> offset{broadcast(&x_[first + i]) - at.x,
                                 broadcast(&y_[first + i]) - at.y};
        group[i] = SortedKeys::key_of(dot(offset, offset), as_int(broadcast(&numbers_[first + i])));
      }
      return group;
    };
    SortedKeys nearest;
    if constexpr (IsRing) {
      nearest.assign(nearest_);
    } else {
      nearest.assign(SortedKeys(group_at(0)));
    }
    for (size_t first = IsRing ? 0 : SortedKeys::kGroup, count = count_; first < count;
         first += SortedKeys::kGroup)
      nearest.merge(group_at(first));
    nearest_.assign(nearest);
    // A point within d of an agent is within d - inset of the box. Rounding is conservative.
    const Float inset =
        lesser(half_.x - magnitude(at.x - centre_.x), half_.y - magnitude(at.y - centre_.y));
    needed_ = square_root(nearest.bound(limit)) * 1.001F + (4.0F - inset);
  }

  /// The reach around the box that is sure to include every lane's true neighbours.
  VRIMMEL_HD float needed_reach() const {
    return vrimmel::as_float(greatest_lane(as_int(greater(needed_, Float(0.0F)))));
  }

  /// Writes the lists. Returns the lanes whose lists may be wrong.
  VRIMMEL_HD Mask store(const World& world, float limit) const {
    const Int own = lane_numbers() + static_cast<int32_t>(first_);
    Slot* lists = &world.neighbour(first_, 0);
    return nearest_.for_each_rank(
        limit, [&](int rank, Mask is_in_range, Int key) __attribute__((always_inline)) {
          const Int begin = look_up_among_eight(run_begins_.data(), key >> kRunShift & 7);
          const Int slot = begin + ((key - begin) & (kLongestRun - 1));
          store_lanes(lists + rank * kListBlock, select(is_in_range, slot, own));
        });
  }

 private:
  // A candidate's number is that of its row, then the low bits of its slot. Those still name
  // the same slot after a ring has made the run longer.
  static constexpr int kRows = 5;
  static constexpr int kRowLanes = std::max(kLanes, 8);
  static constexpr int kRunShift = 6;
  static constexpr uint32_t kLongestRun = 1U << kRunShift;
  static constexpr uint32_t kChunksPerRun = kLongestRun / kLanes;
  static constexpr float kRowHeight = 1 << kRowShift;
  static constexpr float kLongestReach = 0.5F * (kRows - 1) * kRowHeight;
  static_assert(kRows * kLongestRun <= SortedKeys::kNumberMask + 1);
  static constexpr uint32_t kRestUnit = SortedKeys::kNumberMask + 1;
  using Chunks = std::array<uint32_t, kRows * kChunksPerRun + kLanes>;
  using Candidates = std::array<uint32_t, kRows * kLongestRun + 16>;

  Pair<Float> at_;
  Float needed_;
  SortedKeys nearest_;
  std::array<uint32_t, 8> run_begins_{};
  Chunks chunk_firsts_;
  Chunks chunk_rests_;  ///< The slots left in the run, times kRestUnit, plus the row's part of a
                        ///< number.
  Candidates x_, y_, numbers_;
  Point origin_;
  Vec2 centre_;  ///< The box's centre. `half_` is its half extent.
  Vec2 half_;
  Slot first_;
  uint32_t chunk_count_;
  uint32_t count_;
  bool is_usable_;
};

/// Takes a few vectors through each stage together, since a stage is too short to keep the
/// processor busy, and guesses each reach from those that were needed before.
class BoxScans {
 public:
  VRIMMEL_HD explicit BoxScans(const World& world)
      : world_(world),
        limit_(range_squared(world.settings)),
        longest_(vrimmel::square_root(limit_) * 1.002F + 5.0F) {}

  VRIMMEL_HD void run(Slot first, Slot end) {
    if (world_.grid.search != CellSearch::brute_force) {
      for (; first + kVectors * kLanes <= end; first += kVectors * kLanes) run_block(first);
    }
    for (; first < end; first += kLanes) scan_any_case(first, end);
  }

 private:
  static constexpr uint32_t kVectors = 4;
  /// A ring costs about half a search, and this margin leaves few that need one.
  static constexpr float kMargin = 1.1F;

  VRIMMEL_HD void run_block(Slot first) {
    const float guess = vrimmel::lesser(usual_ * kMargin, longest_);
    for (uint32_t v = 0; v < kVectors; ++v) scans_[v].begin(world_, first + v * kLanes);
    for (BoxScan& scan : scans_) scan.find_chunks(world_, guess);
    pick_all(guess);
    merge_all();
    for (BoxScan& scan : scans_) {
      if (scan.is_usable() && scan.needed_reach() > guess) add_ring(scan, guess);
      if (scan.is_usable()) {
        usual_ += 0.125F * (scan.needed_reach() - usual_);
        NeighbourScan::redo(world_, first, scan.store(world_, limit_));
      } else {
        // Perhaps the runs were too long, in a crowd that is denser than the guess supposes.
        usual_ = vrimmel::greater(0.99F * usual_, 0.5F * kTicksPerMetre);
        scan_any_case(first, first + kLanes);
      }
      first += kLanes;
    }
  }

  // Keeping these out of line gives each of them all the registers.

  __attribute__((noinline, flatten)) void pick_all(float reach) {
    for (BoxScan& scan : scans_) {
      if (scan.is_usable()) scan.pick_candidates<false>(world_, 0.0F, reach);
    }
  }

  __attribute__((noinline, flatten)) void merge_all() {
    for (BoxScan& scan : scans_) {
      if (scan.is_usable()) scan.merge_candidates<false>(limit_);
    }
  }

  __attribute__((noinline, flatten)) void add_ring(BoxScan& scan, float inner) const {
    const float reach = scan.needed_reach();
    scan.find_chunks(world_, reach);
    if (!scan.is_usable()) return;
    scan.pick_candidates<true>(world_, inner, reach);
    scan.merge_candidates<true>(limit_);
  }

  __attribute__((noinline, flatten)) void scan_any_case(Slot first, Slot end) const {
    NeighbourScan(world_, first, end).run();
  }

  const World& world_;
  float limit_;    ///< The range, squared.
  float longest_;  ///< No reach need be longer.
  float usual_ = 2.0F * kTicksPerMetre;
  std::array<BoxScan, kVectors> scans_;
};

}  // namespace vrimmel::VRIMMEL_ISA
