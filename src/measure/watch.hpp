#pragma once

#include <span>

#include "geometry/shape.hpp"
#include "step/scene.hpp"

namespace vrimmel {

/// Marks the cells of a plan from which somebody may reach a line, an area or an exit in time to
/// count there. `stride` is the farthest that anybody gets in a frame, and `touch` the farthest
/// from an exit that anybody leaves, in metres.
measuring::WatchGrid mark_watched_cells(const Bounds& plan, std::span<const Bounds> exits,
                                        double stride, double touch,
                                        measuring::GaugesOf<HostArray>& gauges);

}  // namespace vrimmel
