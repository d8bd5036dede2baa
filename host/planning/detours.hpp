// Where people head while doors and exits are closed. Closed doors cut a route mesh into pieces.
// In a piece that is cut off from the goal, people go to a door that will open toward it.
#pragma once

#include <span>

#include "navmesh/navmesh.hpp"
#include "state/scene.hpp"

namespace vrimmel {

using Triangles = std::vector<int32_t>;

/// The triangles of a goal that is open now, and of one that will be.
struct Aim {
  Triangles open;
  Triangles later;
};

struct Detours {
  Triangles ends;              ///< The triangles where routes end, in all pieces; sorted.
  std::vector<Access> access;  ///< By piece.
};

/// A piece takes the first of `aims` that it has a way to, now or later. `doorsteps` are the
/// triangles on both sides of each door that is closed and will open.
Detours find_detours(const Navmesh& mesh, std::span<const Aim> aims,
                     std::span<const Triangles> doorsteps);

/// Writes each triangle's Access into a map that was built toward `detours.ends`.
void mark_access(const Navmesh& mesh, const Detours& detours, std::span<MapRegion> regions);

}  // namespace vrimmel
