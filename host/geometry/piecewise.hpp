// Operations on geometry in ticks, whose results lie on whole ticks too. Large inputs are taken
// cluster by cluster, so that the time grows with their size.
#pragma once

#include "geometry/geos.hpp"

namespace vrimmel::geos {

inline constexpr double kOneTick = 1.0;

bool is_valid(const Geometry& geometry);

Geometry snapped(const Geometry& polygons);

/// The parts must be valid, and on whole ticks.
Geometry union_of(std::vector<Geometry> parts);

Geometry difference_of(const Geometry& polygons, const Geometry& others);

Geometry buffered(const Geometry& polygons, double ticks, int steps_per_right_angle,
                  const Workers& workers);
/// The same with sharp corners, in one call.
Geometry mitred(const Geometry& polygons, double ticks);

/// Splits lines where they cross each other. No line may cross itself.
std::vector<Ring> noded(std::vector<Ring> lines);

}  // namespace vrimmel::geos
