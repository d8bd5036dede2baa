// Paths on plans: against published lengths, a visibility graph by brute force, and formulas.
#include "vrimmel/paths.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <numbers>
#include <set>
#include <sstream>

#include "geometry/wkt.hpp"
#include "support/paths.hpp"
#include "support/reference_data.hpp"
#include "support/runs.hpp"
#include "vrimmel/benchmark.hpp"

namespace vrimmel::test {
namespace {

using enum PlannerKind;
using testing::HasSubstr;

constexpr std::array kExactPlanners{navmesh, visibility, goal_map};

class PublishedMap : public testing::TestWithParam<const char*> {};

void expect_published_lengths(const std::string& name, size_t every) {
  const std::filesystem::path folder = reference_data() / "maps";
  REQUIRE_REFERENCE(folder);
  const CellMap map = load_cell_map(folder / (name + ".map"));
  std::ifstream table(folder / (name + ".euclid.tsv"));
  table.ignore(1000, '\n');
  std::vector<PathQuery> queries;
  std::vector<double> lengths;
  for (std::array<double, 8> row{}; table >> row[0];) {
    for (double& cell : std::span(row).subspan(1)) table >> cell;
    queries.push_back({{row[1] + 0.5, row[2] + 0.5}, {row[3] + 0.5, row[4] + 0.5}});
    lengths.push_back(row[6]);
  }
  ASSERT_GE(queries.size(), 100U);
  for (const PlannerKind kind : {navmesh, visibility}) {
    PathPlanner planner({map}, {kind});
    for (size_t i = 0; i < queries.size(); i += every) {
      if (i >= queries.size() / 2) planner.expect(1'000'000);  // The rest with landmarks.
      const PathResult result = planner.find(queries[i].start, queries[i].goal);
      ASSERT_NEAR(result.length, lengths[i], 1e-6) << name_of(kind) << ", row " << i;
      ASSERT_TRUE(result.shortest);
    }
  }
}

TEST_P(PublishedMap, LongHasItsEuclideanLengths) {
  expect_published_lengths(GetParam(), 1);
}

INSTANTIATE_TEST_SUITE_P(Paths, PublishedMap, testing::ValuesIn(kPublishedMaps));

TEST(Paths, MatchASampleOfPublishedLengths) {
  expect_published_lengths("brc202d", 5);
}

TEST(Paths, TakeLessSearchingWithLandmarks) {
  const CellMap map = maze(24);
  PathPlanner planner({map});
  const std::vector<PathResult> before = planner.find_all(random_queries(map, 50));
  planner.expect(1'000'000);
  const std::vector<PathResult> after = planner.find_all(random_queries(map, 50));
  double share = 0.0;
  for (size_t i = 0; i < before.size(); ++i) {
    EXPECT_NEAR(after[i].length, before[i].length, 1e-9);
    share += static_cast<double>(after[i].expanded + 1) /
             static_cast<double>(before[i].expanded + 1) / 50.0;
  }
  EXPECT_LT(share, 0.8);
}

TEST(Paths, AnswerTheReferenceQueries) {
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
    PathQuery query;
    double radius = 0.0;
    std::string length;
    cells >> query.start.x >> query.start.y >> query.goal.x >> query.goal.y >> radius >> length;
    for (const PlannerKind kind : kExactPlanners) {
      SCOPED_TRACE(name + ", " + std::string(name_of(kind)));
      const PathResult result =
          PathPlanner({Area{wkt}}, {kind}, {radius}).find(query.start, query.goal);
      const PathStatus failure =
          name == "goal_outside" ? PathStatus::outside : PathStatus::unreachable;
      ASSERT_EQ(result.status, length == "none" ? failure : PathStatus::found);
      if (length == "none") continue;
      EXPECT_NEAR(result.length, std::stod(length), radius > 0.0 ? 0.01 : 1e-6);
      EXPECT_TRUE(radius > 0.0 || result.points.size() == 2);
    }
  }
  EXPECT_EQ(queries, 8);
}

TEST(Paths, AreAsShortAsBruteForceFindsOnRandomPlans) {
  int compared = 0;
  for (uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    RandomPlan plan(seed);
    if (plan.has_pinch()) continue;
    VisibilityOracle oracle(plan.walls_in_ticks);
    const Position goal = plan.any_position();
    oracle.aim_at({{plan.ticks_of(goal), plan.ticks_of(goal)}});
    std::vector<PathPlanner> planners;
    planners.reserve(kExactPlanners.size() + 2);
    for (const PlannerKind kind : kExactPlanners)
      planners.emplace_back(plan.terrain, PlannerSettings{kind});
    planners.emplace_back(plan.terrain).expect(1'000'000);
    planners.emplace_back(plan.terrain, PlannerSettings{visibility, Heuristic::zero});
    for (int i = 0; i < 40; ++i, ++compared) {
      const Position start = plan.any_position();
      const double expected = 1e-4 * oracle.distance_from(plan.ticks_of(start));
      for (const PathPlanner& planner : planners) {
        const PathResult result = planner.find(start, goal);
        ASSERT_EQ(result.status,
                  std::isfinite(expected) ? PathStatus::found : PathStatus::unreachable);
        ASSERT_NEAR(result.length, std::isfinite(expected) ? expected : 0.0, 1e-6);
      }
    }
  }
  EXPECT_GE(compared, 240);
}

/// Cells put many corners in a line, and pinch the plan wherever two touch at a corner.
TEST(Paths, AgreeOnRandomCellsWithEndsOnCornersAndEdges) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const CellMap map = random_cells(dice, 20, dice.between(0.05, 0.35));
    const PathPlanner reference({map}, {visibility, Heuristic::zero});
    const PathPlanner by_map({map}, {goal_map});
    PathPlanner by_intervals({map});
    by_intervals.expect(seed % 2 * 1'000'000);
    for (int i = 0; i < 40; ++i) {
      const Position start{0.5 * dice.below(41), 0.5 * dice.below(41)};
      const Position goal{0.5 * dice.below(41), 0.5 * dice.below(41)};
      const PathResult expected = reference.find(start, goal);
      ASSERT_NE(expected.status, PathStatus::gave_up);
      for (const PathResult& result : {by_map.find(start, goal), by_intervals.find(start, goal)}) {
        ASSERT_EQ(result.status, expected.status);
        ASSERT_NEAR(result.length, expected.length, 1e-6);
      }
    }
  }
}

