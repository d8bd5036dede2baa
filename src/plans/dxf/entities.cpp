#include "plans/dxf/entities.hpp"

#include <array>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <numbers>

namespace vrimmel::plans::dxf {
namespace {

constexpr double kTurn = 2.0 * std::numbers::pi;
constexpr double kDegree = kTurn / 360.0;
constexpr unsigned kClosed = 1;

constexpr std::array<std::string_view, 18> kAnnotations{
    "TEXT",  "MTEXT",    "ATTDEF",      "ATTRIB",  "SEQEND",     "DIMENSION",
    "IMAGE", "LEADER",   "MULTILEADER", "XLINE",   "RAY",        "ARC_DIMENSION",
    "LIGHT", "VIEWPORT", "TOLERANCE",   "WIPEOUT", "ACAD_TABLE", "OLE2FRAME"};

glm::dvec3 normal_of(const Groups& entity) {
  const glm::dvec3 normal{entity.number(210), entity.number(220), entity.number(230, 1.0)};
  return glm::length(normal) > 1e-12 ? glm::normalize(normal) : glm::dvec3{0.0, 0.0, 1.0};
}

/// The counter-clockwise angle from `start` to `end`. Equal angles mean a full turn.
double sweep_between(double start, double end) {
  const double sweep = std::fmod(end - start, kTurn);
  return sweep > 1e-9 ? sweep : sweep + kTurn;
}

void draw_vertices(std::span<const Groups> vertices, bool is_closed, PolylineBuilder& pen) {
  double bulge = 0.0;
  for (const Groups& vertex : vertices) {
    pen.bulge_to(vertex.point(10), bulge);
    bulge = vertex.number(42);
  }
  if (!is_closed || vertices.empty()) return;
  if (!(vertices.back().point(10) == vertices.front().point(10)))
    pen.bulge_to(vertices.front().point(10), bulge);
}

/// The polyline's width, or 0 if it varies: such a line is an arrow, not a wall.
double width_of(std::span<const Groups> vertices, double usual) {
  const double width = vertices.empty() ? usual : vertices.front().number(40, usual);
  const auto keeps_it = [&](const Groups& vertex) { return vertex.number(41, usual) == width; };
  const bool is_even =
      vertices.empty() || std::ranges::all_of(vertices.first(vertices.size() - 1), keeps_it);
  return is_even ? std::abs(width) : 0.0;
}

Traced trace_light_polyline(const Groups& entity, PolylineBuilder& pen) {
  const std::vector<Groups> vertices = entity.split_at(10);
  draw_vertices(vertices, (entity.whole(70) & kClosed) != 0, pen);
  const double width = std::abs(entity.number(43));
  return {{pen.lift()}, width > 0.0 ? width : width_of(vertices, 0.0)};
}

Traced trace_polyline(const Groups& entity, PolylineBuilder& pen) {
  constexpr unsigned kMeshes = 16U | 64U;
  constexpr unsigned kSplineFrame = 16;
  const Groups head = entity.before(0);
  if ((head.whole(70) & kMeshes) != 0) return {.is_read = false};
  std::vector<Groups> vertices = entity.split_at(0);
  std::erase_if(vertices, [](const Groups& one) { return (one.whole(70) & kSplineFrame) != 0; });
  draw_vertices(vertices, (head.whole(70) & kClosed) != 0, pen);
  return {{pen.lift()}, width_of(vertices, head.number(40))};
}

Arc circle_of(const Groups& entity) {
  const double radius = std::abs(entity.number(40));
  return {entity.point(10), {radius, 0.0}, {0.0, radius}, 0.0, kTurn};
}

Arc arc_of(const Groups& entity) {
  Arc arc = circle_of(entity);
  arc.start = kDegree * entity.number(50);
  arc.sweep = sweep_between(arc.start, kDegree * entity.number(51));
  return arc;
}

Arc ellipse_of(const Groups& entity) {
  const Coordinates major = entity.point(11);
  const glm::dvec3 minor =
      entity.number(40) * glm::cross(normal_of(entity), {major.x, major.y, entity.number(31)});
  return {entity.point(10),
          major,
          {minor.x, minor.y},
          entity.number(41),
          sweep_between(entity.number(41), entity.number(42, kTurn))};
}

bool draw_spline(const Groups& entity, int degree_code, int weight_code, PolylineBuilder& pen) {
  const Spline spline{entity.whole(degree_code), entity.numbers(40), entity.points(10),
                      entity.numbers(weight_code)};
  if (spline.is_whole()) pen.draw(spline);
  return spline.is_whole();
}

/// A hatch gives ellipses true angles, not parameters, and measures clockwise arcs clockwise.
Arc arc_of_hatch(const Groups& edge, bool is_ellipse) {
  Arc arc = arc_of(edge);
  if (is_ellipse) {
    const double ratio = edge.number(40);
    const auto parameter_at = [&](int code) {
      const double angle = kDegree * edge.number(code);
      return std::atan2(std::sin(angle), ratio * std::cos(angle));
    };
    arc = {edge.point(10), edge.point(11), left_of(edge.point(11)) * ratio, parameter_at(50),
           sweep_between(parameter_at(50), parameter_at(51))};
  }
  if (edge.whole(73, 1) == 0) arc.minor = arc.minor * -1.0;
  return arc;
}

Traced trace_hatch(const Groups& entity, PolylineBuilder& pen) {
  constexpr unsigned kPolyline = 2;
  constexpr unsigned kAroundText = 8;
  enum EdgeType : std::uint8_t { line = 1, circle, ellipse };
  Traced traced;
  for (const Groups& path : entity.before(75).split_at(92)) {
    if ((path.whole(92) & kAroundText) != 0) continue;
    if ((path.whole(92) & kPolyline) != 0) {
      draw_vertices(path.split_at(10), true, pen);
      traced.lines.push_back(pen.lift());
      continue;
    }
    // Edges come in any order, and are joined like any other lines.
    for (const Groups& edge : path.split_at(72)) {
      const unsigned type = edge.whole(72);
      if (type == line) {
        for (const int code : {10, 11}) pen.line_to(edge.point(code));
      } else if (type == circle || type == ellipse) {
        pen.draw(arc_of_hatch(edge, type == ellipse));
      } else if (!draw_spline(edge, 94, 42, pen)) {
        traced.is_read = false;
      }
      traced.lines.push_back(pen.lift());
    }
  }
  return traced;
}

/// A triangle repeats its third corner, or leaves out the fourth.
void draw_corners(const Groups& entity, std::initializer_list<int> codes, PolylineBuilder& pen) {
  std::optional<Coordinates> last;
  for (const int code : codes) {
    if (entity.find(code) == nullptr || last == entity.point(code)) continue;
    pen.line_to(last.emplace(entity.point(code)));
  }
}

Traced trace_in_own_plane(std::string_view type, const Groups& entity, PolylineBuilder& pen) {
  if (type == "LWPOLYLINE") return trace_light_polyline(entity, pen);
  if (type == "POLYLINE") return trace_polyline(entity, pen);
  if (type == "HATCH") return trace_hatch(entity, pen);
  if (type == "CIRCLE" || type == "ARC") {
    pen.draw(type == "ARC" ? arc_of(entity) : circle_of(entity));
  } else if (type == "SOLID" || type == "TRACE") {
    draw_corners(entity, {10, 11, 13, 12, 10}, pen);
  } else {
    return {.is_read = std::ranges::find(kAnnotations, type) != kAnnotations.end()};
  }
  return {{pen.lift()}};
}

}  // namespace

Affine2 plane_of(const Groups& entity) {
  constexpr double kNearlyUpright = 1.0 / 64.0;
  const glm::dvec3 normal = normal_of(entity);
  const bool is_upright =
      std::abs(normal.x) < kNearlyUpright && std::abs(normal.y) < kNearlyUpright;
  const glm::dvec3 x = glm::normalize(
      glm::cross(is_upright ? glm::dvec3{0.0, 1.0, 0.0} : glm::dvec3{0.0, 0.0, 1.0}, normal));
  const glm::dvec3 y = glm::cross(normal, x);
  const double elevation = entity.number(38, entity.number(30));
  return {{x.x, x.y}, {y.x, y.y}, {elevation * normal.x, elevation * normal.y}};
}

Traced trace(std::string_view type, const Groups& entity, PolylineBuilder& pen) {
  constexpr unsigned kInSpace = 8;
  if (type == "POINT") {
    pen.line_to(entity.point(10));
  } else if (type == "LINE") {
    draw_corners(entity, {10, 11}, pen);
  } else if (type == "3DFACE") {
    draw_corners(entity, {10, 11, 12, 13, 10}, pen);
  } else if (type == "ELLIPSE") {
    pen.draw(ellipse_of(entity));
  } else if (type == "SPLINE") {
    if (!draw_spline(entity, 71, 41, pen)) return {.is_read = false};
  } else {
    Traced traced = trace_in_own_plane(type, entity, pen);
    const Groups head = entity.before(0);
    if (traced.lines.empty() || (type == "POLYLINE" && (head.whole(70) & kInSpace) != 0))
      return traced;
    traced.plane = plane_of(head);
    for (Ring& line : traced.lines) std::ranges::transform(line, line.begin(), traced.plane);
    return traced;
  }
  return {{pen.lift()}};
}

}  // namespace vrimmel::plans::dxf
