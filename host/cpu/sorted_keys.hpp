// The nearest candidates of a vector of agents, kept in order without a branch. Candidates come
// eight at a time: a network of min and max sorts the eight, and another merges them into the list.
//
// The 32-bit keys hold the high bits of the squared distance, then the candidate's number. If the
// dropped bits could have changed a lane's order, that lane must be redone exactly.
#pragma once

#include "cpu/wide_batch.hpp"

namespace vrimmel::VRIMMEL_ISA {

/// How a key holds the squared distance. Integers are cheaper to compute, but need points that fit
/// 16 bits, and a range of under 2^15 ticks.
enum class KeyFormat : uint8_t { floating, integer };

class SortedKeys {
 public:
  static constexpr int32_t kNumberMask = 511;
  static constexpr int32_t kNoCandidate = 0x7f7fffff;
  static constexpr uint32_t kGroup = 8;
  using Group = std::array<Int, kGroup>;

  SortedKeys() = default;
  VRIMMEL_HD explicit SortedKeys(Int filler) {
    VRIMMEL_UNROLL
    for (Int& key : keys_) key = filler;
  }
  /// A list of one group.
  VRIMMEL_HD explicit SortedKeys(Group group) {
    sort(group);
    VRIMMEL_UNROLL
    for (uint32_t k = 0; k < kKept; ++k) keys_[k] = k < kGroup ? group[k] : Int(kNoCandidate);
  }

  /// Copied one by one, the keys of a local list stay in registers.
  VRIMMEL_HD void assign(const SortedKeys& other) {
    VRIMMEL_UNROLL
    for (int k = 0; k < kKept; ++k) keys_[k] = other.keys_[k];
  }

  VRIMMEL_HD static Int key_of(Float separation, Int number) {
    return with_low_bits(as_int(separation), kNumberMask, number);
  }

  /// The elementwise min of the list and the reversed sorted group is a bitonic sequence of the
  /// smallest keys. A bitonic merge sorts it, as if it were padded in front to 16 keys.
  VRIMMEL_HD void merge(Group group) {
    sort(group);
    VRIMMEL_UNROLL
    for (uint32_t i = 0; i < kGroup; ++i)
      keys_[kKept - 1 - i] = first_of(keys_[kKept - 1 - i], group[i]);
    VRIMMEL_UNROLL
    for (int apart = 8; apart > 0; apart /= 2) {
      VRIMMEL_UNROLL
      for (int k = 0; k < kKept; ++k) {
        if (((k + 16 - kKept) & apart) == 0) put_in_order(keys_[k], keys_[k + apart]);
      }
    }
  }

  /// The squared distance in ticks beyond which no candidate is among a lane's neighbours.
  template <KeyFormat Format = KeyFormat::floating>
  VRIMMEL_HD Float bound(float limit) const {
    const Int key = keys_[kMaxNeighbours] | kNumberMask;
    return lesser(Format == KeyFormat::integer ? to_float(key) : as_float(key), Float(limit));
  }
  /// Merging a key greater than this changes nothing.
  VRIMMEL_HD Int greatest() const { return keys_.back() | kNumberMask; }

  /// Calls `write(rank, is_in_range, key)` for each rank of the neighbour lists. Returns the lanes
  /// whose lists may be wrong. The lanes' own slots must have been among the candidates.
  template <KeyFormat Format = KeyFormat::floating, class Write>
  VRIMMEL_HD Mask for_each_rank(float limit, Write&& write) const {
    constexpr bool kIsInteger = Format == KeyFormat::integer;
    const Int at_limit =
        (kIsInteger ? truncated(Float(limit)) : as_int(Float(limit))) & ~kNumberMask;
    // The first key is the agent itself, unless another agent has the same position.
    Mask unsure = keys_[1] < kNumberMask + 1;
    VRIMMEL_UNROLL
    for (int k = 1; k <= kMaxNeighbours; ++k) {
      const Int separation = keys_[k] & ~kNumberMask;
      const Int next = first_of(at_limit, keys_[k + 1] & ~kNumberMask);
      // The true order is that of rounded floats, which may differ from an integer by 128.
      unsure = unsure ||
               (kIsInteger ? magnitude(next - separation) < kNumberMask + 2 : separation == next);
      write(k - 1, separation < at_limit, keys_[k]);
    }
    return unsure;
  }

 private:
  /// The agent itself, its neighbours, and one more to show whether the last place was a near tie.
  static constexpr int kKept = kMaxNeighbours + 2;

  /// Keys are bits of positive floats, which order the same either way. SSE2 has no integer min.
  VRIMMEL_HD static Int first_of(Int a, Int b) {
    return kLanes == 4 ? as_int(lesser(as_float(a), as_float(b))) : lesser(a, b);
  }
  VRIMMEL_HD static void put_in_order(Int& a, Int& b) {
    const Int first = first_of(a, b);
    b = kLanes == 4 ? as_int(greater(as_float(a), as_float(b))) : greater(a, b);
    a = first;
  }

  /// Batcher's odd-even merge sort.
  VRIMMEL_HD static void sort(Group& keys) {
    constexpr std::array kFirst{0, 2, 4, 6, 0, 1, 4, 5, 1, 5, 0, 1, 2, 3, 2, 3, 1, 3, 5};
    constexpr std::array kOther{1, 3, 5, 7, 2, 3, 6, 7, 2, 6, 4, 5, 6, 7, 4, 5, 2, 4, 6};
#pragma GCC unroll 19
    for (size_t i = 0; i < kFirst.size(); ++i) put_in_order(keys[kFirst[i]], keys[kOther[i]]);
  }

  std::array<Int, kKept> keys_;
};

}  // namespace vrimmel::VRIMMEL_ISA
