#include "plans/footprint.hpp"

#include "geometry/linework.hpp"

namespace vrimmel::plans {
namespace {

Shape hull_around(const Shape& shape, const CoordinateFrame& frame) {
  std::vector<Ring> borders;
  for (Outline& outline : shape.outlines_in(frame)) borders.push_back(std::move(outline.outer));
  const Outline hull = convex_hull_of(borders);
  return Shape::covering({&hull, 1}, frame);
}

}  // namespace

Shape without_holes(const Shape& shape, const CoordinateFrame& frame) {
  std::vector<Outline> outers = shape.outlines_in(frame);
  for (Outline& outline : outers) outline.holes.clear();
  Mending mending{true};
  return Shape::covering(outers, frame, mending);
}

Footprint footprint_of(const Shape& walls, const CoordinateFrame& frame, double inset) {
  constexpr double kUsualDoorway = 3.02;  // m
  constexpr double kSliver = 0.05;        // m
  constexpr size_t kMostInBuilding = 2000;
  // Sharp corners make doorways square, but GEOS can offset only round ones piece by piece.
  const bool is_building = walls.pieces().size() <= kMostInBuilding;
  const auto grown = [&](const Shape& shape, double metres) {
    return is_building ? shape.grown_square(metres) : shape.grown(metres, 8);
  };
  const Shape hull = hull_around(walls, frame).grown(-inset);
  Shape ground =
      grown(without_holes(grown(walls, 0.5 * kUsualDoorway), frame), -0.5 * kUsualDoorway - inset);

  // A wider gap is an entrance if the room behind it is wider still, and otherwise a recess.
  for (const double width : {3.52, 4.02, 5.02, 6.02, 8.02, 10.02, 12.02}) {
    if (!is_building || ground.square_metres() > 0.995 * hull.square_metres()) break;
    const Shape thick = grown(walls, 0.5 * width);
    const Shape filled = without_holes(thick, frame);
    const Shape middles = filled.without(thick).without(ground);
    if (middles.empty()) continue;
    const Shape closed = grown(filled, -0.5 * width - inset);
    std::vector<Shape> parts{ground};
    for (const Shape& piece : grown(closed.without(ground), -kSliver).pieces()) {
      if (middles.touches(piece)) parts.push_back(grown(piece, 2.0 * kSliver).within(closed));
    }
    ground = Shape::joining(parts);
  }
  const bool is_hull = ground.square_metres() <= 0.25 * hull.square_metres();
  return {is_hull ? hull : ground, is_hull};
}

Shape recesses_of(const Footprint& footprint, const CoordinateFrame& frame) {
  constexpr double kBand = 0.1;  // m
  std::vector<Shape> recesses;
  if (!footprint.ground.empty())
    recesses =
        hull_around(footprint.ground, frame).without(footprint.ground).grown(-kBand, 1).pieces();
  std::erase_if(recesses, [&](const Shape& piece) {
    if (piece.square_metres() < 4.0) return true;
    const double walled =
        piece.grown(2.0 * kBand, 1).within(footprint.ground).square_metres() / kBand;
    return walled < 0.66 * piece.metres_around();
  });
  return Shape::of_pieces(recesses).grown(kBand, 1);
}

}  // namespace vrimmel::plans