std::vector<PlannerSettings> every_way_to_plan() {
  std::vector<PlannerSettings> all{{navmesh},
                                   {visibility},
                                   {goal_map},
                                   {grid_astar},
                                   {jps},
                                   {grid_wave},
                                   {grid_dfs},
                                   {.kind = navmesh, .weight = 3.0},
                                   {.kind = grid_astar, .neighbours = 16},
                                   {.kind = grid_dijkstra, .coarse = 6},
                                   {.kind = jps, .smooth = true},
                                   {.kind = navmesh_astar, .smooth = true}};
  for (size_t nodes = 0; nodes < mesh_node_names().size(); ++nodes) {
    const Heuristic heuristic = nodes % 2 == 0 ? Heuristic::midpoint : Heuristic::closest_point;
    all.push_back(
        {.kind = navmesh_astar, .heuristic = heuristic, .nodes = static_cast<MeshNodes>(nodes)});
  }
  return all;
}

TEST(Paths, KeepTheirClearanceWithEveryPlanner) {
  int found = 0;
  for (uint64_t seed = 20; seed < 26; ++seed) {
    RandomPlan plan(seed);
    const double radius = 0.11 * static_cast<double>(seed % 6);
    std::vector<PathQuery> queries(12);
    for (PathQuery& query : queries)
      query = {plan.any_position(1.01 * radius), plan.any_position(1.01 * radius)};
    const std::vector<PathResult> exact = PathPlanner(plan.terrain, {}, {radius}).find_all(queries);
    for (const PlannerSettings& settings : every_way_to_plan()) {
      const std::vector<PathResult> results =
          PathPlanner(plan.terrain, settings, {radius}).find_all(queries);
      for (size_t i = 0; i < queries.size(); ++i) {
        SCOPED_TRACE(testing::Message()
                     << "seed " << seed << ", " << name_of(settings.kind) << ", query " << i);
        const PathResult& result = results[i];
        if (result.status == PathStatus::gave_up && is_on_grid(settings.kind)) continue;
        ASSERT_EQ(result.status, exact[i].status);
        if (result.status != PathStatus::found) continue;
        EXPECT_TRUE(plan.holds(result.points));
        EXPECT_GE(plan.clearance_of(result.points), radius);
        EXPECT_GE(result.length, exact[i].length - 1e-3);
        EXPECT_TRUE(!result.shortest || is_on_grid(settings.kind) ||
                    result.length < exact[i].length + 1e-6);
        EXPECT_EQ(distance(result.points.front(), queries[i].start) +
                      distance(result.points.back(), queries[i].goal),
                  0.0);
        ++found;
      }
    }
  }
  EXPECT_GT(found, 700);
}

