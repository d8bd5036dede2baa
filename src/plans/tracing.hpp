// Traces the outlines in an image, a robot's map or a Moving AI map.
#pragma once

#include "plans/source.hpp"
#include "vrimmel/cell_map.hpp"

namespace vrimmel::plans {

struct TracedCells {
  Area area;
  std::vector<std::string> notes;
  std::string warning;
  std::vector<DroppedPart> dropped = {};
};

bool is_raster(const std::filesystem::path& file);

/// Throws InputError or ShapeError.
TracedCells trace_cells(const Source& source, Purpose purpose);

}  // namespace vrimmel::plans
