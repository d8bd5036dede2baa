// A GPU's prefix sum of the cells' counts, in one kernel for all the worlds of a batch.
//
// Each block takes the next tile of cells, publishes the tile's sum, and adds up the sums of the
// tiles before it. Tiles are handed out in order, so a block only waits for blocks that have begun.
#pragma once

#include "core/thread_array.hpp"
#include "passes/bin.hpp"
#include "passes/enter.hpp"

namespace vrimmel {

VRIMMEL_HD uint32_t tiles_of(const CellGrid& grid) {
  return (grid.size + kScanTile - 1) / kScanTile;
}

/// Leaves the counts of cells and subcells at zero. With `ClosesStep`, it first does CloseStep.
template <bool ClosesStep>
struct ScanCells {
  static constexpr int kPhases = 4;
  static constexpr uint32_t kThreadsInGroup = 8;

  struct Shared {
    uint32_t tile;
    uint32_t before_tile;
    std::array<uint32_t, kBlockThreads> thread_sums;
    std::array<uint32_t, kBlockThreads / kThreadsInGroup> group_sums;
  };

  VRIMMEL_HD static void run(const World& world, int phase, Shared& shared, uint32_t thread) {
    if (phase == 0) return take_tile(world, shared, thread);
    if (shared.tile >= tiles_of(world.grid)) return;
    if (phase == 1) return sum_cells(world, shared, thread);
    if (phase == 2) return look_back(world, shared, thread);
    write_starts(world, shared, thread);
  }

 private:
  struct alignas(16) Four {
    std::array<uint32_t, 4> cells;
  };
  static constexpr uint32_t kFoursPerThread = kScanTile / kBlockThreads / 4;
  /// The last tile of such a run publishes the sum of all cells so far, so nobody looks past it.
  static constexpr uint32_t kTilesInRun = 128;

  VRIMMEL_HD static uint32_t first_four(const Shared& shared, uint32_t thread) {
    return (shared.tile * kBlockThreads + thread) * kFoursPerThread;
  }
  VRIMMEL_HD static bool ends_run(uint32_t tile) { return (tile + 1) % kTilesInRun == 0; }

  VRIMMEL_HD static void take_tile(const World& world, Shared& shared, uint32_t thread) {
    if (thread < shared.group_sums.size()) shared.group_sums[thread] = 0;
    if (thread != 0) return;
    shared.tile = atomic_add(world.sort_state[0].next_tile, 1);
    shared.before_tile = 0;
  }

  VRIMMEL_HD static void sum_cells(const World& world, Shared& shared, uint32_t thread) {
    const uint32_t first = first_four(shared, thread);
    uint32_t sum = 0;
    if (4 * first < world.grid.size) {
      VRIMMEL_UNROLL
      for (uint32_t i = 0; i < kFoursPerThread; ++i) {
        const Four counts = world.cell_counts.reused_as<Four>()[first + i];
        sum += counts.cells[0] + counts.cells[1] + counts.cells[2] + counts.cells[3];
      }
    }
    shared.thread_sums[thread] = sum;
    atomic_add(shared.group_sums[thread / kThreadsInGroup], sum);
  }

  /// A sum is published with 1 added, so 0 means that it is not known yet.
  VRIMMEL_HD static void look_back(const World& world, Shared& shared, uint32_t thread) {
    static_assert(kTilesInRun <= kBlockThreads);
    if (thread == 0 && !ends_run(shared.tile)) {
      uint32_t sum = 0;
      for (const uint32_t group : shared.group_sums) sum += group;
      relaxed_store(world.tile_sums[shared.tile], sum + 1);
    }
    if (thread > shared.tile % kTilesInRun || thread >= shared.tile) return;
    uint32_t published = 0;
    while (published == 0) published = relaxed_load(world.tile_sums[shared.tile - 1 - thread]);
    atomic_add(shared.before_tile, published - 1);
  }

  VRIMMEL_HD static void write_starts(const World& world, Shared& shared, uint32_t thread) {
    const uint32_t first = first_four(shared, thread);
    if (4 * first >= world.grid.size) return;
    uint32_t next = shared.before_tile;
    VRIMMEL_UNROLL
    for (uint32_t group = 0; group < kBlockThreads / kThreadsInGroup; ++group)
      next += group < thread / kThreadsInGroup ? shared.group_sums[group] : 0;
    for (uint32_t i = thread - thread % kThreadsInGroup; i < thread; ++i)
      next += shared.thread_sums[i];
    const uint32_t end = next + shared.thread_sums[thread];
    if (thread + 1 == kBlockThreads && ends_run(shared.tile))
      relaxed_store(world.tile_sums[shared.tile], end + 1);
    if (world.sort_state[0].is_crowded != 0) clear_subcells(world, 4 * first, next);

    const View<Four> counts = world.cell_counts.reused_as<Four>();
    std::array<Four, kFoursPerThread> fours;
    VRIMMEL_UNROLL
    for (uint32_t i = 0; i < kFoursPerThread; ++i) fours[i] = counts[first + i];
    VRIMMEL_UNROLL
    for (uint32_t i = 0; i < kFoursPerThread; ++i) {
      VRIMMEL_UNROLL
      for (uint32_t& cell : fours[i].cells) {
        next += cell;
        cell = next - cell;
      }
      counts[first + i] = {};
      world.cell_starts.reused_as<Four>()[first + i] = fours[i];
    }
    if (4 * (first + kFoursPerThread) < world.grid.size) return;
    if constexpr (ClosesStep) CloseStep::run(world, 0);
    open_step(world, end);
  }

  VRIMMEL_HD static void clear_subcells(const World& world, uint32_t first_key, uint32_t start) {
    VRIMMEL_NO_UNROLL
    for (uint32_t i = 0; i < 4 * kFoursPerThread; ++i) {
      const Cell cell(world.grid, start, world.cell_counts[first_key + i]);
      start = cell.end();
      if (!cell.is_split()) continue;
      for (uint32_t k = 0; k <= cell.subcells(); ++k) cell.starts(world)[k] = 0;
    }
  }
};

/// Prepares the next step's scan.
struct ResetScan {
  VRIMMEL_HD static uint32_t count(const World& world) { return tiles_of(world.grid); }
  VRIMMEL_HD static void run(const World& world, uint32_t tile) {
    world.tile_sums[tile] = 0;
    if (tile == 0) world.sort_state[0].next_tile = 0;
  }
};

}  // namespace vrimmel
