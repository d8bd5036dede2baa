#include "plans/water.hpp"

#include <fmt/format.h>

#include "geometry/linework.hpp"
#include "geometry/near_pairs.hpp"
#include "plans/contents.hpp"

namespace vrimmel::plans {
namespace {

constexpr double kShoreWidth = 0.02;  // m

bool holds(const Bounds& box, Coordinates point) {
  return box.holds({point, point});
}

/// Splits lines into their edges, and keeps those that may touch the box.
std::vector<Ring> edges_near(std::span<const Ring> lines, const Bounds& box) {
  std::vector<Ring> edges;
  for (const Ring& line : lines) {
    for (size_t i = 1; i < line.size(); ++i) {
      Ring edge{line[i - 1], line[i]};
      if (!(edge[0] == edge[1]) && !box.within(bounds_around(edge)).empty())
        edges.push_back(std::move(edge));
    }
  }
  return edges;
}

std::vector<Coordinates> loose_ends(std::span<const Ring> edges, const Bounds& box) {
  std::map<std::pair<double, double>, int> edges_at;
  for (const Ring& edge : edges) {
    for (const Coordinates end : edge) ++edges_at[{end.x, end.y}];
  }
  std::vector<Coordinates> ends;
  for (const auto& [at, count] : edges_at) {
    if (count % 2 == 1 && holds(box, {at.first, at.second})) ends.push_back({at.first, at.second});
  }
  return ends;
}

/// An extract may drop the nodes beyond its edge, so that a shore stops a little short of it.
/// Each such end is joined to the border or to another end, whichever is nearer.
void close_gaps(std::vector<Ring>& edges, const Bounds& box) {
  const double widest = std::max(50.0, 0.2 * std::min(box.size().x, box.size().y));
  std::vector<Coordinates> ends = loose_ends(edges, box);
  while (!ends.empty()) {
    const Coordinates end = ends.back();
    ends.pop_back();
    const auto distance = [&](Coordinates other) { return norm(other - end); };
    const Coordinates outside = std::ranges::min(
        {Coordinates{box.low.x - 1.0, end.y}, Coordinates{box.high.x + 1.0, end.y},
         Coordinates{end.x, box.low.y - 1.0}, Coordinates{end.x, box.high.y + 1.0}},
        {}, distance);
    const auto partner = std::ranges::min_element(ends, {}, distance);
    const auto is_partner_edge = [&](const Ring& edge) {
      return edge == Ring{end, *partner} || edge == Ring{*partner, end};
    };
    const bool has_partner = partner != ends.end() && distance(*partner) < distance(outside) &&
                             std::ranges::none_of(edges, is_partner_edge);
    edges.push_back({end, has_partner ? *partner : outside});
    if (has_partner) ends.erase(partner);
    if (distance(edges.back()[1]) <= widest) continue;
    throw ShapeError(fmt::format(
        "a shore ends at {}, in the middle of the map, so it is open where the water is. Export "
        "the map with whole ways and relations, crop it, or choose its obstacles yourself",
        place_text(end)));
  }
}

/// The two sides of a shore that has no loose end within a box.
class Sides {
 public:
  Sides(std::span<const Ring> shore, const Bounds& box, const CoordinateFrame& frame)
      : edges_(edges_near(shore, box)),
        drawn_edges_(edges_.size()),
        box_(box),
        frame_(frame),
        whole_(Shape::covering({{{ring_around(box), {}}}}, frame)) {
    close_gaps(edges_, box);
    Mending mending{true};
    const Shape line =
        Shape::covering(strips_along(edges_, kShoreWidth, Ends::flat), frame, mending);
    std::array<std::vector<Shape>, 2> pieces;
    for (const Shape& piece : whole_.without(line).pieces())
      pieces.at(side_of(frame.to_metres(piece.point_inside()))).push_back(piece);
    for (const std::vector<Shape>& side : pieces) sides_.push_back(Shape::of_pieces(side));
  }

