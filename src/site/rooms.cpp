#include "site/rooms.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vrimmel {
namespace {

constexpr double kSearchRange = 50.0;   // m, from the point to a doorway.
constexpr double kLargestRoom = 300.0;  // m, from the point.
constexpr double kRadiusRatio = 1.25;
constexpr double kBand = 0.05;  // m

Shape plan_near(const Plan& plan, Point point, double metres) {
  const auto [x, y] = plan.frame().to_metres(point);
  const Ring ring{{x - metres, y - metres},
                  {x + metres, y - metres},
                  {x + metres, y + metres},
                  {x - metres, y + metres},
                  {x - metres, y - metres}};
  return plan.shape().within(Shape::covering(std::vector{Outline{ring, {}}}, plan.frame()));
}

std::optional<Shape> piece_at(const Shape& shape, Point point) {
  for (const Shape& piece : shape.pieces()) {
    if (piece.contains(to_coordinates(point))) return piece;
  }
  return std::nullopt;
}

/// Whether two faces of an obstacle continue walls nearby, as those of a pier between two doors do.
bool is_in_line_with(const Ring& ring, std::span<const Ring> walls) {
  constexpr double kSlack = 0.03 * CoordinateFrame::kTicks;
  constexpr double kReach = 5.0 * CoordinateFrame::kTicks;
  const auto continues = [&](Coordinates start, Coordinates end, const Ring& wall) {
    const auto is_on_line = [&](Coordinates point) {
      return std::abs(cross(end - start, point - start)) < kSlack * norm(end - start);
    };
    return std::ranges::adjacent_find(wall, [&](Coordinates a, Coordinates b) {
             return is_on_line(a) && is_on_line(b) &&
                    std::min(norm(nearest_on_segment(a, b, start) - start),
                             norm(nearest_on_segment(a, b, end) - end)) < kReach;
           }) != wall.end();
  };
  int faces = 0;
  for (size_t i = 1; i < ring.size(); ++i) {
    const auto is_continued = [&](const Ring& wall) {
      return continues(ring[i - 1], ring[i], wall);
    };
    faces += std::ranges::any_of(walls, is_continued) ? 1 : 0;
  }
  return faces >= 2;
}

/// Fills in pillars and tables, because the gaps among them are no doorways.
Shape without_furniture(const Shape& floor, const CoordinateFrame& frame) {
  constexpr double kLargestPiece = 6.0 * CoordinateFrame::kTicks;  // From end to end.
  const Outline outline = floor.outlines().front();
  std::vector<Ring> walls{outline.outer};
  std::vector<Ring> small;
  for (const Ring& hole : outline.holes) {
    const auto is_far = [&](Coordinates corner) {
      return std::ranges::any_of(
          hole, [&](Coordinates other) { return norm(other - corner) > kLargestPiece; });
    };
    (std::ranges::any_of(hole, is_far) ? walls : small).push_back(hole);
  }
  // A pier is a wall too, and the next pier may be in line only with it.
  for (size_t before = 0; std::exchange(before, walls.size()) != walls.size();) {
    std::erase_if(small, [&](const Ring& hole) {
      if (!is_in_line_with(hole, walls)) return false;
      walls.push_back(hole);
      return true;
    });
  }
  std::vector<Outline> furniture;
  for (const Ring& hole : small) {
    Ring& ring = furniture.emplace_back().outer;
    for (const Coordinates corner : hole) ring.push_back(frame.to_metres(nearest_point(corner)));
  }
  return furniture.empty() ? floor
                           : Shape::joining(std::vector{floor, Shape::covering(furniture, frame)});
}

/// In ticks. It is infinite if no nearest point of an edge is in sight.
double distance_in_sight(const Plan& plan, Place from, const Shape& piece) {
  const Coordinates point = to_coordinates(from.point);
  if (piece.contains(point)) return 0.0;
  double least = Bounds::kInfinity;
  const auto consider = [&](const Ring& ring) {
    for (size_t i = 1; i < ring.size(); ++i) {
      const Coordinates nearest = nearest_on_segment(ring[i - 1], ring[i], point);
      if (norm(nearest - point) < least &&
          in_sight(plan.mesh().view(), from, nearest_point(nearest)))
        least = norm(nearest - point);
    }
  };
  const Outline outline = piece.outlines().front();
  consider(outline.outer);
  std::ranges::for_each(outline.holes, consider);
  return least;
}

/// What lies beyond the necks that close at this radius. `core` is the room eroded by it, and
/// `wide` the room eroded further. Nothing if the point is not in a wide part.
std::optional<std::vector<Shape>> beyond_necks(const Plan& plan, Place place, const Shape& room,
                                               const Shape& core, const Shape& wide,
                                               double radius) {
  std::vector<Shape> others = core.pieces();
  const auto distance = [&](const Shape& piece) { return distance_in_sight(plan, place, piece); };
  const auto nearest = std::ranges::min_element(others, {}, distance);
  if (nearest == others.end() || distance(*nearest) > 4.0 * radius * CoordinateFrame::kTicks ||
      !wide.touches(*nearest))
    return std::nullopt;
  const Shape own = std::move(*nearest);
  others.erase(nearest);
  std::erase_if(others, [&](const Shape& piece) { return !wide.touches(piece); });
  if (others.empty()) return others;
  // The cut is at the room's side of each neck, unless that would cut off the point's own corner.
  const Shape cores = Shape::of_pieces(others);
  std::vector<Shape> beyond = room.without(own.grown(radius + kBand)).pieces();
  std::erase_if(beyond, [&](const Shape& piece) { return !cores.touches(piece); });
  if (!piece_at(Shape::of_pieces(beyond), place.point)) return beyond;
  return std::vector{cores.grown(radius + kBand).within(room)};
}

std::vector<Doorway> doorways_between(const Shape& room, const Shape& outside) {
  std::vector<Doorway> doorways;
  for (const Shape& band : outside.grown(kBand).within(room).pieces()) {
    const Ring ring = band.outlines().front().outer;
    const auto farthest_from = [&](Coordinates from) {
      return std::ranges::max(ring, {}, [&](Coordinates to) { return norm(to - from); });
    };
    const Coordinates first = farthest_from(ring.front());
    const Coordinates second = farthest_from(first);
    // A thin wall lets the band show on its other side, with no opening there.
    if (norm(second - first) < 4.0 * kBand * CoordinateFrame::kTicks ||
        !band.grown(0.1 * kBand).touches(outside))
      continue;
    const bool is_on_left = room.contains((first + second) * 0.5 + left_of(second - first) * 0.6);
    doorways.push_back(is_on_left ? Doorway{first, second} : Doorway{second, first});
  }
  return doorways;
}

/// A thin strip from jamb to jamb. The border that erosion finds bulges through the doorway.
Shape threshold_of(const Doorway& doorway, const CoordinateFrame& frame) {
  const Coordinates way = doorway.second - doorway.first;
  const Coordinates along = way * (kBand * CoordinateFrame::kTicks / norm(way));
  const Coordinates first = doorway.first - along;
  const Coordinates second = doorway.second + along;
  const Coordinates out = -left_of(along);
  Outline strip;
  for (const Coordinates corner : {first, first + out, second + out, second, first})
    strip.outer.push_back(frame.to_metres(nearest_point(corner)));
  return Shape::covering({&strip, 1}, frame);
}

/// The gaps among large obstacles are necks too, but they leave most of a place's border open.
bool is_enclosed(const Shape& room, std::span<const Doorway> doorways) {
  constexpr double kMostOpen = 1.2;  // Times the side of a square of the room's area.
  double open = 0.0;
  for (const Doorway& doorway : doorways) open += norm(doorway.second - doorway.first);
  return open / CoordinateFrame::kTicks < kMostOpen * std::sqrt(room.square_metres());
}

}  // namespace

