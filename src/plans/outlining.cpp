#include "plans/outlining.hpp"

#include "geometry/linework.hpp"
#include "geometry/near_pairs.hpp"

namespace vrimmel::plans {
namespace {

constexpr double kThickestWall = 0.6;  // m

bool is_thin(const Outline& band) {
  double area = std::abs(signed_area_of(band.outer));
  double border = length_of_line(band.outer);
  for (const Ring& hole : band.holes) {
    area -= std::abs(signed_area_of(hole));
    border += length_of_line(hole);
  }
  return mean_width(area, border) < kThickestWall;
}

/// For each ring, the band between it and its child rings, and the index of its parent.
struct Bands {
  std::vector<Outline> outlines;
  std::vector<std::optional<uint32_t>> parents;
  std::vector<uint32_t> outermost_first;
};

Bands bands_of(const std::vector<Ring>& rings, double tolerance, Repairs& repairs) {
  const std::vector<Nest> nests = nests_of(rings, tolerance);
  Bands bands{
      std::vector<Outline>(rings.size()), std::vector<std::optional<uint32_t>>(rings.size()), {}};
  std::vector<std::pair<double, uint32_t>> by_size;
  by_size.reserve(rings.size());
  for (uint32_t i = 0; i < rings.size(); ++i)
    by_size.emplace_back(-std::abs(signed_area_of(rings[i])), i);
  std::ranges::sort(by_size);
  for (const auto& [size, i] : by_size) {
    std::optional<uint32_t> parent = nests[i].parent;
    if (parent && nests[*parent].is_repeat) parent = bands.parents[*parent];
    bands.parents[i] = parent;
    if (nests[i].is_repeat) {
      repairs.add(Flaw::repeated_outline, rings[i].front());
      continue;
    }
    bands.outlines[i].outer = rings[i];
    if (parent) bands.outlines[*parent].holes.push_back(rings[i]);
    bands.outermost_first.push_back(i);
  }
  return bands;
}

}  // namespace

Enclosed enclosed_by(const std::vector<Ring>& lines, Nesting nesting, double tolerance,
                     const CoordinateFrame& frame, Repairs& repairs) {
  std::vector<Ring> rings;
  std::vector<Ring> open;
  for (const Ring& line : lines) (is_closed(line) ? rings : open).push_back(line);
  JoinedLines joined = join_lines(open, tolerance, frame);
  for (const Coordinates& end : joined.bridged) repairs.add(Flaw::loose_end, end);
  std::ranges::move(joined.rings, std::back_inserter(rings));

  Enclosed enclosed{{}, {}, std::move(joined.loose)};
  Bands bands = bands_of(rings, tolerance, repairs);
  std::vector<bool> is_inside(rings.size());
  for (const uint32_t i : bands.outermost_first) {
    Outline& band = bands.outlines[i];
    const std::optional<uint32_t> parent = bands.parents[i];
    if (parent && is_inside[*parent]) {
      is_inside[i] = nesting == Nesting::solid;
    } else if (nesting != Nesting::area && is_thin(band)) {
      enclosed.double_walls.push_back(std::move(band));
    } else if (nesting == Nesting::solid && parent) {
      // A room inside a double wall is not solid, but the rings within it are.
      for (Ring& hole : band.holes) enclosed.insides.push_back({std::move(hole), {}});
      is_inside[i] = true;
    } else {
      if (nesting == Nesting::solid) band.holes.clear();
      enclosed.insides.push_back(std::move(band));
      is_inside[i] = true;
    }
  }
  return enclosed;
}

std::optional<Coordinates> stray_outline_in(std::span<const Outline> outlines,
                                            const CoordinateFrame& frame) {
  std::vector<Bounds> boxes;
  std::vector<double> areas;
  for (const Outline& outline : outlines) {
    boxes.push_back(bounds_around(outline.outer));
    areas.push_back(std::abs(signed_area_of(outline.outer)));
  }
  std::map<uint32_t, Shape> shapes;
  const auto shape_of = [&](uint32_t i) -> const Shape& {
    Mending mending{true};
    if (!shapes.contains(i))
      shapes.emplace(i, Shape::covering(outlines.subspan(i, 1), frame, mending));
    return shapes.at(i);
  };
  std::optional<Coordinates> stray;
  overlapping_pairs(boxes, [&](uint32_t large, uint32_t small) {
    if (areas[large] < areas[small]) std::swap(large, small);
    if (!stray && !shape_of(small).empty() &&
        shape_of(large).contains(shape_of(small).point_inside()))
      stray = outlines[small].outer.front();
    return false;
  });
  return stray;
}

}  // namespace vrimmel::plans
