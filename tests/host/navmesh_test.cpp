#include <gtest/gtest.h>

#include "navmesh/wall_grid.hpp"
#include "site/plan.hpp"
#include "support/plain_geometry.hpp"
#include "support/runs.hpp"

namespace vrimmel::test {
namespace {

Plan plan_of(const std::string& walkable, const std::vector<std::string>& obstacles = {}) {
  const Scenario scenario = on_plan(walkable, obstacles);
  return {scenario.walkable, scenario.obstacles};
}

double mesh_area(const Navmesh& mesh) {
  double area = 0.0;
  for (const Triangle& triangle : mesh.triangles()) {
    EXPECT_GT(square_metres(triangle), 0.0);
    area += square_metres(triangle);
  }
  return area;
}

TEST(Navmesh, CoversPlansHoweverTheyAreDrawn) {
  struct Drawing {
    std::string wkt;
    double area;
    uint32_t pieces;
    size_t walls;
  };
  const std::vector<Drawing> drawings{
      {"POLYGON ((0 0, 4 0, 4 3, 0 3, 0 0))", 12, 1, 4},
      {"polygon((0 0,0 3,4 3,4 3,4 0,2 0,0 0))", 12, 1, 4},
      {"POLYGON Z ((2 0 1, 4 0 1, 4 3 1, 0 3 1, 0 0 1, 2 0 1))", 12, 1, 4},
      {"POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (1 1, 3 1, 3 3, 1 3, 1 1))", 77, 1, 8},
      // Holes that overlap, and one that sticks out.
      {"POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (1 1, 3 1, 3 3, 1 3, 1 1), (2 2, 2 4, 4 4, 4 2, 2 2))",
       74, 1, 12},
      {"POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (4 -1, 5 -1, 5 10, 4 10, 4 -1))", 72, 2, 8},
      // Pieces that overlap, that share an edge, and that touch at a point.
      {"MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2, 0 0)), ((1 0, 3 0, 3 2, 1 2, 1 0)))", 6, 1, 4},
      {"GEOMETRYCOLLECTION (POLYGON ((0 0, 2 0, 2 2, 0 2, 0 0)), POLYGON EMPTY, "
       "MULTIPOLYGON (((2 0, 3 0, 3 2, 2 2, 2 0))))",
       6, 1, 4},
      {"MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2, 0 0)), ((2 2, 4 2, 4 4, 2 4, 2 2)))", 8, 2, 8},
      {"POLYGON ((0 0, 2 0, 2 2, 4 2, 4 4, 2 4, 2 2, 0 2, 0 0))", 8, 2, 8},
      {"POLYGON ((0 0, 8 0, 8 8, 0 8, 0 0), (4 0, 5 2, 3 2, 4 0))", 62, 1, 8},
      {box(395000.25, 5268000.125, 395000.75, 5268010.125), 5, 1, 4},
      {box(-50000, -50000, 50000, 50000), 1e10, 1, 4}};
  for (const Drawing& drawing : drawings) {
    SCOPED_TRACE(drawing.wkt);
    const Plan plan = plan_of(drawing.wkt);
    EXPECT_NEAR(mesh_area(plan.mesh()), drawing.area, 1e-9 * drawing.area);
    EXPECT_EQ(plan.mesh().piece_count(), drawing.pieces);
    EXPECT_EQ(walls_of(plan.mesh()).size(), drawing.walls);
  }
}

bool in_circumcircle(const Triangle& triangle, Point point) {
  double determinant = 0.0;
  for (int i = 0; i < 3; ++i) {
    const auto from_point = [&](int corner) {
      return to_coordinates(triangle.corner[corner] - point) * 1e-4;
    };
    determinant += dot(from_point(i), from_point(i)) *
                   cross(from_point(next_of(i)), from_point(previous_of(i)));
  }
  return determinant > 1e-7;
}

TEST(Navmesh, IsDelaunayAndHoldsExactlyTheFreePoints) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Plan plan = plan_of(box(0, 0, 20, 20), random_obstacles(dice, 30, 20));
    const Navmesh& mesh = plan.mesh();
    EXPECT_NEAR(mesh_area(mesh), plan.shape().square_metres(), 1e-6);
    for (int32_t edge = 0; edge < 3 * std::ssize(mesh.triangles()); ++edge) {
      const auto twin = mesh.twin_of({edge / 3, edge % 3});
      if (!twin) continue;
      const Point apex = mesh.point_at({twin->triangle, previous_of(twin->corner)});
      EXPECT_FALSE(in_circumcircle(mesh.triangles()[edge / 3], apex));
    }
    const std::vector<Line> border = lines_of(plan.shape().outlines());
    for (int i = 0; i < 300; ++i) {
      const Point point = nearest_point({dice.between(-11e4, 11e4), dice.between(-11e4, 11e4)});
      EXPECT_EQ(mesh.locate(point).has_value(), is_inside(border, to_coordinates(point)));
    }
  }
}

