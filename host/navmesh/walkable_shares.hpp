// The fixed part of the delay grid (routing/delay_grid.hpp): how much of the ground around each
// node is walkable. A density is the number of agents over that ground, so it is right beside walls
// too.
#pragma once

#include "navmesh/navmesh.hpp"
#include "routing/delay_grid.hpp"

namespace vrimmel {

delays::Layout delay_grid_over(const Bounds& plan);

/// The tiles that have a wall near one of their nodes, sorted.
std::vector<uint32_t> walled_tiles_of(const Navmesh& mesh, const delays::Layout& layout);

inline constexpr size_t kShareWordsPerTile = size_t{delays::kTileSide} * delays::kShareWordsPerRow;

/// Writes a tile's words of GridOf::walkable_shares, which must be zero.
void find_walkable_shares(const Navmesh& mesh, const delays::Layout& layout, uint32_t tile,
                          std::span<uint32_t> words);

}  // namespace vrimmel
