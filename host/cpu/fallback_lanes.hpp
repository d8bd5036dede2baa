// ChooseLeastViolation for the CPU. Infeasible linear programs are buffered, with their
// half-planes, until they fill a few SIMD vectors.
#pragma once

#include "cpu/wide_batch.hpp"
#include "passes/avoid.hpp"

namespace vrimmel::VRIMMEL_ISA {

/// A block's vectors that are still being solved are the bits of a word.
template <class Visit>
VRIMMEL_HD void for_each_bit(uint32_t bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(lowest_bit(bits));
}

template <class Test>
VRIMMEL_HD uint32_t keep_where(uint32_t bits, Test&& test) {
  uint32_t kept = 0;
  for_each_bit(bits, [&](uint32_t bit) { kept |= (test(bit) ? 1U : 0U) << bit; });
  return kept;
}

/// least_violating_velocity() for a few SIMD vectors, stage by stage, which hides its latency.
class FallbackBlock {
 public:
  using Search = LeastViolating<StepConstraints<Float>>;
  struct Programs {
    StepConstraints<Float> all;
    Search search;
    Search::Scratch scratch;
    Int slots;
    int size;

    VRIMMEL_HD bool pick(int round) { return search.pick(all, round); }
    VRIMMEL_HD void reduce(int round) { search.reduce(all, round, scratch); }
    VRIMMEL_HD void apply_picked(int round) { search.apply_picked(all, round, scratch); }
  };

  VRIMMEL_HD Programs& append() { return vectors_[count_++]; }
  VRIMMEL_HD bool is_full() const { return count_ == kVectors; }

  /// Proposes the velocities, and leaves the block empty.
  __attribute__((noinline, flatten)) void solve(const World& world) {
    uint32_t open = (1U << count_) - 1;
    for (int round = 0; open != 0 && round < Search::kMostRounds; ++round) {
      open = keep_where(open, [&](uint32_t v) { return vectors_[v].pick(round); });
      for_each_bit(open, [&](uint32_t v) { vectors_[v].reduce(round); });
      for_each_bit(open, [&](uint32_t v) { vectors_[v].apply_picked(round); });
    }
    for (; count_ > 0; --count_) {
      const Programs& programs = vectors_[count_ - 1];
      const WideBatch<Order::listed> batch(programs.slots, programs.size);
      propose(world, batch, own_bodies(batch, world.agents.body).position,
              programs.search.velocity());
    }
  }

 private:
  static constexpr uint32_t kVectors = kLanes == 16 ? 4 : 8;

  std::array<Programs, kVectors> vectors_;
  uint32_t count_ = 0;
};

/// A buffer of infeasible linear programs, packed lane by lane.
class InfeasibleBuffer {
 public:
  /// Adds the batch's infeasible programs, and returns their number.
  template <class Batch>
  VRIMMEL_HD uint32_t take_over(const World& world, const Batch& batch,
                                const StepConstraints<Float>& all, const Choice<Float>& choice) {
    const Mask infeasible = !choice.feasible && batch.in_use();
    if (!any(infeasible)) return 0;
    add(infeasible, batch.slots(), all, choice.velocity);
    if (count_ >= kLanes) pass_on(world);
    return __builtin_popcount(bits_of(infeasible));
  }

  /// Solves all that is left.
  VRIMMEL_HD void finish(const World& world) {
    if (count_ > 0) pass_on(world);
    block_.solve(world);
  }

 private:
  /// Moves up to one vector of the buffered programs to the block.
  __attribute__((noinline, flatten)) void pass_on(const World& world) {
    const uint32_t taken = count_ < kLanes ? count_ : kLanes;
    const Mask in_use = lane_numbers() < static_cast<int32_t>(taken);
    FallbackBlock::Programs& programs = block_.append();
    StepConstraints<Float>& all = programs.all;
    all.hard_count = walls_;
    all.count = walls_ + kMaxNeighbours;
    for (int k = 0; k < all.count; ++k)
      all.planes[k] =
          only_where<Float>(in_use, take(planes_[k < walls_ ? k : k - walls_ + kMaxWallPlanes]));
    const auto [start, speed_limit] = take(rest_);
    all.speed_limit = speed_limit;
    programs.search.start(all, start, programs.scratch);
    const Int first(static_cast<int32_t>(slots_[0]));
    programs.slots = select(in_use, take(slots_), first);
    programs.size = static_cast<int>(taken);
    count_ -= taken;
    walls_ = count_ == 0 ? 0 : latest_walls_;  // Any left over are from the latest batch.
    if (block_.is_full()) block_.solve(world);
  }

  using Row = std::array<uint32_t, size_t{2} * kLanes>;
  using Rows = std::array<Row, 3>;

  VRIMMEL_HD void add(Mask marked, Int slots, const StepConstraints<Float>& all,
                      Pair<Float> start) {
    for (; walls_ < all.hard_count; ++walls_)
      put(planes_[walls_], 0, Mask(true), no_constraint<Float>());
    for (int k = 0; k < walls_; ++k)
      put(planes_[k], count_, marked, k < all.hard_count ? all.planes[k] : no_constraint<Float>());
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const int k = all.hard_count + rank;
      put(planes_[kMaxWallPlanes + rank], count_, marked,
          k < all.count ? all.planes[k] : no_constraint<Float>());
    }
    latest_walls_ = all.hard_count;
    put(rest_, count_, marked, {start, all.speed_limit});
    count_ += store_marked(&slots_[count_], marked, slots);
  }

  VRIMMEL_HD static void put(Rows& rows, uint32_t at, Mask marked, const HalfPlane<Float>& plane) {
    store_marked(&rows[0][at], marked, as_int(plane.normal.x));
    store_marked(&rows[1][at], marked, as_int(plane.normal.y));
    store_marked(&rows[2][at], marked, as_int(plane.least));
  }

  /// Pops the row's front half, and moves the back half into its place.
  VRIMMEL_HD static Int take(Row& row) {
    const Int front = load_lanes<Int>(row.data());
    store_lanes(row.data(), load_lanes<Int>(&row[kLanes]));
    return front;
  }
  VRIMMEL_HD static HalfPlane<Float> take(Rows& rows) {
    return {{as_float(take(rows[0])), as_float(take(rows[1]))}, as_float(take(rows[2]))};
  }

  alignas(64) std::array<Rows, kMaxWallPlanes + kMaxNeighbours> planes_{};
  FallbackBlock block_;
  Rows rest_{};  ///< The velocity to start from, and the speed limit.
  Row slots_{};
  uint32_t count_ = 0;
  int walls_ = 0;  ///< The most wall planes in any buffered program. The others are padded.
  int latest_walls_ = 0;
};

}  // namespace vrimmel::VRIMMEL_ISA
