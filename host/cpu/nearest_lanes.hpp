// The k nearest candidates of a SIMD vector of agents, from any number of slot ranges. Candidates
// go on a list, and their numbers in SortedKeys are their indices in it.
#pragma once

#include "cpu/sorted_keys.hpp"

namespace vrimmel::VRIMMEL_ISA {

class NearestLanes {
 public:
  /// `limit` is in ticks squared. Lanes outside `mine` accept no candidates.
  VRIMMEL_HD NearestLanes(const World& world, Pair<Int> positions, Mask mine, float limit)
      : bodies_(world.agents.body.data()),
        positions_(positions),
        mine_(mine),
        limit_(limit),
        kept_(only(mine, (as_int(Float(limit)) | kNumberMask) + 1)) {}

  // The lanes' own slots must be offered too, and no slot twice.

  VRIMMEL_HD void offer(Slot begin, Slot end) {
    if (end - begin > kLongRun || listed_ > kNumberMask - kLongRun) return offer_wanted(begin, end);
    Slot* to = &slots_[listed_];
    listed_ += end - begin;
    // Writing too many costs less than a loop whose end is hard to predict.
    for (Int run = lane_numbers() + static_cast<int32_t>(begin); to < &slots_[listed_];) {
      VRIMMEL_UNROLL
      for (int i = 0; i < 32 / kLanes; ++i, to += kLanes, run = run + kLanes) store_lanes(to, run);
    }
  }

  /// Offers only the agents whose y within their row of cells is from `low` to `high`.
  VRIMMEL_HD void offer_between(Slot begin, Slot end, int32_t low, int32_t high) {
    if (end - begin > kLongRun || listed_ > kNumberMask - kLongRun) return offer_wanted(begin, end);
    for (; begin < end; begin += kLanes) {
      const Int height = load_second_words(&bodies_[begin]) & ((1 << kRowShift) - 1);
      const Int slots = lane_numbers() + static_cast<int32_t>(begin);
      const Mask wanted = !(height < low) && height < high + 1 && slots < static_cast<int32_t>(end);
      listed_ += store_marked(&slots_[listed_], wanted, slots);
    }
  }

  VRIMMEL_HD void merge_whole_groups() { merge_up_to<false>(listed_ - listed_ % kGroup); }

  /// Each lane's squared distance beyond which no candidate can enter its list.
  VRIMMEL_HD Float bound() const { return kept_.bound(limit_); }

  /// Writes the lists of the slots from `first` on. Returns the lanes whose lists may be wrong,
  /// among them those that are not full if `must_fill`.
  VRIMMEL_HD Mask store(const World& world, Slot first, Int own_slots, bool must_fill) {
    if (listed_ > kNumberMask) return mine_;
    std::fill_n(&slots_[listed_], kGroup, first);
    merge_up_to<true>(listed_);
    Mask is_full(true);
    const Mask unsure = kept_.for_each_rank(limit_, [&](int rank, Mask in_range,
                                                        Int key) __attribute__((always_inline)) {
      const Int found = look_up(slots_, listed_, only(in_range, key & kNumberMask));
      Slot* list = &world.neighbour(first, rank);
      store_lanes(list, select(mine_, select(in_range, found, own_slots), load_lanes<Int>(list)));
      is_full = in_range;
    });
    return (unsure || (Mask(must_fill) && !is_full)) && mine_;
  }

 private:
  static constexpr int32_t kNumberMask = SortedKeys::kNumberMask;
  static constexpr uint32_t kGroup = SortedKeys::kGroup;
  static constexpr uint32_t kLongRun = 64;

  VRIMMEL_HD Float separation_from(Slot slot) const {
    const Point at = bodies_[slot].position;
    return separation_squared(positions_, Pair<Int>{at.x, at.y});
  }

  /// Lists only candidates that some lane could keep. A long range would use up the numbers.
  __attribute__((noinline, flatten)) void offer_wanted(Slot begin, Slot end) {
    while (begin < end && listed_ <= kNumberMask) {
      merge_whole_groups();
      const Int worst = kept_.greatest() + 1;
      uint32_t listed = listed_;
      for (const Slot stop = std::min(end, begin + 32); begin < stop; ++begin) {
        slots_[listed] = begin;
        listed += any(as_int(separation_from(begin)) < worst) ? 1 : 0;
      }
      listed_ = listed;
    }
  }

  template <bool MayEndInGroup>
  VRIMMEL_HD void merge_up_to(uint32_t end) {
    SortedKeys kept;
    kept.assign(kept_);
    Int number = static_cast<int32_t>(merged_);
    for (size_t first = merged_; first < end; first += kGroup) {
      SortedKeys::Group group;
      VRIMMEL_UNROLL
      for (size_t i = 0; i < kGroup; ++i, number = number + 1) {
        group[i] = SortedKeys::key_of(separation_from(slots_[first + i]), number);
        if (MayEndInGroup && i > 0)
          group[i] =
              select(number < static_cast<int32_t>(end), group[i], Int(SortedKeys::kNoCandidate));
      }
      kept.merge(group);
    }
    merged_ = end;
    kept_.assign(kept);
  }

  const Body* bodies_;
  Pair<Int> positions_;
  Mask mine_;
  float limit_;
  uint32_t listed_ = 0;
  uint32_t merged_ = 0;
  SortedKeys kept_;
  alignas(64) Slot slots_[kNumberMask + 1 + 32];  // NOLINT(*-c-arrays): left uninitialised.
};

}  // namespace vrimmel::VRIMMEL_ISA