TEST(Paths, RoundACornerOnTheArcOfTheirRadius) {
  for (const double radius : {0.01, 0.25, 1.0, 4.0}) {
    const Terrain hall{Area{box(-30, -30, 30, 30)}, {{box(-0.5, -40, 0.5, 0)}}};
    const PathResult result = PathPlanner(hall, {}, {radius}).find({-10.5, -10}, {10.5, -10});
    const double to_corner = 10.0 * std::numbers::sqrt2;
    const double arc = radius * (std::numbers::pi / 4 + std::asin(radius / to_corner));
    const double expected = 1.0 + 2.0 * (std::sqrt(to_corner * to_corner - radius * radius) + arc);
    EXPECT_GE(result.length, expected);
    EXPECT_LE(result.length, expected + 0.005 * 2.0 * arc + 0.001);
  }
}

TEST(Paths, LeadInFromNearerToAWallThanTheRadiusButNotThroughASlit) {
  const PathPlanner planner(
      {Area{box(0, 0, 10, 4)}, {{box(5, -1, 5.1, 1.9)}, {box(5, 2.1, 5.1, 5)}}}, {}, {0.3});
  const PathResult from_wall = planner.find({0, 0}, {4, 0.05});
  ASSERT_EQ(from_wall.status, PathStatus::found);
  EXPECT_EQ(from_wall.points.size(), 4U);
  EXPECT_FALSE(from_wall.shortest);
  EXPECT_TRUE(planner.find({0.3, 0.3}, {4, 0.3}).shortest);
  const Terrain mud{Area{box(0, 0, 10, 4)}, {}, {{"", {box(0, 0, 10, 4)}, 100.0}}};
  EXPECT_NEAR(PathPlanner(mud, {}, {0.5}).find({5, 0}, {5, 1}).cost, 100.0, 0.1);
  EXPECT_EQ(PathPlanner(mud, {.max_cost = 90.0}, {0.5}).find({5, 0}, {5, 1}).status,
            PathStatus::gave_up);
  EXPECT_EQ(planner.find({4.95, 2}, {8, 2}).status, PathStatus::unreachable);
  EXPECT_THAT(PathPlanner({Area{box(0, 0, 10, 4)}}, {}, {3.0}).find({5, 2}, {6, 2}).reason,
              HasSubstr("no room"));
}

TEST(Paths, BendBySnellsLawBetweenTwoCosts) {
  const Terrain shore{Area{box(0, 0, 40, 20)}, {}, {{"sand", {box(-5, 10, 45, 25)}, 3.0}}};
  for (const double goal_x : {2.0, 13.3, 37.0}) {
    double least = Bounds::kInfinity;
    for (int millimetres = 0; millimetres <= 40'000; ++millimetres) {
      const double x = 1e-3 * millimetres;
      least = std::min(least, std::hypot(x - 2.0, 9.0) + 3.0 * std::hypot(goal_x - x, 7.0));
    }
    for (const PlannerKind kind : kExactPlanners) {
      const PathResult result = PathPlanner(shore, {kind}).find({2, 1}, {goal_x, 17});
      EXPECT_NEAR(result.cost, least, 0.001);
      EXPECT_LE(result.points.size(), 3U);
      EXPECT_FALSE(result.shortest);
    }
    // With 16 ways to go a line is up to 2.8% too long, and each end is off a centre.
    EXPECT_NEAR(
        PathPlanner(shore, {.kind = grid_astar, .neighbours = 16}).find({2, 1}, {goal_x, 17}).cost,
        least, 0.028 * least + 0.75);
  }
}

