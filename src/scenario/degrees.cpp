#include "scenario/degrees.hpp"

#include <fmt/format.h>

#include "files/text_file.hpp"
#include "geometry/wkt.hpp"
#include "plans/crs.hpp"

namespace vrimmel {
namespace {

/// The starts, and the point goals.
std::array<std::vector<Position*>, 2> points_of(Group& group) {
  std::array<std::vector<Position*>, 2> points;
  const auto add = [](std::vector<Position*>& list, Position* point) {
    if (point != nullptr) list.push_back(point);
  };
  add(points[1], std::get_if<Position>(&group.goal));
  for (Start& start : group.starts) {
    add(points[0], &start.position);
    add(points[1], start.goal ? &*start.goal : nullptr);
  }
  for (TripBatch& trip : group.trips) {
    add(points[0], std::get_if<Position>(&trip.origin));
    add(points[1], std::get_if<Position>(&trip.destination));
  }
  return points;
}

Bounds bounds_of_plan(const Scenario& scenario) {
  if (scenario.floors.empty()) return bounds_of(read_wkt(scenario.walkable.wkt));
  std::vector<Outline> all;
  for (const Floor& floor : scenario.floors)
    std::ranges::move(read_wkt(floor.walkable.wkt), std::back_inserter(all));
  return bounds_of(all);
}

}  // namespace

void convert_points_in_degrees(Scenario& scenario) {
  if (scenario.reading.crs.empty()) return;
  std::optional<plans::Transformation> to_metres;
  std::optional<Bounds> plan;
  const auto is_in_degrees = [&](const Position* point) {
    const Coordinates given{point->x, point->y};
    if (!plans::is_on_earth(given) || given == Coordinates{0.0, 0.0}) return false;
    if (!to_metres) to_metres.emplace(plans::kWgs84, scenario.reading.crs);
    if (!plan) plan = bounds_of_plan(scenario);
    const Coordinates at = (*to_metres)(given);
    return plan->holds({at, at});
  };
  size_t converted = 0;
  try {
    for (Group& group : scenario.groups) {
      for (const std::vector<Position*>& points : points_of(group)) {
        // One that lies beside the plan must not let the rest pass for metres.
        if (2 * std::ranges::count_if(points, is_in_degrees) <= std::ssize(points) || !to_metres)
          continue;
        for (Position* point : points) {
          const Coordinates at = (*to_metres)({point->x, point->y});
          *point = {at.x, at.y};
        }
        converted += points.size();
      }
    }
  } catch (const ShapeError& error) {
    throw InputError(scenario.walkable.origin, error.what());
  }
  if (converted == 0) return;
  scenario.reading.warnings.push_back(fmt::format(
      "starts and goals in longitude and latitude are converted to the plan's metres ({})",
      counted(converted, "point")));
}

}  // namespace vrimmel
