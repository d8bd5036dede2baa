#include "geometry/wkt.hpp"

#include <fmt/format.h>

#include "geometry/geos.hpp"

namespace vrimmel {
namespace {

using geos::context;

constexpr std::string_view kBlank = " \t\r\n";

/// GEOS recurses without a limit, and silently drops whatever follows the first shape.
void check_brackets(std::string_view text) {
  constexpr int kDeepest = 32;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '(' && ++depth > kDeepest) {
      throw ShapeError(fmt::format("brackets are nested more than {} deep", kDeepest));
    }
    if (text[i] != ')' || --depth > 0) continue;
    const size_t rest = text.find_first_not_of(kBlank, i + 1);
    if (rest == std::string_view::npos) return;
    throw ShapeError(fmt::format(
        "'{}' follows the end of the shape. Put several shapes in one GEOMETRYCOLLECTION (...)",
        text.substr(rest, std::min<size_t>(20, text.find_first_of("\r\n", rest) - rest))));
  }
  if (depth > 0) throw ShapeError("a bracket is never closed. Is the text cut off?");
}

geos::Geometry parse(const std::string& text, std::string_view example) {
  check_brackets(text);
  GEOSWKTReader* reader = GEOSWKTReader_create_r(context());
  GEOSGeometry* geometry = GEOSWKTReader_read_r(context(), reader, text.c_str());
  GEOSWKTReader_destroy_r(context(), reader);
  try {
    return geos::own(geometry);
  } catch (const ShapeError& error) {
    std::string reason = error.what();
    reason.erase(reason.find_last_not_of(kBlank) + 1);
    throw ShapeError(fmt::format("the WKT cannot be read ({}). Write it as {}", reason, example));
  }
}

void check_finite(const Ring& ring) {
  for (const Coordinates& point : ring) {
    if (std::isfinite(point.x) && std::isfinite(point.y)) continue;
    throw ShapeError(
        fmt::format("the point ({} {}) is not finite. Give it in metres", point.x, point.y));
  }
}

void append_ring(std::string& text, const Ring& ring, const Frame& frame) {
  const char* separator = "(";
  for (const Coordinates& ticks : ring) {
    const Coordinates point = frame.to_metres(ticks);
    text += fmt::format("{}{} {}", separator, point.x, point.y);
    separator = ", ";
  }
  text += ')';
}

}  // namespace

std::vector<Outline> read_wkt(std::string_view text) {
  const geos::Geometry geometry = parse(
      std::string(text), "POLYGON ((0 0, 4 0, 4 3, 0 0)), with the last point repeating the first");
  for (const GEOSGeometry* part : geos::leaves_of(geometry.get())) {
    const int type = GEOSGeomTypeId_r(context(), part);
    if (type == GEOS_POLYGON) continue;
    throw ShapeError(fmt::format("it holds a {}, which has no area. Use polygons only",
                                 type == GEOS_POINT ? "point" : "line"));
  }
  std::vector<Outline> outlines = geos::outlines_of(geometry.get());
  for (const Outline& outline : outlines) {
    check_finite(outline.outer);
    for (const Ring& hole : outline.holes) check_finite(hole);
  }
  return outlines;
}

std::vector<Coordinates> read_wkt_line(std::string_view text) {
  constexpr std::string_view kExample = "LINESTRING (0 0, 2 0)";
  const geos::Geometry geometry = parse(std::string(text), kExample);
  if (GEOSGeomTypeId_r(context(), geometry.get()) != GEOS_LINESTRING) {
    throw ShapeError(fmt::format("it is another kind of shape. Write it as {}", kExample));
  }
  const std::vector<Coordinates> points = geos::points_of(geometry.get());
  check_finite(points);
  if (std::ranges::all_of(points, [&](Coordinates point) { return point == points.front(); })) {
    throw ShapeError("it has no length. Give two different points");
  }
  return points;
}

std::string write_wkt(std::span<const Outline> outlines, const Frame& frame) {
  if (outlines.empty()) return "POLYGON EMPTY";
  const bool several = outlines.size() > 1;
  std::string text = several ? "MULTIPOLYGON (" : "POLYGON ";
  for (const Outline& outline : outlines) {
    text += &outline == outlines.data() ? "(" : ", (";
    append_ring(text, outline.outer, frame);
    for (const Ring& hole : outline.holes) append_ring(text += ", ", hole, frame);
    text += ')';
  }
  return several ? text + ')' : text;
}

Bounds bounds_of(std::span<const Outline> outlines) {
  Bounds bounds;
  for (const Outline& outline : outlines) {
    for (const Coordinates& point : outline.outer) bounds.include(point);
  }
  return bounds;
}

Frame frame_around(std::span<const Outline> outlines) {
  if (outlines.empty()) return {};
  const Bounds bounds = bounds_of(outlines);
  // Beyond this, a double no longer tells ticks apart.
  constexpr double kFarthest = 1e10;
  if (std::max(bounds.size().x, bounds.size().y) > Frame::kMaxExtent ||
      std::max(std::abs(bounds.low.x), std::abs(bounds.low.y)) > kFarthest) {
    throw ShapeError(fmt::format(
        "it reaches from ({}, {}) to ({}, {}), and may span {} km. Check that it is in metres",
        bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y, Frame::kMaxExtent / 1000));
  }
  return Frame(bounds);
}

}  // namespace vrimmel
