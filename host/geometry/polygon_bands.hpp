#pragma once

#include "geometry/shape.hpp"
#include "state/scene.hpp"

namespace vrimmel {

/// Adds a shape that is not empty to those that the kernels can test points against.
void add_polygon(const Shape& shape, PolygonsOf<HostArray>& all);

/// The shape's non-horizontal edges, each directed upward.
std::vector<RisingEdge> rising_edges_of(const Shape& shape);

}  // namespace vrimmel
