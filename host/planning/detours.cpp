#include "planning/detours.hpp"

#include <algorithm>

namespace vrimmel {

Detours find_detours(const Navmesh& mesh, std::span<const Aim> aims,
                     std::span<const Triangles> doorsteps) {
  Detours detours{{}, std::vector(mesh.piece_count(), Access::never)};
  // Each round gives ends to the pieces that have none yet. Returns whether there were any.
  const auto take = [&](const Triangles& triangles, Access access) {
    const size_t before = detours.ends.size();
    std::ranges::copy_if(triangles, std::back_inserter(detours.ends), [&](int32_t triangle) {
      return detours.access[mesh.piece_of(triangle)] == Access::never;
    });
    for (const int32_t triangle : std::span(detours.ends).subspan(before))
      detours.access[mesh.piece_of(triangle)] = access;
    return detours.ends.size() > before;
  };
  const auto doorsteps_with_a_way_on = [&] {
    const auto has_way = [&](int32_t triangle) {
      return detours.access[mesh.piece_of(triangle)] != Access::never;
    };
    Triangles found;
    for (const Triangles& doorstep : doorsteps) {
      if (std::ranges::any_of(doorstep, has_way))
        found.insert(found.end(), doorstep.begin(), doorstep.end());
    }
    return found;
  };
  for (const Aim& aim : aims) {
    take(aim.open, Access::open);
    take(aim.later, Access::later);
    while (take(doorsteps_with_a_way_on(), Access::later)) {
    }
  }
  std::ranges::sort(detours.ends);
  detours.ends.erase(std::ranges::unique(detours.ends).begin(), detours.ends.end());
  return detours;
}

void mark_access(const Navmesh& mesh, const Detours& detours, std::span<MapRegion> regions) {
  for (int32_t triangle = 0; triangle < std::ssize(regions); ++triangle) {
    const Access access = detours.access[mesh.piece_of(triangle)];
    regions[triangle].access_code = static_cast<uint32_t>(access);
    if (access != Access::open) regions[triangle].in_exit = 0;
  }
}

}  // namespace vrimmel
