// Moving values between memory and lanes, and from one lane to another.
#pragma once

#include <array>
#include <bit>

#include "core/vec2.hpp"
#include "cpu/lanes.hpp"

// NOLINTBEGIN(portability-simd-intrinsics)
namespace vrimmel::VRIMMEL_ISA {

/// The lanes at `indices` of `low` and `high`, laid end to end. The indices must be constants.
VRIMMEL_HD Int shuffled(Int low, Int high, Int indices) {
#ifdef __clang__
  Int result(0);
  for (int lane = 0; lane < kLanes; ++lane) {
    const int index = indices.raw[lane];
    result.raw[lane] = (index < kLanes ? low : high).raw[index % kLanes];
  }
  return result;
#else
  return Int(__builtin_shuffle(low.raw, high.raw, indices.raw));
#endif
}

VRIMMEL_HD int32_t greatest_lane(Int values) {
  VRIMMEL_UNROLL
  for (int apart = kLanes / 2; apart > 0; apart /= 2) {
    values = greater(values, shuffled(values, values, Int(lane_numbers().raw ^ apart)));
  }
  return values.raw[0];
}

template <class Wide>
VRIMMEL_HD Wide load_lanes(const void* from) {
  Wide lanes;
  __builtin_memcpy(&lanes.raw, from, sizeof(lanes.raw));
  return lanes;
}

VRIMMEL_HD void store_lanes(void* to, Int lanes) {
  __builtin_memcpy(to, &lanes.raw, sizeof(lanes.raw));
}

/// The same value in every lane, straight from memory.
VRIMMEL_HD Float broadcast(const uint32_t* bits) {
  return std::bit_cast<float>(*bits);
}

/// For each mask of eight bits, the numbers of those that are set, a byte each.
inline constexpr auto kSetBits = [] {
  std::array<uint64_t, 256> table{};
  for (uint32_t mask = 0; mask < table.size(); ++mask) {
    for (uint32_t bit = 8; bit-- > 0;) {
      if ((mask >> bit & 1U) != 0) table[mask] = table[mask] << 8U | bit;
    }
  }
  return table;
}();

/// Of at most kLanes bits. The baseline has no instruction that counts them.
VRIMMEL_HD uint32_t count_of_bits(uint32_t bits) {
  return kLanes == 4 ? 0x4332322132212110 >> (4 * bits) & 7U : __builtin_popcount(bits);
}

/// Compress-store: writes the marked lanes contiguously, and returns their number. It may overwrite
/// up to kLanes words.
VRIMMEL_HD uint32_t store_marked(uint32_t* to, Mask marked, Int lanes) {
  const uint32_t bits = bits_of(marked);
#ifdef __AVX512F__
  store_lanes(to, Int(RawInt(_mm512_maskz_compress_epi32(marked.raw, __m512i(lanes.raw)))));
#elif defined(__AVX2__)
  const __m256i order =
      _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<int64_t>(kSetBits[bits])));
  store_lanes(to, Int(RawInt(_mm256_permutevar8x32_epi32(__m256i(lanes.raw), order))));
#else
  VRIMMEL_UNROLL
  for (int lane = 0; lane < kLanes; ++lane) {
    *to = lanes.raw[lane];
    to += bits >> lane & 1U;
  }
#endif
  return count_of_bits(bits);
}

/// Writes `first` plus the number of each marked lane, and returns how many they are. It may
/// overwrite up to 16 bytes. `first + kLanes` must be at most 256.
VRIMMEL_HD uint32_t list_marked(uint8_t* to, Mask marked, size_t first) {
  const uint32_t bits = bits_of(marked);
  uint32_t count = 0;
  VRIMMEL_UNROLL
  for (int lane = 0; lane < kLanes; lane += 8) {
    const uint32_t eight = kLanes > 8 ? bits >> lane & 255U : bits;
    const uint64_t numbers = kSetBits[eight] + (first + lane) * 0x0101010101010101U;
    __builtin_memcpy(to + count, &numbers, sizeof(numbers));
    count += count_of_bits(eight);
  }
  return count;
}

/// Lanes that are about to be read one by one. Hiding the store from the optimiser makes each a
/// plain load, which is several times cheaper than extracting it from a register.
template <class Wide>
struct Spilled {
  VRIMMEL_HD explicit Spilled(Wide wide) {
    __builtin_memcpy(lane, &wide.raw, sizeof(lane));
    asm("" : "+m"(lane));
  }
  alignas(sizeof(Wide)) typename Wide::Scalar lane[kLanes];  // NOLINT(*-c-arrays)
};

