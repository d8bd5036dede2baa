#pragma once

#include "grid/grid.hpp"
#include "planning/route_mesh.hpp"

namespace vrimmel {

/// In ticks.
struct Raster {
  Coordinates through;  ///< A corner of any cell, which aligns the grid. It may be far away.
  double cell;
  double clearance;  ///< The distance that moves between free cells keep from walls.
  std::span<const Segment> barriers = {};  ///< Walls that the plan does not have.
};

/// A cell is free if no wall of `plan` enters it or comes too near, and costs what `eroded` does at
/// its centre. `eroded` is the plan shrunk for the body. Throws ShapeError if there are too many.
Grid rasterise(const Navmesh& plan, const RouteMesh& eroded, const Raster& raster);

}  // namespace vrimmel