TEST(Paths, CrossABorderAtTheBestPlaceAlsoFromCloseToIt) {
  Dice dice(3);
  for (const double cost : {0.2, 3.0, 50.0}) {
    const PathPlanner planner({Area{box(0, 0, 20, 20)}, {}, {{"", {box(0, 10, 20, 20)}, cost}}});
    for (int i = 0; i < 40; ++i) {
      const double reach = i % 2 == 0 ? 9.0 : 0.4;
      const Position start{10 + dice.between(-reach, reach), 10 - dice.between(0.01, reach)};
      const Position goal{10 + dice.between(-reach, reach), 10 + dice.between(0.01, 0.4)};
      double least = Bounds::kInfinity;
      for (int millimetres = 0; millimetres <= 20'000; ++millimetres) {
        const Position crossing{1e-3 * millimetres, 10};
        least = std::min(least, distance(start, crossing) + cost * distance(crossing, goal));
      }
      EXPECT_NEAR(planner.find(start, goal).cost, least, 0.001 + 0.0003 * cost)
          << "cost " << cost << ", query " << i;
    }
  }
}

TEST(Paths, CostWhatTheGroundAlongThemDoesAndNoMoreThanOnAFineGrid) {
  for (uint64_t seed = 40; seed < 43; ++seed) {
    RandomPlan plan(seed);
    plan.add_costly_regions(6);
    const PathPlanner fine(plan.terrain, {.kind = grid_astar, .cell = 0.1, .neighbours = 16});
    const std::array planners{
        PathPlanner(plan.terrain), PathPlanner(plan.terrain, {visibility}),
        PathPlanner(plan.terrain,
                    {.kind = navmesh_astar, .nodes = static_cast<MeshNodes>(seed % 5)})};
    for (int i = 0; i < 10; ++i) {
      const Position start = plan.any_position();
      const Position goal = plan.any_position();
      const PathResult on_grid = fine.find(start, goal);
      for (const PathPlanner& planner : planners) {
        const PathResult result = planner.find(start, goal);
        if (result.status != PathStatus::found) continue;
        EXPECT_TRUE(plan.holds(result.points));
        EXPECT_NEAR(result.cost, plan.sampled_cost_of(result.points), 0.01 * result.cost + 0.02);
        EXPECT_TRUE(&planner == &planners.back() || on_grid.status != PathStatus::found ||
                    result.cost < 1.01 * on_grid.cost + 0.1);
      }
    }
  }
}

TEST(Paths, KeepOutOfRegionsThatAreClosedToTheGroup) {
  Terrain hall{Area{box(0, 0, 10, 10)}};
  hall.regions.push_back(
      {.name = "stairs", .area = {box(4, -1, 6, 8)}, .closed_to = {"wheelchairs"}});
  hall.regions.push_back({.name = "office", .area = {box(8, 8, 10, 10)}, .open_to = {{"staff"}}});
  const auto find = [&](const std::string& group, Position goal) {
    return PathPlanner(hall, {}, {0.0, group}).find({1, 4}, goal);
  };
  EXPECT_NEAR(find("visitors", {9, 4}).length, 8.0, 1e-9);
  EXPECT_NEAR(find("wheelchairs", {9, 4}).length, 12.0, 1e-9);
  EXPECT_EQ(find("staff", {9, 9}).status, PathStatus::found);
  EXPECT_EQ(find("", {9, 9}).status, PathStatus::unreachable);
  EXPECT_THAT(find("visitors", {9, 9}).reason, HasSubstr("closed region"));
}

TEST(Paths, FollowAGivenGraphWithItsCostsAndOneWayLinks) {
  const Terrain yard{Area{box(0, 0, 10, 10)}, {{box(2, 2, 8, 8)}}};
  PlannerSettings settings{waypoints};
  // The link along the block's wall only touches it.
  settings.graph = {
      {{1, 1}, {9, 1}, 1.0, true}, {{1, 1}, {2, 8}}, {{2, 8}, {8, 8}, 2.0}, {{8, 8}, {9, 1}}};
  for (const Heuristic heuristic : {Heuristic::euclidean, Heuristic::zero}) {
    settings.heuristic = heuristic;
    const PathPlanner planner(yard, settings);
    EXPECT_NEAR(planner.find({0, 1}, {10, 1}).length, 10.0, 1e-9);
    const PathResult back = planner.find({10, 1}, {0, 1});
    EXPECT_NEAR(back.length, 2.0 + 6.0 + 2.0 * std::sqrt(50.0), 1e-9);
    EXPECT_NEAR(back.cost, back.length + 6.0, 1e-9);
    EXPECT_NEAR(planner.find({4, 0}, {6, 0}).length, 4.0, 1e-9);
    EXPECT_NEAR(planner.find({6, 1}, {4, 1}).length, back.length - 2.0 + 6.0, 1e-9);
  }

  const PathPlanner wide(yard, settings, {0.3});
  EXPECT_THAT(wide.warnings(), testing::ElementsAre(HasSubstr("3 of the 4 links")));
  const PathPlanner both_ways(
      yard,
      {.kind = waypoints, .graph = {{{1, 1}, {9, 1}, 1.0, true}, {{9, 1}, {1, 1}, 3.0, true}}});
  EXPECT_NEAR(both_ways.find({4, 1}, {6, 1}).cost, 2.0, 1e-9);
  EXPECT_NEAR(both_ways.find({6, 1}, {4, 1}).cost, 6.0, 1e-9);
  EXPECT_EQ(wide.find({9, 1}, {1, 1}).status, PathStatus::gave_up);
  settings.graph.push_back({{1, 1}, {9, 9}, 1.0, false, 7});
  settings.graph_file = "graph.csv";
  EXPECT_THAT(refusal([&] { PathPlanner(yard, settings); }),
              HasSubstr("graph.csv:7: the link from (1, 1) to (9, 9) crosses a wall"));
}

