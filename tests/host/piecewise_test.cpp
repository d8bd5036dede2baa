// Large shapes are taken cluster by cluster. Brute force says what must come of that.
#include <gtest/gtest.h>

#include <numbers>

#include "geometry/shape.hpp"
#include "navmesh/navmesh.hpp"
#include "support/plain_geometry.hpp"

namespace vrimmel::test {
namespace {

Ring square(Coordinates middle, double half, double angle = 0.0) {
  const Coordinates a{half * std::cos(angle), half * std::sin(angle)};
  const Coordinates b{-a.y, a.x};
  return {middle - a - b, middle + a - b, middle + a + b, middle - a + b, middle - a - b};
}

/// Huts that stand alone, overlap and reach over the border. Twelve posts close in on a yard
/// with a well in it, once they grow.
std::vector<Outline> huts() {
  Dice dice(3);
  std::vector<Outline> all{{square({0, 0}, 0.3), {}}};
  for (int post = 0; post < 12; ++post) {
    const double angle = post * std::numbers::pi / 6.0;
    all.push_back({square({4.0 * std::cos(angle), 4.0 * std::sin(angle)}, 0.75, angle), {}});
  }
  while (all.size() < 700) {
    const Coordinates middle{dice.between(-60, 60), dice.between(-60, 60)};
    if (norm(middle) > 9.0) all.push_back({square(middle, dice.between(0.3, 1.2), middle.x), {}});
  }
  return all;
}

/// Negative inside.
double metres_from(const Ring& square, Coordinates point) {
  const Coordinates offset = point - (square[0] + square[2]) * 0.5;
  const Coordinates side = square[1] - square[0];
  const double along = std::abs(dot(offset, side)) / norm(side) - 0.5 * norm(side);
  const double across = std::abs(cross(offset, side)) / norm(side) - 0.5 * norm(side);
  return along > 0.0 && across > 0.0 ? std::hypot(along, across) : std::max(along, across);
}

TEST(Piecewise, ManyShapesJoinGrowAndShrinkAsEachWouldAlone) {
  constexpr double kBy = 0.4;
  constexpr double kChords = 0.035;
  const CoordinateFrame frame;
  const std::vector<Outline> all = huts();
  const Ring border = square({0, 0}, 60);
  const Shape blocked = Shape::covering(all, frame);
  const Shape wider = blocked.grown(kBy);
  const Shape room = Shape::covering({{{border, {}}}}, frame).without(blocked).grown(-kBy);
  ASSERT_GT(blocked.pieces().size(), 300U);
  const Navmesh mesh(room, {{Shape::covering({{{square({20, 20}, 10, 0.3), {}}}}, frame)}});

  Dice dice(4);
  for (int i = 0; i < 20'000; ++i) {
    const double half = i % 10 == 0 ? 5.0 : 61.0;
    const Coordinates point{dice.between(-half, half), dice.between(-half, half)};
    const Coordinates ticks = frame.to_ticks(point);
    double free = Bounds::kInfinity;
    for (const Outline& hut : all) free = std::min(free, metres_from(hut.outer, point));
    if (std::abs(free) > 1e-3) {
      ASSERT_EQ(blocked.contains(ticks), free < 0.0) << i;
    }
    if (std::abs(free - kBy) > kChords) {
      ASSERT_EQ(wider.contains(ticks), free < kBy) << i;
    }
    free = std::min(free, -metres_from(border, point));
    if (std::abs(free - kBy) < kChords) continue;
    ASSERT_EQ(room.contains(ticks), free > kBy) << i;
    ASSERT_EQ(mesh.locate(nearest_point(ticks)).has_value(), free > kBy) << i;
  }

  double meshed = 0.0;
  for (const Triangle& triangle : mesh.triangles()) meshed += square_metres(triangle);
  EXPECT_NEAR(meshed, room.square_metres(), 0.01);
  const std::vector<Shape> pieces = room.pieces();
  const auto yard = std::ranges::find_if(
      pieces, [&](const Shape& piece) { return piece.contains(frame.to_ticks({2, 0})); });
  ASSERT_NE(yard, pieces.end());
  EXPECT_LT(yard->square_metres(), 30.0);
  EXPECT_EQ(yard->outlines().front().holes.size(), 1U);
}

TEST(Piecewise, ManyShapesAreCutFromIslandsAndHolesAndMayCoverThem) {
  const CoordinateFrame frame;
  const std::vector<Outline> all = huts();
  const Ring lake = square({-25, 0}, 20, 0.2);
  const Ring island = square({-25, 0}, 9);
  const Ring rock = square({30, 30}, 0.1);  // A hole, and under the block below.
  const Ring block = square({30, 30}, 0.2);
  std::vector<Outline> blocks = all;
  blocks.push_back({block, {}});
  const Shape land = Shape::covering({{{square({0, 0}, 50), {lake, rock}}, {island, {}}}}, frame);
  const Shape rest = land.without(Shape::covering(blocks, frame));
  EXPECT_NEAR(Shape::covering(rest.outlines_in(frame), frame).square_metres(), rest.square_metres(),
              1e-6);

  Dice dice(5);
  for (int i = 0; i < 20'000; ++i) {
    const Coordinates point = i % 100 == 0
                                  ? Coordinates{dice.between(29.7, 30.3), dice.between(29.7, 30.3)}
                                  : Coordinates{dice.between(-55, 55), dice.between(-55, 55)};
    double outside = std::max(metres_from(square({0, 0}, 50), point),
                              std::min(-metres_from(lake, point), metres_from(island, point)));
    for (const Outline& one : blocks) outside = std::max(outside, -metres_from(one.outer, point));
    if (std::abs(outside) < 0.001) continue;
    ASSERT_EQ(rest.contains(frame.to_ticks(point)), outside < 0.0) << point.x << " " << point.y;
  }
}

}  // namespace
}  // namespace vrimmel::test