/// Gathers table[indices]. The table must have room for 128 or more, of which `size` are in use.
VRIMMEL_HD Int look_up(const uint32_t* table, [[maybe_unused]] uint32_t size, Int indices) {
#ifdef __AVX512F__
  const auto index = __m512i(indices.raw);
  if (size > 128)
    return Int(RawInt(_mm512_mask_i32gather_epi32(__m512i{}, 0xffff, index, table, 4)));
  // Picking from registers is several times faster than a gather.
  const auto among_32 = [&](size_t first) __attribute__((always_inline)) {
    return Int(RawInt(_mm512_permutex2var_epi32(_mm512_loadu_si512(table + first), index,
                                                _mm512_loadu_si512(table + first + 16))));
  };
  const Mask is_low = (indices & 32) == 0;
  return select(indices < 64, select(is_low, among_32(0), among_32(32)),
                select(is_low, among_32(64), among_32(96)));
#else
  Spilled<Int> values(indices);
  for (int32_t& value : values.lane) value = static_cast<int32_t>(table[value]);
  return load_lanes<Int>(values.lane);
#endif
}

VRIMMEL_HD Int look_up_among_eight(const uint32_t* table, Int indices) {
#ifdef __AVX512F__
  return Int(RawInt(_mm512_maskz_permutexvar_epi32(0xffff, __m512i(indices.raw),
                                                   _mm512_maskz_loadu_epi32(0xff, table))));
#elif defined(__AVX2__)
  return Int(RawInt(
      _mm256_permutevar8x32_epi32(__m256i(load_lanes<Int>(table).raw), __m256i(indices.raw))));
#else
  return look_up(table, 8, indices);
#endif
}

/// Within each block of 128 bits, transposes the four words of four vectors.
VRIMMEL_HD std::array<Int, 4> transposed(RawInt a, RawInt b, RawInt c, RawInt d) {
#define VRIMMEL_BLOCK(k, i, j) (k) + (i), (k) + (i) + kLanes, (k) + (j), (k) + (j) + kLanes
#ifdef __AVX512F__
#define VRIMMEL_BLOCKS(i, j) \
  VRIMMEL_BLOCK(0, i, j), VRIMMEL_BLOCK(4, i, j), VRIMMEL_BLOCK(8, i, j), VRIMMEL_BLOCK(12, i, j)
#elif defined(__AVX2__)
#define VRIMMEL_BLOCKS(i, j) VRIMMEL_BLOCK(0, i, j), VRIMMEL_BLOCK(4, i, j)
#else
#define VRIMMEL_BLOCKS(i, j) VRIMMEL_BLOCK(0, i, j)
#endif
  const auto low = [](RawInt x, RawInt y) __attribute__((always_inline)) {
    return __builtin_shufflevector(x, y, VRIMMEL_BLOCKS(0, 1));
  };
  const auto high = [](RawInt x, RawInt y) __attribute__((always_inline)) {
    return __builtin_shufflevector(x, y, VRIMMEL_BLOCKS(2, 3));
  };
#undef VRIMMEL_BLOCKS
#undef VRIMMEL_BLOCK
  return {Int(low(low(a, c), low(b, d))), Int(high(low(a, c), low(b, d))),
          Int(low(high(a, c), high(b, d))), Int(high(high(a, c), high(b, d)))};
}

using Quad = int32_t __attribute__((vector_size(16), may_alias));

/// Two words from one place, and two from another.
VRIMMEL_HD Quad load_two_pairs(const void* first, const void* second) {
  using Halves = double __attribute__((vector_size(16)));
  std::array<double, 2> halves;
  __builtin_memcpy(halves.data(), first, sizeof(double));
  __builtin_memcpy(&halves[1], second, sizeof(double));
  return Quad(Halves{halves[0], halves[1]});
}

/// greatest_lane() of four vectors at once.
VRIMMEL_HD Quad greatest_lanes(Int a, Int b, Int c, Int d) {
  const std::array<Int, 4> rows = transposed(a.raw, b.raw, c.raw, d.raw);
  const RawInt blocks = greater(greater(rows[0], rows[1]), greater(rows[2], rows[3])).raw;
  Quad most{blocks[0], blocks[1], blocks[2], blocks[3]};
  VRIMMEL_UNROLL
  for (int word = 4; word < kLanes; word += 4) {
    const Quad block{blocks[word], blocks[word + 1], blocks[word + 2], blocks[word + 3]};
    most = block > most ? block : most;
  }
  return most;
}

/// Reads the 16-byte record `record(lane)` for each lane, and returns its four words. One load per
/// record and eight shuffles beat four hardware gathers several times over.
template <class Record>
VRIMMEL_HD std::array<Int, 4> load_quads(Record&& record) {
  // Row r holds the records of lanes r, r + 4, ...; shuffles then stay within 128-bit blocks.
  const auto row = [&](int r) __attribute__((always_inline)) {
#ifdef __AVX512F__
    const __m256i low = _mm256_set_m128i(__m128i(record(r + 4)), __m128i(record(r)));
    const __m256i high = _mm256_set_m128i(__m128i(record(r + 12)), __m128i(record(r + 8)));
    return RawInt(_mm512_maskz_inserti64x4(0xff, _mm512_castsi256_si512(low), high, 1));
#elif defined(__AVX2__)
    return RawInt(_mm256_set_m128i(__m128i(record(r + 4)), __m128i(record(r))));
#else
    return RawInt(record(r));
#endif
  };
  return transposed(row(0), row(1), row(2), row(3));
}

