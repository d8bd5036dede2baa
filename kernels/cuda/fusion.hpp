// Kernels that are made of passes, and the passes that may share a kernel.
#pragma once

#include "step/schedule.hpp"

namespace vrimmel {

template <class Work, class State>
VRIMMEL_HD bool has_item(const State& world, uint32_t thread) {
  if constexpr (kSkipsSleepers<Work>) {
    return thread < Work::count(world) && !world.is_asleep(thread);
  } else {
    return thread < Work::count(world);
  }
}

/// Threads are launched up to a bound; those past the count, which only the device knows, return.
/// With several passes, each thread runs its item of one after the other.
template <class... Works>
struct ThreadPerItem {
  template <class State>
  VRIMMEL_HD static void run(const State& world, uint32_t thread) {
    ((has_item<Works>(world, thread) ? Works::run(world, thread) : void()), ...);
  }
};

template <class Work>
struct ThreadPerLane {
  template <class State>
  VRIMMEL_HD static void run(const State& world, uint32_t thread) {
    if (has_item<Work>(world, thread)) Work::run(world, SingleAgent(thread));
  }
};

template <class... Works>
struct Passes {};

/// A pass that directly follows one of these shares its kernel. Each item must read only its own
/// results of the earlier pass, and must write nothing that the earlier pass reads of other items.
template <class Work>
struct FusedAfter {
  using Type = Passes<>;
};
template <class Model>
struct FusedAfter<SenseWalls<Model>> {
  using Type = Passes<FindNeighbours>;
};
template <>
struct FusedAfter<FollowRoute<Orca>> {
  using Type = Passes<DropHiddenNeighbours>;
};
template <>
struct FusedAfter<CountCells> {
  using Type = Passes<Move<Orca>, Move<Pedestrian>>;
};

/// The kernels that are fused with the next step's first ones, if nothing comes between.
template <class Kernel>
inline constexpr bool kMayEndStep = false;
template <>
inline constexpr bool kMayEndStep<ThreadPerItem<CloseStep>> = true;
template <class Model>
inline constexpr bool kMayEndStep<ThreadPerItem<Move<Model>>> = true;

}  // namespace vrimmel