TEST(Paths, ReachTheNearestOfSeveralGoalsOnFoot) {
  const Terrain hall{Area{box(0, 0, 20, 10)}, {{box(5, -1, 6, 9)}}};
  const std::vector<Position> goals{{50, 50}, {6.625, 0.625}, {0.625, 8.625}, {19.125, 9.125}};
  for (const PlannerKind kind :
       {navmesh, visibility, navmesh_astar, jps, grid_dijkstra, grid_wave}) {
    const PathResult result = PathPlanner(hall, {kind}).find_nearest({4.625, 0.625}, goals);
    EXPECT_EQ(result.goal, 2U) << name_of(kind);
    EXPECT_EQ(distance(result.points.back(), goals[2]), 0.0);
  }
}

TEST(Batch, AnswersInOrderAndAlikeOnAnyNumberOfThreads) {
  RandomPlan plan(7);
  const Position shared = plan.any_position(0.3);
  std::vector<PathQuery> queries(400);
  for (size_t i = 0; i < queries.size(); ++i)
    queries[i] = {plan.any_position(), i % 2 == 0 ? shared : plan.any_position()};
  queries[10].start.x = NAN;
  queries[12].start.x = 1e300;
  for (const PlannerKind kind : {navmesh, grid_astar, navmesh_astar}) {
    PathPlanner alone(plan.terrain, {kind}, {0.1}, 1);
    const std::vector<PathResult> one = alone.find_all(queries);
    const std::vector<PathResult> many =
        PathPlanner(plan.terrain, {kind}, {0.1}, 5).find_all(queries);
    EXPECT_EQ(one[10].status, PathStatus::invalid);
    EXPECT_EQ(one[12].status, PathStatus::outside);
    for (size_t i = 0; i < queries.size(); ++i) {
      const PathResult single = alone.find(queries[i].start, queries[i].goal);
      ASSERT_EQ(one[i].status, single.status) << name_of(kind) << ", query " << i;
      ASSERT_EQ(std::tuple(many[i].status, many[i].length, many[i].expanded),
                std::tuple(one[i].status, one[i].length, one[i].expanded));
      if (single.status != PathStatus::found) continue;
      // Equal paths on a grid may differ in their first and last cell.
      EXPECT_NEAR(one[i].length, single.length, kind == grid_astar ? 0.25 : 1e-6);
      EXPECT_EQ(one[i].shared, i % 2 == 0 && kind != navmesh_astar);
    }
  }
}

TEST(PlannerSettings, ThatHaveNoEffectAreRefused) {
  const auto fault = [](const PlannerSettings& settings) {
    return refusal([&] { validate(settings); });
  };
  EXPECT_THAT(fault({.cell = 0.5}), HasSubstr(R"(navmesh has no use for "cell")"));
  EXPECT_THAT(fault({.kind = jps, .neighbours = 4}),
              HasSubstr(R"(jps has no use for "neighbours")"));
  EXPECT_THAT(fault({visibility, Heuristic::octile}), HasSubstr("no heuristic octile"));
  EXPECT_THAT(fault({.kind = grid_astar, .neighbours = 6}), HasSubstr("4, 8 or 16"));
  EXPECT_THAT(fault({.weight = NAN}), HasSubstr("weight = nan is out of range"));
  EXPECT_THAT(fault({waypoints}), HasSubstr(R"(needs a "graph")"));
}

}  // namespace
}  // namespace vrimmel::test
