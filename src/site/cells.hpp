// A CellMap in the terms of the planners.
#pragma once

#include "grid/grid.hpp"
#include "vrimmel/cell_map.hpp"

namespace vrimmel {

/// Throws InputError for a map that is not whole, too large, or all blocked.
CoordinateFrame frame_of(const CellMap& map);

/// For a map that frame_of() has taken.
Grid grid_of(const CellMap& map, const CoordinateFrame& frame);

}  // namespace vrimmel
