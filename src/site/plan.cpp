#include "site/plan.hpp"

#include <fmt/format.h>

#include "geometry/wkt.hpp"
#include "scenario/messages.hpp"

namespace vrimmel {
namespace {

constexpr std::string_view kWalkable = "the walkable area";

template <class Drawn, class Work>
auto with_error_location(const Drawn& drawn, std::string_view what, Work work) {
  try {
    return work();
  } catch (const ShapeError& error) {
    throw InputError(drawn.origin, fmt::format("{}: {}", what, error.what()));
  }
}

std::vector<Outline> outlines_of(const Area& area, std::string_view what) {
  return with_error_location(area, what, [&] { return read_wkt(area.wkt); });
}

void require_near(const Ring& points, const CoordinateFrame& frame) {
  for (const Coordinates& point : points) {
    if (frame.can_hold(point)) continue;
    throw ShapeError(fmt::format("the point {} is far from the plan. Use the plan's coordinates",
                                 to_text({point.x, point.y})));
  }
}

Shape shape_from(const std::vector<Outline>& outlines, const CoordinateFrame& frame,
                 const Area& source, std::string_view what) {
  return with_error_location(source, what, [&] {
    for (const Outline& outline : outlines) {
      require_near(outline.outer, frame);
      for (const Ring& hole : outline.holes) require_near(hole, frame);
    }
    const Shape shape = Shape::covering(outlines, frame);
    if (shape.empty()) throw ShapeError("it has no area. Give a polygon, in metres");
    return shape;
  });
}

Shape without_obstacles(const Shape& walkable, const std::vector<Area>& obstacles,
                        const CoordinateFrame& frame) {
  if (obstacles.empty()) return walkable;
  std::vector<Shape> shapes;
  for (size_t i = 0; i < obstacles.size(); ++i) {
    const std::string what = fmt::format("obstacle {}", i + 1);
    shapes.push_back(shape_from(outlines_of(obstacles[i], what), frame, obstacles[i], what));
  }
  const Shape rest = walkable.without(Shape::joining(shapes));
  if (rest.empty()) {
    throw InputError(obstacles.front().origin,
                     "the obstacles cover the whole walkable area. Remove or shrink some");
  }
  return rest;
}

}  // namespace

std::vector<Point> line_in_ticks(const Line& line, std::string_view what,
                                 const CoordinateFrame& frame) {
  return with_error_location(line, what, [&] {
    const std::vector<Coordinates> drawn = read_wkt_line(line.wkt);
    require_near(drawn, frame);
    std::vector<Point> points;
    for (const Coordinates& metres : drawn) {
      const Point point = nearest_point(frame.to_ticks(metres));
      if (points.empty() || !(points.back() == point)) points.push_back(point);
    }
    if (points.size() < 2) throw ShapeError("it has no length. Give two points, in metres");
    return points;
  });
}

Shape shape_in_ticks(const Area& area, std::string_view what, const CoordinateFrame& frame) {
  return shape_from(outlines_of(area, what), frame, area, what);
}

Plan::Plan(const Area& walkable, const std::vector<Area>& obstacles, const Workers& workers)
    : Plan(outlines_of(walkable, kWalkable), walkable, obstacles, workers) {}

Plan::Plan(const std::vector<Outline>& walkable, const Area& source,
           const std::vector<Area>& obstacles, const Workers& workers)
    : frame_(with_error_location(source, kWalkable, [&] { return frame_around(walkable); })),
      shape_(without_obstacles(shape_from(walkable, frame_, source, kWalkable), obstacles, frame_)),
      mesh_(shape_, {}, workers) {
  for (const MeshVertex& vertex : mesh_.vertices()) bounds_.include(to_coordinates(vertex.at));
}

Shape Plan::shape_of(const Area& area, std::string_view what) const {
  return shape_in_ticks(area, what, frame_);
}

std::optional<Place> Plan::locate(Position position) const {
  constexpr double kRounding = 0.0005;
  if (!frame_.can_hold({position.x, position.y})) return std::nullopt;
  const Point point = nearest_point(frame_.to_ticks({position.x, position.y}));
  if (const std::optional<Place> place = mesh_.locate(point)) return place;
  const std::vector<Place> near = mesh_.places_near(point, kRounding);
  return near.empty() ? std::nullopt : std::optional(near.front());
}

Position Plan::position_of(Point point) const {
  const Coordinates metres = frame_.to_metres(point);
  return {metres.x, metres.y};
}

std::string Plan::why_outside(Position position) const {
  constexpr double kNear = 10.0;
  if (frame_.can_hold({position.x, position.y})) {
    const Point point = nearest_point(frame_.to_ticks({position.x, position.y}));
    if (const std::vector<Place> near = mesh_.places_near(point, kNear); !near.empty()) {
      const Position nearest = position_of(near.front().point);
      return fmt::format(
          "is outside the walkable area or inside an obstacle. Move it; the nearest walkable "
          "point is ({:.2f}, {:.2f})",
          nearest.x, nearest.y);
    }
  }
  return fmt::format("is off the plan, which lies between {} and {}. Use the plan's coordinates",
                     to_text(position_of(nearest_point(bounds_.low))),
                     to_text(position_of(nearest_point(bounds_.high))));
}

}  // namespace vrimmel
