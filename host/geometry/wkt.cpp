#include "geometry/wkt.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "geometry/geos.hpp"

namespace vrimmel {
namespace {

using geos::context;

constexpr std::string_view kBlank = " \t\r\n";
constexpr std::string_view kPolygonExample =
    "POLYGON ((0 0, 4 0, 4 3, 0 0)), with the last point repeating the first";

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
    size_t end = std::min({rest + 20, text.size(), text.find_first_of("\r\n", rest)});
    while (end > rest && end < text.size() && (text[end] & 0xc0) == 0x80) --end;  // Whole UTF-8.
    throw ShapeError(fmt::format(
        "'{}' follows the end of the shape. Put several shapes in one GEOMETRYCOLLECTION (...)",
        text.substr(rest, end - rest)));
  }
  if (depth > 0) throw ShapeError("a bracket is never closed. Is the text cut off?");
}

/// GEOS takes two to four numbers for any point, and so would misread a missing comma as Z and M.
void check_points(std::string_view text) {
  size_t points = 0;
  size_t in_last_point = 0;
  for (size_t start = 0, end = 0;
       (end = text.find_first_of("(),", start)) != std::string_view::npos; start = end + 1) {
    const std::string_view point = text.substr(start, end - start);
    size_t numbers = 0;
    for (size_t i = 0; text[end] != '(' && i < point.size(); ++i)
      numbers += size_t{point[i] > ' ' && (i == 0 || point[i - 1] <= ' ')};
    if (numbers > 1 && in_last_point > 1 && numbers != in_last_point) {
      throw ShapeError(fmt::format(
          "a point of {} numbers follows one of {}, at '{}'. Put a comma between any two points, "
          "and write decimals with a point",
          numbers, in_last_point, point.substr(point.find_first_not_of(kBlank), 40)));
    }
    points += size_t{numbers > 1};
    in_last_point = text[end] == ',' ? numbers : 0;
  }
  refuse_many_vertices(points);
}

bool is_letter(char c) {
  return std::isalpha(static_cast<unsigned char>(c)) != 0;
}

/// Strips the SRID, and the Z or M of type names such as "PolygonZ", as PostGIS and QGIS write.
std::string standard_form(std::string_view given) {
  std::string text(srid_of(given) ? given.substr(given.find(';') + 1) : given);
  for (size_t end = 5; end < text.size(); ++end) {
    if (is_letter(text[end]) || !is_letter(text[end - 5])) continue;
    // No type's own name ends in Z or M.
    for (size_t i = end; is_letter(text[end - 3]) && i-- > end - 2;) {
      if (std::string_view("ZzMm").find(text[i]) == std::string_view::npos) break;
      text[i] = ' ';
    }
  }
  return text;
}

/// GEOS parses curved types from version 3.13 on, but can compute nothing with them.
void refuse_curves(std::string_view text) {
  const auto is_same = [](unsigned char given, char upper) { return std::toupper(given) == upper; };
  for (const std::string_view word : {"CURVE", "CIRCULAR", "SURFACE"}) {
    if (std::ranges::search(text, word, is_same).empty()) continue;
    throw ShapeError(
        "it has curves, which are not read from WKT. Export it with straight segments, as PostGIS "
        "does with ST_CurveToLine");
  }
}

geos::Geometry parse(std::string_view given, std::string_view example) {
  check_brackets(given);
  check_points(given);
  refuse_curves(given);
  const std::string text = standard_form(given);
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

bool is_collection(const GEOSGeometry* geometry) {
  return GEOSGeomTypeId_r(context(), geometry) == GEOS_GEOMETRYCOLLECTION;
}

WktPart part_of(const GEOSGeometry* geometry) {
  WktPart part{.areas = geos::outlines_of(geometry), .is_collection = is_collection(geometry)};
  for (const GEOSGeometry* leaf : geos::leaves_of(geometry)) {
    const int type = GEOSGeomTypeId_r(context(), leaf);
    if (type == GEOS_POINT) part.points.push_back(geos::points_of(leaf).front());
    if (type != GEOS_POINT && type != GEOS_POLYGON) part.lines.push_back(geos::points_of(leaf));
  }
  for (const Outline& outline : part.areas) {
    check_finite(outline.outer);
    std::ranges::for_each(outline.holes, check_finite);
  }
  std::ranges::for_each(part.lines, check_finite);
  check_finite(part.points);
  return part;
}

void append_ring(std::string& text, const Ring& ring, const CoordinateFrame& frame) {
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
  const geos::Geometry geometry = parse(text, kPolygonExample);
  for (const GEOSGeometry* part : geos::leaves_of(geometry.get())) {
    const int type = GEOSGeomTypeId_r(context(), part);
    if (type == GEOS_POLYGON) continue;
    throw ShapeError(fmt::format("it holds a {}, which has no area. Use polygons only",
                                 type == GEOS_POINT ? "point" : "line"));
  }
  return part_of(geometry.get()).areas;
}

std::vector<WktPart> read_wkt_parts(std::string_view text) {
  const geos::Geometry geometry = parse(text, kPolygonExample);
  if (!is_collection(geometry.get())) return {part_of(geometry.get())};
  std::vector<WktPart> parts;
  for (int i = 0, count = GEOSGetNumGeometries_r(context(), geometry.get()); i < count; ++i)
    parts.push_back(part_of(GEOSGetGeometryN_r(context(), geometry.get(), i)));
  return parts;
}

std::optional<int> srid_of(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlank), text.size()));
  if (!text.starts_with("SRID=") && !text.starts_with("srid=")) return std::nullopt;
  const char* end = text.data() + text.size();
  int code = 0;
  const auto parsed = std::from_chars(text.data() + text.find('=') + 1, end, code);
  if (parsed.ec != std::errc() || parsed.ptr == end || *parsed.ptr != ';')
    throw ShapeError("its SRID cannot be read. Write it as SRID=4326;POLYGON (...)");
  return code;
}

void refuse_many_vertices(size_t vertices) {
  constexpr size_t kMostMillions = 5;
  if (vertices <= kMostMillions * 1'000'000) return;
  throw ShapeError(
      fmt::format("it has {} vertices, and may have {} million. Simplify it, or take a part of it",
                  vertices, kMostMillions));
}

std::string write_wkt_line(const Ring& metres) {
  std::string text = "LINESTRING ";
  const char* separator = "(";
  for (const Coordinates& point : metres)
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), point.x, point.y);
  return text + ')';
}

std::vector<Coordinates> read_wkt_line(std::string_view text) {
  constexpr std::string_view kExample = "LINESTRING (0 0, 2 0)";
  const geos::Geometry geometry = parse(text, kExample);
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

std::string write_wkt(std::span<const Outline> outlines, const CoordinateFrame& frame) {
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

CoordinateFrame frame_around(std::span<const Outline> outlines) {
  if (outlines.empty()) return {};
  const Bounds bounds = bounds_of(outlines);
  // Beyond this, a double no longer tells ticks apart.
  constexpr double kFarthest = 1e10;
  if (std::max(bounds.size().x, bounds.size().y) > CoordinateFrame::kMaxExtent ||
      std::max(std::abs(bounds.low.x), std::abs(bounds.low.y)) > kFarthest) {
    throw ShapeError(fmt::format(
        "it reaches from ({}, {}) to ({}, {}), and may span {} km. Check that it is in metres",
        bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y,
        CoordinateFrame::kMaxExtent / 1000));
  }
  return CoordinateFrame(bounds);
}

}  // namespace vrimmel
