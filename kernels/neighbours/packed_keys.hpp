// A faster search for the neighbour lists of nearest.hpp. A candidate is one 32-bit key: the high
// bits of its squared distance, then a number that encodes its slot. Sorted insertion then takes a
// min and a max per rank, and no branch. If the dropped bits could have changed the order, or the
// numbers run out, the search gives up and the exact one is needed.
#pragma once

#include <bit>

#include "neighbours/nearest.hpp"

namespace vrimmel {

class PackedKeySearch {
 public:
  VRIMMEL_HD PackedKeySearch(const World& world, Slot self)
      : self_(self),
        centre_(world.agents.body[self].position),
        range_(range_squared(world.settings)) {
    VRIMMEL_UNROLL
    for (uint32_t& key : keys_) key = beyond_range();
  }

  /// Writes the agent's list and returns true, or gives up and writes nothing.
  VRIMMEL_HD bool run(const World& world) {
    if (world.grid.search == CellSearch::brute_force ||
        Cell(world, world.grid.key_of(centre_)).is_split())
      return false;
    for_runs_near(
        world, centre_,
        [&] {
          return lesser(std::bit_cast<float>(keys_[kMaxNeighbours - 1] | kNumberMask), range_);
        },
        [&](Slot begin, Slot end) { offer(world, begin, end); });
    if (pieces_ > kMostPieces || has_near_tie()) return false;
    VRIMMEL_UNROLL
    for (int k = 0; k < kMaxNeighbours; ++k)
      world.neighbour(self_, k) = keys_[k] < beyond_range() ? slot_of(keys_[k]) : self_;
    return true;
  }

 private:
  // Slot ranges are cut into pieces. A candidate's number is its piece, then its offset in it.
  static constexpr uint32_t kPieceLength = 32;
  static constexpr uint32_t kMostPieces = 8;
  static constexpr uint32_t kNumberMask = kMostPieces * kPieceLength - 1;

  VRIMMEL_HD uint32_t beyond_range() const {
    return (std::bit_cast<uint32_t>(range_) | kNumberMask) + 1;
  }

  VRIMMEL_HD void offer(const World& world, Slot begin, Slot end) {
    for (; begin < end; begin += kPieceLength, ++pieces_) {
      // Every index is a constant once unrolled, so a GPU keeps both arrays in registers.
      VRIMMEL_UNROLL
      for (uint32_t piece = 0; piece < kMostPieces; ++piece)
        piece_starts_[piece] = piece == pieces_ ? begin : piece_starts_[piece];
      const Slot stop = end - begin < kPieceLength ? end : begin + kPieceLength;
      uint32_t number = pieces_ % kMostPieces * kPieceLength;
      VRIMMEL_NO_UNROLL
      for (Slot slot = begin; slot < stop; ++slot, ++number) {
        const float separation = separation_squared(centre_, world.agents.body[slot].position);
        if (slot != self_) insert((std::bit_cast<uint32_t>(separation) & ~kNumberMask) | number);
      }
    }
  }

  VRIMMEL_HD void insert(uint32_t key) {
    VRIMMEL_UNROLL
    for (uint32_t& kept : keys_) {
      const uint32_t least = key < kept ? key : kept;
      key = key < kept ? kept : key;
      kept = least;
    }
  }

  /// Whether a key on the list has the same distance bits as the next key, or as the range.
  VRIMMEL_HD bool has_near_tie() const {
    const uint32_t at_range = std::bit_cast<uint32_t>(range_) & ~kNumberMask;
    bool is_tied = false;
    VRIMMEL_UNROLL
    for (int k = 0; k < kMaxNeighbours; ++k) {
      const uint32_t next = keys_[k + 1] < at_range ? keys_[k + 1] : at_range;
      is_tied |= (keys_[k] ^ next) <= kNumberMask;
    }
    return is_tied;
  }

  VRIMMEL_HD Slot slot_of(uint32_t key) const {
    std::array<Slot, kMostPieces> starts = piece_starts_;
    VRIMMEL_UNROLL
    for (uint32_t half = kMostPieces / 2; half > 0; half /= 2) {
      const bool is_in_upper_half = (key & half * kPieceLength) != 0;
      VRIMMEL_UNROLL
      for (uint32_t i = 0; i < half; ++i)
        starts[i] = is_in_upper_half ? starts[half + i] : starts[i];
    }
    return starts[0] + key % kPieceLength;
  }

  Slot self_;
  Point centre_;
  float range_;
  uint32_t pieces_ = 0;
  std::array<Slot, kMostPieces> piece_starts_{};
  /// The nearest in order, and one more to show whether the last place was a near tie.
  std::array<uint32_t, kMaxNeighbours + 1> keys_;
};

}  // namespace vrimmel
