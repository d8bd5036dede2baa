#include "geometry/geos.hpp"

namespace vrimmel::geos {
namespace {

struct Context {
  Context() {
    const auto remember = [](const char* message, void* self) {
      static_cast<Context*>(self)->last_error = message;
    };
    GEOSContext_setErrorMessageHandler_r(handle, remember, this);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() { GEOS_finish_r(handle); }

  GEOSContextHandle_t handle = GEOS_init_r();
  std::string last_error;
};

Context& this_thread() {
  thread_local Context context;
  return context;
}

GEOSCoordSequence* sequence_of(const Ring& points) {
  GEOSCoordSequence* sequence = GEOSCoordSeq_create_r(context(), points.size(), 2);
  for (unsigned i = 0; i < points.size(); ++i)
    GEOSCoordSeq_setXY_r(context(), sequence, i, points[i].x, points[i].y);
  return sequence;
}

Geometry gathered(int kind, std::vector<Geometry> parts) {
  std::vector<GEOSGeometry*> released;
  released.reserve(parts.size());
  for (Geometry& part : parts) released.push_back(part.release());
  return own(GEOSGeom_createCollection_r(context(), kind, released.data(), released.size()));
}

}  // namespace

GEOSContextHandle_t context() {
  return this_thread().handle;
}

Geometry own(GEOSGeometry* result) {
  if (result != nullptr) return Geometry(result);
  // The name of a C++ exception class means nothing to a user.
  const std::string& message = this_thread().last_error;
  const std::string label = "Exception: ";
  const size_t at = message.find(label);
  throw ShapeError(at == std::string::npos ? message : message.substr(at + label.size()));
}

Geometry collection_of(std::vector<Geometry> parts) {
  return gathered(GEOS_GEOMETRYCOLLECTION, std::move(parts));
}

Geometry multipolygon_of(std::vector<Geometry> polygons) {
  return gathered(GEOS_MULTIPOLYGON, std::move(polygons));
}

Geometry line_of(const Ring& points) {
  if (points.size() == 1)
    return own(GEOSGeom_createPointFromXY_r(context(), points[0].x, points[0].y));
  return own(GEOSGeom_createLineString_r(context(), sequence_of(points)));
}

Geometry lines_of(std::span<const Ring> lines) {
  std::vector<Geometry> parts;
  parts.reserve(lines.size());
  for (const Ring& line : lines) parts.push_back(line_of(line));
  return geos::collection_of(std::move(parts));
}

Geometry polygon_of(const Ring& outer, std::span<const Ring> holes) {
  const auto ring_of = [](const Ring& ring) {
    return own(GEOSGeom_createLinearRing_r(context(), sequence_of(ring))).release();
  };
  std::vector<GEOSGeometry*> inner;
  for (const Ring& hole : holes) inner.push_back(ring_of(hole));
  return own(GEOSGeom_createPolygon_r(context(), ring_of(outer), inner.data(), inner.size()));
}

Geometry polygons_in(const Geometry& geometry) {
  std::vector<Geometry> polygons;
  for (const GEOSGeometry* part : leaves_of(geometry.get())) {
    if (GEOSGeomTypeId_r(context(), part) == GEOS_POLYGON)
      polygons.push_back(own(GEOSGeom_clone_r(context(), part)));
  }
  return multipolygon_of(std::move(polygons));
}

Bounds bounds_of(const GEOSGeometry* geometry) {
  Bounds box;
  GEOSGeom_getExtent_r(context(), geometry, &box.low.x, &box.low.y, &box.high.x, &box.high.y);
  return box;
}

Ring points_of(const GEOSGeometry* line) {
  const GEOSCoordSequence* sequence = GEOSGeom_getCoordSeq_r(context(), line);
  unsigned count = 0;
  GEOSCoordSeq_getSize_r(context(), sequence, &count);
  Ring points(count);
  for (unsigned i = 0; i < count; ++i) {
    GEOSCoordSeq_getXY_r(context(), sequence, i, &points[i].x, &points[i].y);
  }
  return points;
}

std::vector<const GEOSGeometry*> leaves_of(const GEOSGeometry* geometry) {
  std::vector<const GEOSGeometry*> leaves;
  for (std::vector<const GEOSGeometry*> open{geometry}; !open.empty();) {
    const GEOSGeometry* part = open.back();
    open.pop_back();
    const int type = GEOSGeomTypeId_r(context(), part);
    if (type >= GEOS_MULTIPOINT && type <= GEOS_GEOMETRYCOLLECTION) {
      for (int i = GEOSGetNumGeometries_r(context(), part); i-- > 0;) {
        open.push_back(GEOSGetGeometryN_r(context(), part, i));
      }
    } else if (GEOSisEmpty_r(context(), part) == 0) {
      leaves.push_back(part);
    }
  }
  return leaves;
}

std::vector<Outline> outlines_of(const GEOSGeometry* geometry) {
  std::vector<Outline> outlines;
  for (const GEOSGeometry* part : leaves_of(geometry)) {
    if (GEOSGeomTypeId_r(context(), part) != GEOS_POLYGON) continue;
    Outline outline{points_of(GEOSGetExteriorRing_r(context(), part)), {}};
    for (int i = 0; i < GEOSGetNumInteriorRings_r(context(), part); ++i) {
      Ring hole = points_of(GEOSGetInteriorRingN_r(context(), part, i));
      if (!hole.empty()) outline.holes.push_back(std::move(hole));
    }
    outlines.push_back(std::move(outline));
  }
  return outlines;
}

}  // namespace vrimmel::geos
