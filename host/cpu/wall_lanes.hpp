// The wide forms of the functions that mesh/walls.hpp needs to look at a wall in each lane.
#pragma once

#include <utility>

#include "cpu/wide_batch.hpp"

namespace vrimmel::VRIMMEL_ISA {

/// The lanes from `First` on, as half a vector of doubles.
template <size_t First, size_t... Lane>
VRIMMEL_HD auto half_as_doubles(Int all, std::index_sequence<Lane...> /*lanes*/) {
  using Doubles = double __attribute__((vector_size(sizeof(Int))));
  return __builtin_convertvector(__builtin_shufflevector(all.raw, all.raw, (First + Lane)...),
                                 Doubles);
}

template <size_t... Lane>
VRIMMEL_HD Float dot_in_doubles(Pair<Int> a, Pair<Int> b, std::index_sequence<Lane...> /*lanes*/) {
  using Floats = float __attribute__((vector_size(sizeof(Float) / 2)));
  constexpr std::make_index_sequence<kLanes / 2> kHalf;
  const auto half = [&]<size_t First>() __attribute__((always_inline)) {
    // Adding zero turns -0 into +0, as an integer has it.
    return __builtin_convertvector(
        half_as_doubles<First>(a.x, kHalf) * half_as_doubles<First>(b.x, kHalf) +
            half_as_doubles<First>(a.y, kHalf) * half_as_doubles<First>(b.y, kHalf) + 0.0,
        Floats);
  };
  return Float(__builtin_shufflevector(half.template operator()<0>(),
                                       half.template operator()<kLanes / 2>(), Lane...));
}

/// Doubles hold the products exactly for walls of up to 6.7 km. Longer ones are taken one by one.
VRIMMEL_HD Float rounded_dot(Pair<Int> a, Pair<Int> b) {
  constexpr int32_t kLongest = (1 << 26) - 1;
  Float result = dot_in_doubles(a, b, std::make_index_sequence<kLanes>());
  if (any(Int(kLongest) < (magnitude(a.x) | magnitude(a.y) | magnitude(b.x) | magnitude(b.y))))
      [[unlikely]] {
    const Spilled<Int> ax(a.x);
    const Spilled<Int> ay(a.y);
    const Spilled<Int> bx(b.x);
    const Spilled<Int> by(b.y);
    result = WideBatch<Order::whole>::each(lane_numbers(), [&](uint32_t i) {
      return vrimmel::rounded_dot({ax.lane[i], ay.lane[i]}, {bx.lane[i], by.lane[i]});
    });
  }
  return result;
}

VRIMMEL_HD Float rounded_cross(Pair<Int> a, Pair<Int> b) {
  return rounded_dot(a, {b.y, Int(0) - b.x});
}

struct NearWallLanes {
  Int wall;
  Float least_distance;
};

VRIMMEL_HD NearWallLanes listing_at(const WallGridView& grid, Int index) {
  const Spilled<Int> indices(index);
  const auto words = load_quads([&](int lane) __attribute__((always_inline)) {
    using Halves = int64_t __attribute__((vector_size(16)));
    return Quad(
        Halves{std::bit_cast<int64_t>(grid.near[static_cast<uint32_t>(indices.lane[lane])]), 0});
  });
  return {words[0], as_float(words[1])};
}

VRIMMEL_HD WallOf<Int, Float> wall_of(const WallGridView& grid, const NearWallLanes& listing) {
  static_assert(offsetof(Wall, direction) == 16 && sizeof(Wall) == 44);
  const Spilled<Int> indices(listing.wall);
  const auto ends = load_parts(grid.walls.data(), indices, 0);
  const auto middle = load_parts(grid.walls.data(), indices, 16);
  const auto last = load_parts(grid.walls.data(), indices, 28);
  return {{ends[0], ends[1]},
          {ends[2], ends[3]},
          {as_float(middle[0]), as_float(middle[1])},
          {as_float(middle[2]), as_float(middle[3])},
          {as_float(last[1]), as_float(last[2])},
          as_float(last[3])};
}

}  // namespace vrimmel::VRIMMEL_ISA
