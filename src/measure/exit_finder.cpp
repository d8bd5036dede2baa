#include "measure/exit_finder.hpp"

#include <algorithm>

#include "scenario/messages.hpp"

namespace vrimmel {

ExitFinder::ExitFinder(std::span<const Exit> exits, const CoordinateFrame& frame, const Plan* plan)
    : exits_(exits), parts_(exits.size()) {
  std::vector<Shape> shapes;
  std::vector<ExitGeometry> geometries;
  for (uint32_t exit = 0; exit < exits.size(); ++exit) {
    const std::string what = named("exit", exits[exit].name);
    shapes.push_back(plan != nullptr ? plan->shape_of(exits[exit].area, what)
                                     : shape_in_ticks(exits[exit].area, what, frame));
    geometries.push_back({exit, shapes.back()});
  }
  if (plan != nullptr) geometries = exit_geometries(*plan, shapes);
  for (const ExitGeometry& geometry : geometries)
    parts_[geometry.exit].push_back({geometry, rings_of(geometry.shape), geometry.shape.bounds()});
}

bool ExitFinder::approach(uint32_t exit, Coordinates from, Nearest& best) const {
  const double before = best.distance;
  for (const Part& part : parts_[exit]) {
    const auto [low, high] = part.bounds;
    const Coordinates in_box{std::clamp(from.x, low.x, high.x), std::clamp(from.y, low.y, high.y)};
    if (norm(in_box - from) >= best.distance) continue;
    bool is_inside = false;
    for (const Ring& ring : part.rings) {
      for (size_t i = 1; i < ring.size(); ++i) {
        const Coordinates a = ring[i - 1] - from;
        const Coordinates b = ring[i] - from;
        if ((a.y > 0.0) != (b.y > 0.0) && (cross(a, b) > 0.0) == (b.y > a.y))
          is_inside = !is_inside;
        const Coordinates offset = nearest_on_segment(a, b, {});
        if (norm(offset) < best.distance) best = {&part, from + offset, norm(offset)};
      }
    }
    if (is_inside) best = {&part, from, 0.0};
  }
  return best.distance < before;
}

std::optional<uint32_t> ExitFinder::nearest(Point point, Window when) const {
  std::optional<uint32_t> found;
  Nearest best;
  for (uint32_t exit = 0; exit < exits_.size(); ++exit) {
    const Timetable& timetable = exits_[exit].timetable;
    const auto next_switch = std::ranges::upper_bound(timetable.switches, when.start);
    const bool is_open = timetable.is_open_at(when.start) ||
                         (next_switch != timetable.switches.end() && *next_switch <= when.end);
    if (is_open && approach(exit, to_coordinates(point), best)) found = exit;
  }
  return found;
}

ExitFinder::WayOut ExitFinder::way_through(uint32_t exit, Point point, double reach) const {
  constexpr double kBeyond = 0.01 * CoordinateFrame::kTicks;
  const Coordinates from = to_coordinates(point);
  Nearest best;
  if (!approach(exit, from, best) || best.distance > reach * CoordinateFrame::kTicks) return {};
  const Coordinates inside =
      best.distance > 0.0 ? best.point + (best.point - from) * (kBeyond / best.distance) : from;
  const ExitGeometry& geometry = best.part->geometry;
  const Coordinates centre = (best.part->bounds.low + best.part->bounds.high) * 0.5;
  Coordinates outward = geometry.outward;
  if (!geometry.width) outward = (centre - from) * (1.0 / std::max(norm(centre - from), 1.0));
  if (geometry.middle && dot(outward, *geometry.middle - from) < 0.0) outward = -outward;
  double depth = 0.0;
  for (const Coordinates corner : best.part->rings.front())
    depth = std::max(depth, dot(corner - inside, outward));
  return {{nearest_point(inside), nearest_point(inside + outward * (depth + kBeyond))},
          &geometry,
          outward};
}

bool ExitFinder::is_spanned(const ExitGeometry& part, Point start, Point end) const {
  constexpr double kSlack = 0.3 * CoordinateFrame::kTicks;
  const auto is_near = [&](Point point) {
    Nearest best{.distance = kSlack};
    return approach(part.exit, to_coordinates(point), best) && &best.part->geometry == &part;
  };
  const double across =
      std::abs(cross(part.outward, to_coordinates(end - start))) / CoordinateFrame::kTicks;
  return across >= 0.8 * part.width.value_or(Bounds::kInfinity) && is_near(start) && is_near(end);
}

}  // namespace vrimmel