std::optional<Room> room_around(const Plan& plan, Place place) {
  constexpr double kLeastRadius = 0.45;  // m
  constexpr int kRadii = 9;
  std::optional<Shape> room = piece_at(plan_near(plan, place.point, kSearchRange), place.point);
  if (!room) return std::nullopt;
  room = without_furniture(*room, plan.frame());
  std::vector<Shape> outside;
  std::vector<Doorway> doorways;
  double radius = kLeastRadius;
  Shape core = room->grown(-radius);
  for (int i = 0; i < kRadii; ++i, radius *= kRadiusRatio) {
    const Shape wide = room->grown(-radius * kRadiusRatio);
    auto beyond = beyond_necks(plan, place, *room, std::exchange(core, wide), wide, radius);
    if (!beyond) break;
    if (beyond->empty()) continue;
    beyond->insert(beyond->end(), outside.begin(), outside.end());
    const Shape all = Shape::joining(*beyond);
    const std::optional<Shape> smaller = piece_at(room->without(all), place.point);
    if (!smaller) continue;
    std::vector<Doorway> openings = doorways_between(*smaller, all);
    if (!is_enclosed(*smaller, openings)) break;
    room = smaller;
    core = core.within(*room);
    outside = {all};
    doorways = std::move(openings);
  }
  if (outside.empty()) return std::nullopt;
  for (const Doorway& doorway : doorways) outside.push_back(threshold_of(doorway, plan.frame()));
  const Shape rest = plan_near(plan, place.point, kLargestRoom).without(Shape::joining(outside));
  return Room{piece_at(rest, place.point).value_or(*room), doorways};
}

}  // namespace vrimmel
