// Ownership and errors for the GEOS C API. Only host/geometry includes this.
#pragma once

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <memory>
#include <string>
#include <vector>

#include "geometry/shape.hpp"

namespace vrimmel::geos {

/// This thread's context.
GEOSContextHandle_t context();

struct Destroy {
  void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(context(), geometry); }
};
using Geometry = std::unique_ptr<GEOSGeometry, Destroy>;

/// Takes over what a GEOS call returned, or throws ShapeError with the reason it failed.
Geometry own(GEOSGeometry* result);

Geometry collection_of(std::vector<Geometry> parts);
Geometry multipolygon_of(std::vector<Geometry> polygons);

/// Makes a line string, or a point if `points` has only one.
Geometry line_of(const Ring& points);
Geometry lines_of(std::span<const Ring> lines);
Geometry polygon_of(const Ring& outer, std::span<const Ring> holes = {});

/// The polygons of a geometry, without the lines and points that overlays also return.
Geometry polygons_in(const Geometry& geometry);

/// The geometry must not be empty.
Bounds bounds_of(const GEOSGeometry* geometry);

/// The points of a line or ring; a ring's first point is repeated at its end.
Ring points_of(const GEOSGeometry* line);

/// Flattens nested collections, and drops empty parts.
std::vector<const GEOSGeometry*> leaves_of(const GEOSGeometry* geometry);

/// Ignores points and lines.
std::vector<Outline> outlines_of(const GEOSGeometry* geometry);

}  // namespace vrimmel::geos
