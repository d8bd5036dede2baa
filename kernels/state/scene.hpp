// A scenario baked into flat arrays in host memory: all that a backend needs to run it.
#pragma once

#include <vector>

#include "state/world.hpp"

namespace vrimmel {

template <class T>
using HostArray = std::vector<std::remove_const_t<T>>;

using HostArrays = ArraysOf<HostArray>;
using WallGrid = WallGridOf<HostArray>;
using GoalMaps = GoalMapsOf<HostArray>;

/// The kernels' indices are 32 bits wide.
template <class T>
uint32_t size_of(const std::vector<T>& values) {
  return static_cast<uint32_t>(values.size());
}

struct Scene : HostArrays {
  StepSettings settings{};
  Point extent{};             ///< The plan's width and height.
  std::vector<Agent> agents;  ///< The agents that are present from the start.
};

/// Lets host code call the kernels' functions on a scene. The agents are left out.
inline World world_of(const Scene& scene) {
  World world{};
  world.settings = scene.settings;
  for_each_array(
      {},
      []<class T>(const ArraySpec&, View<T>& view, const auto& values) {
        // NOLINTNEXTLINE(*-const-cast): a World cannot say that it is only read.
        view = {ResidentMemory{}, const_cast<T*>(values.data()), values.size()};
      },
      world, scene);
  return world;
}

}  // namespace vrimmel
