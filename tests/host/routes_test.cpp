// Shared maps and A* against a visibility graph, and against lengths worked out from geometry.
#include <fstream>
#include <sstream>

#include "bake/plan.hpp"
#include "planning/goal_map_builder.hpp"
#include "planning/path_finder.hpp"
#include "support/plain_geometry.hpp"
#include "support/reference_data.hpp"
#include "support/runs.hpp"

namespace vrimmel::test {
namespace {

Plan random_plan(Dice& dice) {
  const Scenario scenario = on_plan(box(0, 0, 24, 24), random_obstacles(dice, 35, 24));
  return {scenario.walkable, scenario.obstacles};
}

/// Half of them on whole metres, where they line up with corners and lie on mesh edges.
Place random_place(Dice& dice, const Navmesh& mesh, const std::vector<Line>& border) {
  for (;;) {
    const double step = dice.below(2) == 0 ? 1e4 : 1.0;
    const Coordinates at{step * std::round(dice.between(-12e4, 12e4) / step),
                         step * std::round(dice.between(-12e4, 12e4) / step)};
    const auto place = mesh.locate(nearest_point(at));
    if (place && distance_to(border, at) > 10.0) return *place;
  }
}

/// The oracle lets a path slip through a point where two obstacles touch; a mesh does not.
bool has_pinch(const Navmesh& mesh) {
  std::set<std::pair<int32_t, int32_t>> seen;
  return !std::ranges::all_of(mesh.vertices(), [&](const MeshVertex& vertex) {
    return seen.emplace(vertex.at.x, vertex.at.y).second;
  });
}

Leg leg_at(const GoalMaps& map, Place place) {
  return leg_on_map({host_view(map.regions), host_view(map.sightlines), host_view(map.corners)},
                    Goal{}, place);
}

double length_of(const Path& path, Point start) {
  return path.empty() ? Bounds::kInfinity : leg_to(path.front(), start).remaining;
}

void expect_exact(const GoalMaps& map, const VisibilityOracle& oracle, Place place,
                  double tolerance) {
  const double expected = 1e-4 * oracle.distance_from(to_coordinates(place.point));
  const MapRegion region = map.regions[place.triangle];
  if (region.in_exit != 0) return;
  ASSERT_EQ(region.count > 0, std::isfinite(expected));
  if (region.count > 0) {
    EXPECT_NEAR(leg_at(map, place).remaining, expected, tolerance);
  }
}

TEST(GoalMap, GivesTheShortestWayToAPointFromEverywhere) {
  int plans = 0;
  for (uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Plan plan = random_plan(dice);
    const RouteMesh mesh(plan.shape());
    if (has_pinch(mesh)) continue;
    const std::vector<Line> border = lines_of(plan.shape().outlines());
    const Place goal = random_place(dice, mesh, border);
    VisibilityOracle oracle(border);
    oracle.aim_at({{to_coordinates(goal.point), to_coordinates(goal.point)}});
    const GoalMaps map = map_to_point(mesh, goal);
    for (int i = 0; i < 100; ++i) expect_exact(map, oracle, random_place(dice, mesh, border), 1e-4);
    ++plans;
  }
  EXPECT_GE(plans, 8);
}

TEST(GoalMap, GivesTheShortestWayToTheNearestPartOfAnyExit) {
  int plans = 0;
  for (uint64_t seed = 100; seed < 116; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Plan plan = random_plan(dice);
    std::vector<Shape> exits;
    for (const std::string& wkt : random_obstacles(dice, 3, 24))
      exits.push_back(plan.shape_of({wkt}, "exit"));
    const RouteMesh mesh(plan.shape(), exits);
    if (has_pinch(mesh)) continue;

    // Crossings are rounded to ticks, so the oracle is given the mesh's own walls and exit edges.
    std::vector<int32_t> in_exits;
    for (const Shape& exit : exits)
      std::ranges::copy(mesh.triangles_in(exit), std::back_inserter(in_exits));
    std::vector<Line> border;
    std::vector<Line> goals;
    for (int32_t i = 0; i < 3 * std::ssize(mesh.triangles()); ++i) {
      const Line edge{to_coordinates(mesh.point_at({i / 3, i % 3})),
                      to_coordinates(mesh.point_at({i / 3, next_of(i % 3)}))};
      if (!mesh.twin_of({i / 3, i % 3})) border.push_back(edge);
      if (std::ranges::count(in_exits, i / 3) > 0) goals.push_back(edge);
    }
    VisibilityOracle oracle(border);
    oracle.aim_at(goals);
    const GoalMaps map = map_to_exits(mesh, in_exits);
    for (int i = 0; i < 100; ++i) expect_exact(map, oracle, random_place(dice, mesh, border), 1e-4);
    ++plans;
  }
  EXPECT_GE(plans, 8);
}

TEST(PathFinder, PathsAreFreeAndNearlyTheShortest) {
  const Workers workers(2);
  double excess = 0.0;
  double worst = 0.0;
  int found = 0;
  for (uint64_t seed = 200; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Plan plan = random_plan(dice);
    const RouteMesh mesh(plan.shape());
    const std::vector<Line> border = lines_of(plan.shape().outlines());
    const Place goal = random_place(dice, mesh, border);
    const GoalMaps exact = map_to_point(mesh, goal);
    std::vector<PathQuery> queries(100);
    for (PathQuery& query : queries) query = {&mesh, random_place(dice, mesh, border), goal};

    const std::vector<Path> paths = find_paths(queries, workers);
    for (size_t i = 0; i < paths.size(); ++i) {
      const Place start = queries[i].start;
      ASSERT_EQ(paths[i].empty(), exact.regions[start.triangle].count == 0);
      if (paths[i].empty() || start.point == goal.point) continue;
      Point from = start.point;
      for (const Corner& corner : paths[i]) {
        const Line leg{to_coordinates(std::exchange(from, corner.at)), to_coordinates(corner.at)};
        EXPECT_TRUE(std::ranges::none_of(
            border, [&](const Line& wall) { return cross_properly(leg, wall); }));
      }
      const double ratio = length_of(paths[i], start.point) / leg_at(exact, start).remaining;
      EXPECT_GT(ratio, 0.99999);
      excess += ratio - 1.0;
      worst = std::max(worst, ratio - 1.0);
      ++found;
    }
  }
  std::cout << "excess length: mean " << 100 * excess / found << "%, greatest " << 100 * worst
            << "%\n";
  EXPECT_LT(excess / found, 0.001);
  EXPECT_LT(worst, 0.05);
}

TEST(RouteMesh, KnowsTheWidthOfADoor) {
  const Scenario scenario =
      on_plan(box(0, 0, 20, 10), {box(10, 0, 10.5, 4), box(10, 5.5, 10.5, 10)});
  const RouteMesh mesh(Plan(scenario.walkable, scenario.obstacles).shape());
  int jambs = 0;
  for (uint32_t vertex = 0; vertex < mesh.vertices().size(); ++vertex) {
    if (!mesh.vertices()[vertex].juts()) continue;
    EXPECT_NEAR(mesh.passage_at(vertex), 1.5F, 1e-4F);
    ++jambs;
  }
  EXPECT_EQ(jambs, 4);
}

TEST(PathFinder, AnswersTheReferenceQueries) {
  const std::filesystem::path file = reference_cases() / "paths.tsv";
  REQUIRE_REFERENCE(file);
  std::ifstream rows(file);
  std::string row;
  std::getline(rows, row);
  int queries = 0;
  for (; std::getline(rows, row); ++queries) {
    std::istringstream cells(row);
    std::string name;
    std::string wkt;
    std::getline(std::getline(cells, name, '\t'), wkt, '\t');
    Coordinates start{};
    Coordinates goal{};
    double radius = 0.0;
    std::string length;
    cells >> start.x >> start.y >> goal.x >> goal.y >> radius >> length;
    SCOPED_TRACE(name);

    const Plan plan({wkt}, {});
    const RouteMesh mesh(plan.shape().grown(-radius));
    const auto from = mesh.locate(nearest_point(plan.frame().to_ticks(start)));
    const auto to = mesh.locate(nearest_point(plan.frame().to_ticks(goal)));
    const double found =
        from && to ? length_of(find_paths({{{&mesh, *from, *to}}}, Workers(1)).front(), from->point)
                   : Bounds::kInfinity;
    ASSERT_EQ(std::isfinite(found), length != "none");
    if (length != "none") {
      EXPECT_NEAR(found, std::stod(length), radius > 0.0 ? 0.02 : 1e-4);
    }
  }
  EXPECT_GT(queries, 0);
}

}  // namespace
}  // namespace vrimmel::test
