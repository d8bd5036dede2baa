// Converts a CellMap to the planners' grid and coordinate frame.
#pragma once

#include "grid/grid.hpp"
#include "vrimmel/cell_map.hpp"

namespace vrimmel {

/// Throws InputError if the map has an incomplete row, is too large, or is all blocked.
CoordinateFrame frame_of(const CellMap& map);

/// The map must have passed frame_of().
Grid grid_of(const CellMap& map, const CoordinateFrame& frame);

}  // namespace vrimmel
