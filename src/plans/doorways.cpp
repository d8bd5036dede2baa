#include "plans/doorways.hpp"

#include "geometry/near_pairs.hpp"
#include "plans/footprint.hpp"

namespace vrimmel::plans {
namespace {

constexpr double kInFront = 0.1;  // m; a door may stand a little off its wall.

/// The rectangle over the middle `share` of a doorway, from `front` on its left to `back` on its
/// right.
Outline across(const Ring& doorway, double share, double front, double back) {
  const Coordinates middle = (doorway.front() + doorway.back()) * 0.5;
  const Coordinates half = (doorway.back() - middle) * share;
  const Coordinates left = left_of(half) * (1.0 / norm(half));
  const Coordinates first = middle - half - left * back;
  return {{first, middle + half - left * back, middle + half + left * front,
           middle - half + left * front, first},
          {}};
}

std::vector<Ring> usable(std::span<const Ring> doorways) {
  std::vector<Ring> found;
  std::ranges::copy_if(doorways, std::back_inserter(found),
                       [](const Ring& line) { return norm(line.back() - line.front()) > 0.1; });
  return found;
}

}  // namespace

Shape with_doorways(const Shape& shape, const Shape& floor, std::span<const Ring> doorways,
                    double depth, const CoordinateFrame& frame) {
  constexpr double kProbe = 0.5;
  const std::vector<Ring> doors = usable(doorways);
  if (doors.empty()) return shape;
  // Rooms that are drawn one by one leave the walls between them as gaps in the floor.
  const Shape building = floor.grown_square(0.5 * depth).grown_square(-0.5 * depth);
  std::vector<Outline> probes;
  probes.reserve(doors.size());
  for (const Ring& door : doors) probes.push_back(across(door, kProbe, 0.5 * kInFront, depth));
  const Shape blocked =
      Shape::covering(probes, frame).within(building).without(shape).grown(-0.001, 1);
  std::vector<Outline> cuts;
  for (size_t i = 0; i < doors.size(); ++i) {
    if (blocked.touches(Shape::covering({&probes[i], 1}, frame)))
      cuts.push_back(across(doors[i], 1.0, kInFront, depth));
  }
  if (cuts.empty()) return shape;
  // The two leaves of a double door may not quite meet.
  const Shape cut = Shape::covering(cuts, frame).grown_square(0.05).grown_square(-0.05);
  return Shape::joining({{shape, cut.within(building)}});
}

std::vector<MarkedDoor> doors_along(std::span<const Ring> doorways, const Shape& floor,
                                    const CoordinateFrame& frame) {
  constexpr double kBeyondWall = 0.8;  // m
  std::vector<MarkedDoor> doors;
  if (doorways.empty()) return doors;
  const Shape building = without_holes(floor.grown_square(0.3), frame);
  for (const Ring& door : usable(doorways)) {
    const Ring corners = across(door, 0.01, kBeyondWall, kBeyondWall + 0.2).outer;
    const int inside = int{building.contains(frame.to_ticks(corners[0]))} +
                       int{building.contains(frame.to_ticks(corners[2]))};
    if (inside > 0)
      doors.push_back(
          {{door.front().x, door.front().y}, {door.back().x, door.back().y}, inside == 1});
  }
  return doors;
}

std::vector<Ring> doorways_at(std::map<double, std::vector<Ring>>& points_by_width,
                              std::span<const Ring> walls) {
  constexpr double kOnWall = 0.05;  // m
  std::vector<DrawnEdge> edges;
  std::vector<std::pair<double, Ring*>> points;
  for (auto& [width, lines] : points_by_width) {
    for (Ring& line : lines) {
      if (line.size() != 1) continue;
      edges.push_back({line[0], line[0], 0});
      points.emplace_back(width, &line);
    }
  }
  std::vector<Ring> doorways;
  if (points.empty()) return doorways;
  for (const Ring& wall : walls) add_edges(wall, 1, edges);
  const auto is_on_wall = [&](uint32_t a, uint32_t b) {
    const auto [point, wall] = std::minmax(a, b);
    if (edges[point].owner == edges[wall].owner || edges[wall].start == edges[wall].end)
      return false;
    const Coordinates at = edges[point].start;
    return norm(nearest_on_segment(edges[wall].start, edges[wall].end, at) - at) < kOnWall;
  };
  for (const auto& [point, wall] : near_pairs(edges, kOnWall, is_on_wall)) {
    const auto [width, line] = points[point];
    if (line->empty()) continue;
    const Coordinates way = edges[wall].end - edges[wall].start;
    const Coordinates half = way * (0.5 * width / norm(way));
    doorways.push_back({edges[point].start - half, edges[point].start + half});
    line->clear();
  }
  for (auto& [width, lines] : points_by_width) std::erase(lines, Ring{});
  return doorways;
}

}  // namespace vrimmel::plans