TEST(Walk, IsStoppedExactlyByTheWallsThatItWouldCross) {
  int stopped = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Dice dice(seed);
    const Plan plan = plan_of(box(0, 0, 20, 20), random_obstacles(dice, 20, 20));
    const std::vector<Line> border = lines_of(plan.shape().outlines());
    const auto crosses = [&](Point from, Point to) {
      return std::ranges::any_of(border, [&](const Line& wall) {
        return cross_properly({to_coordinates(from), to_coordinates(to)}, wall);
      });
    };
    for (int i = 0; i < 300; ++i) {
      const auto from = plan.locate({dice.between(0, 20), dice.between(0, 20)});
      if (!from) continue;
      const Point to =
          from->point + nearest_point({dice.between(-4e4, 4e4), dice.between(-4e4, 4e4)});
      EXPECT_EQ(in_sight(plan.mesh().view(), *from, to), !crosses(from->point, to));
      stopped += crosses(from->point, to) ? 1 : 0;

      const Place end = step_toward(plan.mesh().view(), *from, to);
      EXPECT_FALSE(crosses(from->point, end.point));
      EXPECT_EQ(leaving_edge(plan.mesh().triangles()[end.triangle], from->point, end.point), kNone);
    }
  }
  EXPECT_GT(stopped, 1000);
}

void expect_every_wall_in_front_and_within_reach(const WallGrid& grid, Dice& dice) {
  const WallGridView view{host_view(grid.walls),
                          host_view(grid.cells),
                          host_view(grid.near),
                          host_view(grid.listed),
                          3.0F,
                          1,
                          grid.cell_shift};
  int found = 0;
  for (int i = 0; i < 2000; ++i) {
    const Point point = nearest_point({dice.between(-3e5, 3e5), dice.between(-3e5, 3e5)});
    const WallCell cell = view.cell_at(point, 0);
    const std::span listed = std::span(grid.near).subspan(cell.first, cell.count);
    for (uint32_t index = 0; index < grid.walls.size(); ++index) {
      const Wall& wall = grid.walls[index];
      const double metres =
          1e-4 * distance_to({{to_coordinates(wall.start), to_coordinates(wall.end)}},
                             to_coordinates(point));
      if (metres > 3.0 || side_of(wall.start, wall.end, point) < 0) continue;
      const auto entry = std::ranges::find(listed, index, &NearWall::wall);
      ASSERT_NE(entry, listed.end());
      EXPECT_LE(entry->least_distance, metres);
      EXPECT_NEAR(length(seen_from(wall, point).nearest()), metres, 1e-5);
      ++found;
    }
  }
  EXPECT_GT(found, 1000);
}

TEST(WallGrid, ListsEveryWallInFrontAndWithinReach) {
  Dice dice(5);
  const Plan plan =
      plan_of("POLYGON ((0 0, 60 7, 53 60, 0 50, 0 0))", random_obstacles(dice, 60, 60));
  std::vector<Wall> walls = walls_of(plan.mesh());
  const WallGrid fine = make_wall_grid({{walls}}, 3.0F);
  expect_every_wall_in_front_and_within_reach(fine, dice);

  for (int32_t row = 1; row <= 20; ++row) {
    const Point west{-250'000'000, 1'000'000 * row};
    const Point east{250'000'000, west.y};
    walls.push_back(wall_between(east, west, east, west));
  }
  const WallGrid coarse = make_wall_grid({{walls}}, 3.0F);
  EXPECT_EQ(coarse.cell_shift, fine.cell_shift + 2);
  expect_every_wall_in_front_and_within_reach(coarse, dice);
}

}  // namespace
}  // namespace vrimmel::test
