// The wide forms of core/lane.hpp, one agent per lane. This file is compiled once per instruction
// set, into the namespace that VRIMMEL_ISA names, and has, with lane_moves.hpp, all the intrinsics.
#pragma once

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "core/lane.hpp"

// NOLINTBEGIN(portability-simd-intrinsics)
namespace vrimmel::VRIMMEL_ISA {

#ifdef __AVX512F__
inline constexpr int kLanes = 16;
#elif defined(__AVX2__)
inline constexpr int kLanes = 8;
#else
inline constexpr int kLanes = 4;
#endif

using RawFloat = float __attribute__((vector_size(4 * kLanes)));
using RawInt = int32_t __attribute__((vector_size(4 * kLanes)));
using RawUnsigned = uint32_t __attribute__((vector_size(4 * kLanes)));

struct Mask {
#ifdef __AVX512F__
  using Raw = __mmask16;
  VRIMMEL_HD explicit Mask(bool all) : raw(all ? 0xffff : 0) {}
#else
  using Raw = RawInt;
  VRIMMEL_HD explicit Mask(bool all) : raw(RawInt{} - (all ? 1 : 0)) {}
#endif
  Mask() = default;
  VRIMMEL_HD explicit Mask(Raw lanes) : raw(lanes) {}
  VRIMMEL_HD friend Mask operator&&(Mask a, Mask b) {
    return Mask(static_cast<Raw>(a.raw & b.raw));
  }
  VRIMMEL_HD friend Mask operator||(Mask a, Mask b) {
    return Mask(static_cast<Raw>(a.raw | b.raw));
  }
  VRIMMEL_HD Mask operator!() const { return Mask(static_cast<Raw>(~raw)); }
  Raw raw;
};

/// Bit i is set if lane i is.
VRIMMEL_HD uint32_t bits_of(Mask mask) {
#ifdef __AVX512F__
  return mask.raw;
#elif defined(__AVX2__)
  return _mm256_movemask_ps(__m256(mask.raw));
#elif defined(__SSE2__)
  return _mm_movemask_ps(__m128(mask.raw));
#else
  const RawInt bits = mask.raw & RawInt{1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}
VRIMMEL_HD bool any(Mask mask) {
  return bits_of(mask) != 0;
}

#ifdef __AVX512F__
#define VRIMMEL_COMPARE_FLOATS(a, op, b, name) Mask(_mm512_cmp_ps_mask(a, b, _CMP_##name##_OQ))
#define VRIMMEL_COMPARE_INTS(a, op, b, name) \
  Mask(_mm512_cmp_epi32_mask(__m512i(a), __m512i(b), _MM_CMPINT_##name))
#else
#define VRIMMEL_COMPARE_FLOATS(a, op, b, name) Mask((a)op(b))
#define VRIMMEL_COMPARE_INTS(a, op, b, name) Mask((a)op(b))
#endif

struct Float {
  using Scalar = float;
  Float() = default;
  VRIMMEL_HD Float(float all) : raw(all - RawFloat{}) {}  // Subtracting keeps the sign of -0.
  VRIMMEL_HD explicit Float(RawFloat lanes) : raw(lanes) {}
  VRIMMEL_HD Float operator-() const { return Float(-raw); }
  VRIMMEL_HD friend Float operator+(Float a, Float b) { return Float(a.raw + b.raw); }
  VRIMMEL_HD friend Float operator-(Float a, Float b) { return Float(a.raw - b.raw); }
  VRIMMEL_HD friend Float operator*(Float a, Float b) { return Float(a.raw * b.raw); }
  VRIMMEL_HD friend Float operator/(Float a, Float b) { return Float(a.raw / b.raw); }
  VRIMMEL_HD friend Mask operator<(Float a, Float b) {
    return VRIMMEL_COMPARE_FLOATS(a.raw, <, b.raw, LT);
  }
  VRIMMEL_HD friend Mask operator<=(Float a, Float b) {
    return VRIMMEL_COMPARE_FLOATS(a.raw, <=, b.raw, LE);
  }
  VRIMMEL_HD friend Mask operator==(Float a, Float b) {
    return VRIMMEL_COMPARE_FLOATS(a.raw, ==, b.raw, EQ);
  }
  VRIMMEL_HD friend Mask operator>(Float a, Float b) { return b < a; }
  VRIMMEL_HD friend Mask operator>=(Float a, Float b) { return b <= a; }
  RawFloat raw;
};

struct Int {
  using Scalar = int32_t;
  Int() = default;
  VRIMMEL_HD Int(int32_t all) : raw(RawInt{} + all) {}
  VRIMMEL_HD explicit Int(RawInt lanes) : raw(lanes) {}
  VRIMMEL_HD friend Int operator+(Int a, Int b) { return Int(a.raw + b.raw); }
  VRIMMEL_HD friend Int operator-(Int a, Int b) { return Int(a.raw - b.raw); }
  VRIMMEL_HD friend Int operator&(Int a, Int b) { return Int(a.raw & b.raw); }
  VRIMMEL_HD friend Int operator|(Int a, Int b) { return Int(a.raw | b.raw); }
  VRIMMEL_HD friend Int operator<<(Int a, int bits) { return Int(a.raw << bits); }
  VRIMMEL_HD friend Int operator>>(Int a, int bits) { return Int(a.raw >> bits); }
  VRIMMEL_HD friend Mask operator<(Int a, Int b) {
    return VRIMMEL_COMPARE_INTS(a.raw, <, b.raw, LT);
  }
  VRIMMEL_HD friend Mask operator==(Int a, Int b) {
    return VRIMMEL_COMPARE_INTS(a.raw, ==, b.raw, EQ);
  }
  RawInt raw;
};

#undef VRIMMEL_COMPARE_FLOATS
#undef VRIMMEL_COMPARE_INTS

/// a * factor + b, modulo 2^32.
VRIMMEL_HD Int times_plus(Int a, uint32_t factor, Int b) {
  return Int(RawInt(RawUnsigned(a.raw) * factor + RawUnsigned(b.raw)));
}

VRIMMEL_HD Float as_float(Int bits) {
  return Float(RawFloat(bits.raw));
}
VRIMMEL_HD Int as_int(Float value) {
  return Int(RawInt(value.raw));
}
VRIMMEL_HD Float to_float(Int a) {
  return Float(__builtin_convertvector(a.raw, RawFloat));
}
VRIMMEL_HD Int truncated(Float a) {
  return Int(__builtin_convertvector(a.raw, RawInt));
}
VRIMMEL_HD Float magnitude(Float a) {
  return as_float(as_int(a) & 0x7fffffff);
}

VRIMMEL_HD Float select(Mask mask, Float yes, Float no) {
#ifdef __AVX512F__
  return Float(_mm512_mask_blend_ps(mask.raw, no.raw, yes.raw));
#elif defined(__AVX2__)
  return Float(_mm256_blendv_ps(no.raw, yes.raw, __m256(mask.raw)));
#else
  return as_float(Int((as_int(yes).raw & mask.raw) | (as_int(no).raw & ~mask.raw)));
#endif
}
VRIMMEL_HD Int select(Mask mask, Int yes, Int no) {
  return as_int(select(mask, as_float(yes), as_float(no)));
}

VRIMMEL_HD Int only(Mask mask, Int value) {
#ifdef __AVX512F__
  return Int(RawInt(_mm512_maskz_mov_epi32(mask.raw, __m512i(value.raw))));
#else
  return Int(value.raw & mask.raw);
#endif
}

VRIMMEL_HD Float only(Mask mask, Float value) {
  return as_float(only(mask, as_int(value)));
}

// The masked forms with a full mask are the same instructions. GCC 12 warns about the plain ones.
#ifdef __AVX512F__
#define VRIMMEL_X86(name, ...) Float(_mm512_maskz_##name##_ps(0xffff, __VA_ARGS__))
#elif defined(__AVX2__)
#define VRIMMEL_X86(name, ...) Float(_mm256_##name##_ps(__VA_ARGS__))
#elif defined(__SSE2__)
#define VRIMMEL_X86(name, ...) Float(_mm_##name##_ps(__VA_ARGS__))
#endif

#ifdef VRIMMEL_X86
VRIMMEL_HD Float lesser(Float a, Float b) {
  return VRIMMEL_X86(min, a.raw, b.raw);
}
VRIMMEL_HD Float greater(Float a, Float b) {
  return VRIMMEL_X86(max, a.raw, b.raw);
}
VRIMMEL_HD Float square_root(Float a) {
  return VRIMMEL_X86(sqrt, a.raw);
}
#undef VRIMMEL_X86
#else
VRIMMEL_HD Float lesser(Float a, Float b) {
  return select(a < b, a, b);
}
VRIMMEL_HD Float greater(Float a, Float b) {
  return select(a > b, a, b);
}
VRIMMEL_HD Float square_root(Float a) {
  for (int lane = 0; lane < kLanes; ++lane) a.raw[lane] = __builtin_sqrtf(a.raw[lane]);
  return a;
}
#endif

VRIMMEL_HD Int lesser(Int a, Int b) {
  return Int(a.raw < b.raw ? a.raw : b.raw);
}
VRIMMEL_HD Int greater(Int a, Int b) {
  return Int(a.raw > b.raw ? a.raw : b.raw);
}

VRIMMEL_HD Int magnitude(Int a) {
  return Int(a.raw < 0 ? -a.raw : a.raw);
}

VRIMMEL_HD Int lane_numbers() {
  RawInt numbers{};
  for (int lane = 0; lane < kLanes; ++lane) numbers[lane] = lane;
  return Int(numbers);
}

/// The squared distance between two points, each packed as two signed halves of a word. The
/// differences saturate at 16 bits.
VRIMMEL_HD Int packed_separation_squared(Int a, Int b) {
#ifdef __AVX512F__
  const __m512i offset = _mm512_subs_epi16(__m512i(a.raw), __m512i(b.raw));
  return Int(RawInt(_mm512_madd_epi16(offset, offset)));
#elif defined(__AVX2__)
  const __m256i offset = _mm256_subs_epi16(__m256i(a.raw), __m256i(b.raw));
  return Int(RawInt(_mm256_madd_epi16(offset, offset)));
#else
  const auto saturated = [](Int offset) {
    return lesser(greater(offset, INT16_MIN), INT16_MAX).raw;
  };
  const auto low_half = [](Int word) { return times_plus(word, 1U << 16U, 0) >> 16; };
  const RawInt x = saturated(low_half(a) - low_half(b));
  const RawInt y = saturated((a >> 16) - (b >> 16));
  return Int(x * x + y * y);
#endif
}

/// `value` with the bits of `mask` taken from `low`.
VRIMMEL_HD Int with_low_bits(Int value, int32_t mask, Int low) {
#ifdef __AVX512F__
  return Int(RawInt(_mm512_ternarylogic_epi32(__m512i(value.raw), __m512i(Int(mask).raw),
                                              __m512i(low.raw), 0xb8)));
#else
  return (value & ~mask) | low;
#endif
}

}  // namespace vrimmel::VRIMMEL_ISA
// NOLINTEND(portability-simd-intrinsics)