VRIMMEL_HD std::array<Int, 4> load_records(const void* records, Int indices) {
  // An address can scale an index by 8 at no cost, but not by 16.
  const Spilled<Int> halves(indices + indices);
  return load_quads([&](int lane) __attribute__((always_inline)) {
    const size_t half = static_cast<uint32_t>(halves.lane[lane]);
    return *reinterpret_cast<const Quad*>(static_cast<const char*>(records) + 8 * half);
  });
}

/// Loads 16 bytes at `offset` from each lane's record, which may have any size.
template <class Record>
VRIMMEL_HD std::array<Int, 4> load_parts(const Record* records, const Spilled<Int>& indices,
                                         size_t offset) {
  return load_quads([&](int lane) __attribute__((always_inline)) {
    const Record* record = records + static_cast<uint32_t>(indices.lane[lane]);
    Quad part;
    __builtin_memcpy(&part, reinterpret_cast<const char*>(record) + offset, sizeof(part));
    return part;
  });
}

/// Loads and transposes consecutive 16-byte records, one for each lane.
VRIMMEL_HD std::array<Int, 4> load_adjacent_records(const void* first) {
  return load_quads([&](int lane) __attribute__((always_inline)) {
    return static_cast<const Quad*>(first)[lane];
  });
}

/// The first two words of one 16-byte record for each lane, from `first` on. It leaves the records
/// in the order of leading_pair_order(), which takes the fewest shuffles.
VRIMMEL_HD Pair<Int> load_leading_pairs(const void* first) {
  const auto row = [&](size_t i) __attribute__((always_inline)) {
    return load_lanes<Int>(static_cast<const char*>(first) + i * sizeof(Int)).raw;
  };
  const std::array<Int, 4> words = transposed(row(0), row(1), row(2), row(3));
  return {words[0], words[1]};
}
VRIMMEL_HD Int leading_pair_order() {
  return times_plus(lane_numbers() & 3, kLanes / 4, lane_numbers() >> 2);
}

/// One pair of words for each lane, from `first` on.
VRIMMEL_HD Pair<Int> load_pairs(const Pair<int32_t>* first) {
  const Int low = load_lanes<Int>(first);
  const Int high = load_lanes<Int>(first + kLanes / 2);
  const Int even = lane_numbers() + lane_numbers();
  return {shuffled(low, high, even), shuffled(low, high, even + 1)};
}
VRIMMEL_HD void store_pairs(Pair<int32_t>* first, Pair<Int> pairs) {
  const Int order = times_plus(lane_numbers() & 1, kLanes, lane_numbers() >> 1);
  store_lanes(first, shuffled(pairs.x, pairs.y, order));
  store_lanes(first + kLanes / 2, shuffled(pairs.x, pairs.y, order + kLanes / 2));
}

VRIMMEL_HD Int load_second_words(const void* first) {
#ifdef __AVX512F__
  const auto* quads = static_cast<const Quad*>(first);
  const auto picks = __m512i((lane_numbers().raw * 4 + 1) & 31);
  const auto of_eight = [&](int record) __attribute__((always_inline)) {
    return Int(RawInt(_mm512_permutex2var_epi32(_mm512_loadu_si512(quads + record), picks,
                                                _mm512_loadu_si512(quads + record + 4))));
  };
  return select(lane_numbers() < 8, of_eight(0), of_eight(8));
#else
  return load_adjacent_records(first)[1];
#endif
}

VRIMMEL_HD void store_adjacent_records(void* first, const std::array<Int, 4>& words) {
  const std::array<Int, 4> rows =
      transposed(words[0].raw, words[1].raw, words[2].raw, words[3].raw);
  VRIMMEL_UNROLL
  for (int r = 0; r < 4; ++r) {
    // Row r holds the records of lanes r, r + 4, ...
    const RawInt row = rows[r].raw;
    Quad* records = static_cast<Quad*>(first) + r;
    records[0] = __builtin_shufflevector(row, row, 0, 1, 2, 3);
#ifdef __AVX2__
    records[4] = __builtin_shufflevector(row, row, 4, 5, 6, 7);
#endif
#ifdef __AVX512F__
    records[8] = __builtin_shufflevector(row, row, 8, 9, 10, 11);
    records[12] = __builtin_shufflevector(row, row, 12, 13, 14, 15);
#endif
  }
}

}  // namespace vrimmel::VRIMMEL_ISA
// NOLINTEND(portability-simd-intrinsics)