  bool is_split() const { return !sides_[0].empty() && !sides_[1].empty(); }
  Shape all_but(size_t side) const { return whole_.without(sides_[side]); }

  /// The side that lies to the left of most of the shore's length.
  size_t left() const {
    std::array<double, 2> metres{};
    for (const Ring& edge : std::span(edges_).first(drawn_edges_)) {
      const Coordinates along = edge[1] - edge[0];
      const Coordinates aside = Coordinates{-along.y, along.x} * (2.0 * kShoreWidth / norm(along));
      // The middle of a long edge may lie far outside the box.
      const Coordinates middle = (box_.low + box_.high) * 0.5;
      const Coordinates start = edge[0] + along * 0.25;
      const Coordinates at = nearest_on_segment(start, start + along * 0.5, middle);
      const Coordinates on = holds(box_, at) ? at : nearest_on_segment(edge[0], edge[1], middle);
      for (size_t side = 0; side < 2; ++side)
        metres.at(side) += sides_[side].contains(frame_.to_ticks(on + aside)) ? norm(along) : 0.0;
    }
    return metres[1] > metres[0] ? 1 : 0;
  }

  /// The side with more of the buildings, or else the larger one.
  size_t built_up(std::span<const Outline> buildings) const {
    const auto rank = [&](const Shape& side) {
      const auto is_on_it = [&](const Outline& one) {
        return side.contains(frame_.to_ticks(one.outer.front()));
      };
      return std::pair(std::ranges::count_if(buildings, is_on_it), side.square_metres());
    };
    return rank(sides_[1]) > rank(sides_[0]) ? 1 : 0;
  }

 private:
  /// Each crossing of the shore on the way from a corner of the box changes the side.
  size_t side_of(Coordinates point) const {
    const auto crosses = [from = box_.low, point](const Ring& edge) {
      const auto is_left = [](Coordinates a, Coordinates b, Coordinates c) {
        return cross(b - a, c - a) > 0.0;
      };
      return is_left(from, point, edge[0]) != is_left(from, point, edge[1]) &&
             is_left(edge[0], edge[1], from) != is_left(edge[0], edge[1], point);
    };
    return std::ranges::count_if(edges_, crosses) % 2;
  }

  std::vector<Ring> edges_;
  size_t drawn_edges_;  ///< Those that close gaps come after them, and have no direction.
  Bounds box_;
  const CoordinateFrame& frame_;
  Shape whole_;
  std::vector<Shape> sides_;
};

}  // namespace

Shape shape_of(const Water& water, const Bounds& ground, std::span<const Outline> buildings,
               const CoordinateFrame& frame, Mending& mending) {
  std::vector<Shape> parts{Shape::covering(water.areas, frame, mending)};
  if (!water.coast.empty()) {
    const Sides sides(water.coast, ground, frame);
    if (sides.is_split()) parts.push_back(sides.all_but(sides.left()));
  }
  for (const std::vector<Ring>& shore : water.cut_shores) {
    const Sides sides(shore, ground, frame);
    if (sides.is_split()) parts.push_back(sides.all_but(sides.built_up(buildings)));
  }
  Shape mapped = parts.size() == 1 ? parts.front() : Shape::joining(parts);

  // Where a river also has an area, that is the more exact of the two.
  std::vector<Outline> strips;
  for (const auto& [width, lines] : water.rivers) {
    std::vector<Ring> edges = edges_near(lines, ground);
    std::erase_if(edges, [&](const Ring& edge) {
      return std::ranges::all_of(std::array{0.25, 0.5, 0.75}, [&](double share) {
        return mapped.contains(frame.to_ticks(edge[0] + (edge[1] - edge[0]) * share));
      });
    });
    std::ranges::move(strips_along(edges, width, Ends::flat), std::back_inserter(strips));
  }
  if (strips.empty()) return mapped;
  Mending of_strips{true};
  return Shape::joining({{mapped, Shape::covering(strips, frame, of_strips)}});
}

}  // namespace vrimmel::plans
