#pragma once

#include "geometry/shape.hpp"
#include "state/scene.hpp"

namespace vrimmel {

/// Marks the cells from which an agent may reach a measurement line or area soon enough to count
/// there. `stride` is the farthest that any agent moves in one frame, in metres.
measuring::ActiveCellGrid mark_active_cells(
    const Bounds& plan, double stride, measuring::MeasurementBuffersOf<HostArray>& measurements);

}  // namespace vrimmel
