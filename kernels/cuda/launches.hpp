// What a LaunchQueue hands to its device.
//
// A device is built for one type of `State`: the World of a crowd, or that of flocks in a volume.
// A kernel is a type with `run(world, thread)`, where `thread` counts through the whole launch. A
// block kernel instead has `kPhases`, a `Shared` struct and `run(world, phase, shared, thread)`,
// where `thread` counts within the block. A barrier separates its phases. A kernel with
// `kLeastBlocks` gets so few registers that this many blocks fit on a multiprocessor.
#pragma once

#include <span>
#include <vector>

#include "core/thread_array.hpp"
#include "state/world.hpp"

namespace vrimmel {

template <class Kernel>
concept BlockKernel = requires { typename Kernel::Shared; };

/// The most worlds in one launch. Their indices must fit into the kernel's arguments.
inline constexpr uint32_t kWorldsPerLaunch = 256;

/// A launch on one world takes it from the host, as an argument, which costs a kernel no registers.
/// A launch on several finds them in the GPU's copy.
template <class State>
struct WorldTable {
  const State* on_host;
  const State* on_device;
};

/// Kernels to run one after another, each on one or more worlds of a WorldTable.
template <class KernelHandle>
struct Launches {
  struct Launch {
    KernelHandle kernel;
    uint32_t blocks;  ///< For each world.
    uint32_t first;   ///< This and the next are a range of `worlds`.
    uint32_t count;

    bool operator==(const Launch&) const = default;
  };

  std::vector<Launch> launches;
  std::vector<uint32_t> worlds;  ///< Indices into the table.

  std::span<const uint32_t> worlds_of(const Launch& launch) const {
    return std::span(worlds).subspan(launch.first, launch.count);
  }
  bool operator==(const Launches&) const = default;
};

}  // namespace vrimmel
