// Traces the outlines in an image or a Moving AI map.
#pragma once

#include "plans/source.hpp"
#include "vrimmel/cell_map.hpp"

namespace vrimmel::plans {

struct TracedCells {
  Area area;
  std::vector<std::string> notes;
  std::string warning;
};

/// Throws InputError or ShapeError.
TracedCells trace_cells(const Source& source);

}  // namespace vrimmel::plans
