// FindNeighbours for the usual case, a vector of agents in one row of cells. The candidates are
// those within a guessed reach of the box around the agents. If that proves too short, the ring
// beyond it is added, so no result depends on the guess. All other cases go to NeighbourScan.
#pragma once

#include <numbers>

#include "cpu/neighbour_scan.hpp"

namespace vrimmel::VRIMMEL_ISA {

/// The stages of one vector's search. Lengths are in ticks, and agents' coordinates count from the
/// centre of the box. Once is_usable() is false, no later stage may follow.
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
    if (!is_usable_) return;
    const Quad sides = greatest_lanes(x, y, Int(0) - x, Int(0) - y);
    centre_ = {(sides[0] - sides[2]) / 2, (sides[1] - sides[3]) / 2};
    half_ = {static_cast<float>(sides[0] - centre_.x + 1),
             static_cast<float>(sides[1] - centre_.y + 1)};
    at_ = {to_float(x - centre_.x), to_float(y - centre_.y)};
  }

  /// Finds each row's range of slots that may hold an agent in the Octagon of `reach`, and cuts the
  /// ranges into vector-sized chunks. A single loop over chunks has only one exit to predict.
  VRIMMEL_HD void find_chunks(const World& world, float reach) {
    if (reach >= kLongestReach) is_usable_ = false;
    if (!is_usable_) return;
    const CellGrid& grid = world.grid;
    const Pair<Float> centre{to_float(Int(centre_.x)), to_float(Int(centre_.y))};
    // One row in each lane.
    std::array<uint32_t, kRowLanes> first_keys;
    std::array<uint32_t, kRowLanes> end_keys;
    Mask wraps(false);
    VRIMMEL_UNROLL
    for (int first = 0; first < kRows; first += kLanes) {
      const Int above = lane_numbers() + (first - kRows / 2);
      const Float middle = (to_float(above) + 0.5F) * kRowHeight;
      const Float gap =
          greater(magnitude(middle - centre.y) - (half_.y + 0.5F * kRowHeight), Float(0.0F));
      const Float width = lesser(kDiagonal * reach - gap, Float(reach)) + (half_.x + 2.0F);
      const Int from = truncated(centre.x - width) >> kColumnShift;
      const Int cells =
          only(gap <= reach + 2.0F, (truncated(centre.x + width) >> kColumnShift) - from + 1);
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
    is_usable_ = fits && chunks * kLanes < kFiller;
  }

  /// Integer keys serve a dense crowd. Every candidate then fits 16 bits, and only the differences
  /// along x can saturate, which happens beyond the range.
  VRIMMEL_HD KeyFormat format_for(float reach, float limit) const {
    constexpr float kShort = 32760.0F;
    const bool fits =
        limit < kShort * kShort && vrimmel::greater(half_.x, 2.0F * half_.y) + reach < kShort;
    return kLanes > 4 && fits ? KeyFormat::integer : KeyFormat::floating;
  }
  VRIMMEL_HD KeyFormat format() const { return format_; }

  /// Lists the agents in the Octagon of `reach`. For a ring, it omits those in that of `inner`.
  template <bool IsRing, KeyFormat Format>
  VRIMMEL_HD void pick_candidates(const World& world, float inner, float reach) {
    const Body* bodies = world.agents.body.data();
    const Pair<Int> shift{-(origin_.x + centre_.x), -(origin_.y + centre_.y)};
    const Octagon outer = octagon_at(reach);
    const Octagon hole = octagon_at(inner);
    const Int last_unit = times_plus(leading_pair_order(), kRestUnit, kRestUnit - 1);
    size_t count = 0;
    for (size_t chunk = 0, chunks = chunk_count_; chunk < chunks; ++chunk) {
      const Int first = as_int(broadcast(&chunk_firsts_[chunk]));
      const Int rest = as_int(broadcast(&chunk_rests_[chunk]));
      // Past a range's end lie other agents or uninitialised values, so the sums may wrap.
      const Pair<Int> point = load_leading_pairs(bodies + chunk_firsts_[chunk]);
      const Pair<Int> at{times_plus(point.x, 1, shift.x), times_plus(point.y, 1, shift.y)};
      Mask wanted = outer.holds(at) && last_unit < rest;
      if (IsRing) wanted = wanted && !hole.holds(at);
      const Int numbers =
          ((first + leading_pair_order()) & (kLongestRun - 1)) | (rest & (kRestUnit - 1));
      if constexpr (Format == KeyFormat::integer) {
        store_lanes(&x_[chunk * kLanes], packed(at));
      } else {
        store_lanes(&x_[chunk * kLanes], as_int(to_float(at.x)));
        store_lanes(&y_[chunk * kLanes], as_int(to_float(at.y)));
      }
      store_lanes(&numbers_[chunk * kLanes], numbers);
      count += list_marked(&picked_[count], wanted, chunk * kLanes);
    }
    // Pads the last group with a candidate that is out of every lane's range.
    std::fill_n(&picked_[count], SortedKeys::kGroup, kFiller);
    x_[kFiller] = Format == KeyFormat::integer ? 0 : std::bit_cast<uint32_t>(1e15F);
    y_[kFiller] = 0;
    numbers_[kFiller] = Format == KeyFormat::integer ? INT32_MAX - SortedKeys::kNumberMask : 0;
    format_ = Format;
    count_ = static_cast<uint32_t>(count);
  }

  /// Merges the listed candidates into the lanes' nearest. `limit` is the squared range.
  template <bool IsRing, KeyFormat Format>
  VRIMMEL_HD void merge_candidates(float limit) {
    const Pair<Float> at = at_;
    const Int packed_at = packed({truncated(at.x), truncated(at.y)});
    const auto group_at = [&](size_t first) __attribute__((always_inline)) {
      SortedKeys::Group group;
      VRIMMEL_UNROLL
      for (size_t i = 0; i < SortedKeys::kGroup; ++i) {
        const size_t k = picked_[first + i];
        const Int number = as_int(broadcast(&numbers_[k]));
        if constexpr (Format == KeyFormat::integer) {
          const Int separation = packed_separation_squared(as_int(broadcast(&x_[k])), packed_at);
          group[i] = (separation & ~SortedKeys::kNumberMask) | number;
        } else {
          const Pair<Float> offset{broadcast(&x_[k]) - at.x, broadcast(&y_[k]) - at.y};
          group[i] = SortedKeys::key_of(dot(offset, offset), number);
        }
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
    const Float inset = lesser(half_.x - magnitude(at.x), half_.y - magnitude(at.y));
    needed_ = square_root(nearest.bound<Format>(limit)) * 1.001F + (4.0F - inset);
  }

  /// The reach around the box that is sure to include every lane's true neighbours.
  VRIMMEL_HD float needed_reach() const {
    return vrimmel::as_float(greatest_lane(as_int(greater(needed_, Float(0.0F)))));
  }

  /// Writes the lists. Returns the lanes whose lists may be wrong.
  template <KeyFormat Format>
  VRIMMEL_HD Mask store(const World& world, float limit) const {
    const Int own = lane_numbers() + static_cast<int32_t>(first_);
    Slot* lists = &world.neighbour(first_, 0);
    return nearest_.for_each_rank<Format>(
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
  static constexpr float kLongestReach = 0.5F * (kRows - 1) * kRowHeight - 2.0F;
  static constexpr float kDiagonal = 1.001F * std::numbers::sqrt2_v<float>;
  static_assert(kRows * kLongestRun <= SortedKeys::kNumberMask + 1);
  static constexpr uint32_t kRestUnit = SortedKeys::kNumberMask + 1;
  using Chunks = std::array<uint32_t, kRows * kChunksPerRun + kLanes>;
  /// An index among the chunks' agents is a byte. The last one stands for nobody.
  static constexpr uint8_t kFiller = 255;
  using Candidates = std::array<uint32_t, kFiller + 1>;

  /// The least octagon round the points within some reach of the box. Its test needs no product.
  struct Octagon {
    Int beyond_x;
    Int beyond_y;
    Int beyond_sum;

    VRIMMEL_HD Mask holds(Pair<Int> point) const {
      const Pair<Int> size{magnitude(point.x), magnitude(point.y)};
      return size.x < beyond_x && size.y < beyond_y && times_plus(size.x, 1, size.y) < beyond_sum;
    }
  };

  VRIMMEL_HD static Int packed(Pair<Int> point) {
    return times_plus(point.y, 1U << 16U, point.x & 0xffff);
  }

  VRIMMEL_HD Octagon octagon_at(float reach) const {
    return {vrimmel::truncated(half_.x + reach), vrimmel::truncated(half_.y + reach),
            vrimmel::truncated(half_.x + half_.y + kDiagonal * reach)};
  }

  Pair<Float> at_;
  Float needed_;
  SortedKeys nearest_;
  std::array<uint32_t, 8> run_begins_{};
  Chunks chunk_firsts_;
  Chunks chunk_rests_;  ///< The slots left in the run, times kRestUnit, plus the row's part of a
                        ///< number.
  alignas(64) Candidates x_, y_, numbers_;
  std::array<uint8_t, kFiller + 16> picked_;  ///< The indices of those who are candidates.
  Point origin_;                              ///< The corner of the first agent's cell.
  Point centre_;                              ///< Of the box, from `origin_`.
  Vec2 half_;                                 ///< Half of the box's extent.
  Slot first_;
  uint32_t chunk_count_;
  uint32_t count_;
  KeyFormat format_;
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

  template <class Call>
  VRIMMEL_HD static void with_format([[maybe_unused]] KeyFormat format, Call&& call) {
    if constexpr (kLanes > 4) {
      if (format == KeyFormat::integer) return call.template operator()<KeyFormat::integer>();
    }
    call.template operator()<KeyFormat::floating>();
  }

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
        Mask unsure;
        with_format(scan.format(),
                    [&]<KeyFormat Format>() { unsure = scan.store<Format>(world_, limit_); });
        NeighbourScan::redo(world_, first, unsure);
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
      if (!scan.is_usable()) continue;
      with_format(scan.format_for(reach, limit_), [&]<KeyFormat Format>() {
        scan.pick_candidates<false, Format>(world_, 0.0F, reach);
      });
    }
  }

  __attribute__((noinline, flatten)) void merge_all() {
    for (BoxScan& scan : scans_) {
      if (!scan.is_usable()) continue;
      with_format(scan.format(),
                  [&]<KeyFormat Format>() { scan.merge_candidates<false, Format>(limit_); });
    }
  }

  __attribute__((noinline, flatten)) void add_ring(BoxScan& scan, float inner) const {
    const float reach = scan.needed_reach();
    scan.find_chunks(world_, reach);
    if (!scan.is_usable()) return;
    // If the longer reach is too long for integer keys, the search begins again.
    if (scan.format() == KeyFormat::integer &&
        scan.format_for(reach, limit_) != KeyFormat::integer) {
      scan.pick_candidates<false, KeyFormat::floating>(world_, 0.0F, reach);
      return scan.merge_candidates<false, KeyFormat::floating>(limit_);
    }
    with_format(scan.format(), [&]<KeyFormat Format>() {
      scan.pick_candidates<true, Format>(world_, inner, reach);
      scan.merge_candidates<true, Format>(limit_);
    });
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
