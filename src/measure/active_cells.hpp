#pragma once

#include "geometry/shape.hpp"
#include "state/scene.hpp"

namespace vrimmel {

/// Marks the cells of a plan from which somebody may reach a line or an area in time to count
/// there. `stride` is the farthest that anybody gets in a frame, in metres.
measuring::ActiveCellGrid mark_active_cells(
    const Bounds& plan, double stride, measuring::MeasurementBuffersOf<HostArray>& measurements);

}  // namespace vrimmel
