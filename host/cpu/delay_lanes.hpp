// The wide forms with which ChooseAim samples the crowd's delay. Here a lane is no agent, but one
// of the places along a leg of one agent's route.
#pragma once

#include "cpu/wide_batch.hpp"
#include "passes/choose_aim.hpp"

namespace vrimmel::VRIMMEL_ISA {

/// See SingleSample. Sums are rounded step by step, as they are there.
struct SampleLanes {
  using Float = VRIMMEL_ISA::Float;

  VRIMMEL_HD static Float places(float first, float gap) {
    Float places = first;
    VRIMMEL_UNROLL
    for (int lane = 0; lane + 1 < kLanes; ++lane)
      places = places + only(Int(lane) < lane_numbers(), Float(gap));
    return places;
  }

  VRIMMEL_HD static float added_in_order(float sum, Float samples) {
    const Spilled<Float> each(samples);
    VRIMMEL_UNROLL
    for (const float sample : each.lane) sum += sample;
    return sum;
  }

  /// The marked lanes are the first few.
  VRIMMEL_HD static float last_marked(Mask marked, Float values) {
    return Spilled<Float>(values).lane[count_of_bits(bits_of(marked)) - 1];
  }
};

VRIMMEL_HD Int number_of(View<const delays::Tile> tiles, Int indices) {
  return WideBatch<Order::whole>::each(
      indices, [&](uint32_t index) { return static_cast<int32_t>(tiles[index].number); });
}

VRIMMEL_HD delays::CellCorners<Float> corners_from(View<const float> delays, Int nodes) {
  const Spilled<Int> firsts(nodes);
  const auto words = load_quads([&](int lane) __attribute__((always_inline)) {
    const float* first = delays.data() + static_cast<uint32_t>(firsts.lane[lane]);
    return load_two_pairs(first, first + delays::kTileSide);
  });
  return {{as_float(words[0]), as_float(words[1])}, {as_float(words[2]), as_float(words[3])}};
}

}  // namespace vrimmel::VRIMMEL_ISA
