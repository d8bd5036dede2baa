// Shared maps, as the kernels read them, against a visibility graph.
#include <gtest/gtest.h>

#include <set>

#include "planning/mesh_planners.hpp"
#include "site/plan.hpp"
#include "support/plain_geometry.hpp"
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
  return leg_on_map({host_view(map.regions), host_view(map.cones), host_view(map.corners), {}},
                    Goal{}, place);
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
    const GoalMaps map = map_to_point(mesh, goal).map();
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
    const GoalMaps map = map_to_exits(mesh, in_exits).map();
    for (int i = 0; i < 100; ++i) expect_exact(map, oracle, random_place(dice, mesh, border), 1e-4);
    ++plans;
  }
  EXPECT_GE(plans, 8);
}

/// The kernels read single precision, and choose among the sightlines that pruning has left.
TEST(GoalMap, WithCostsLeadsEverywhereAsTheSearchBetweenGatesDoes) {
  for (uint64_t seed = 200; seed < 208; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Plan plan = random_plan(dice);
    std::vector<CostRegion> regions;
    for (const std::string& wkt : random_obstacles(dice, 8, 24)) {
      regions.push_back(
          {plan.shape_of({wkt}, "region").grown(1.0), static_cast<float>(dice.between(0.3, 4.0))});
    }
    const RouteMesh mesh(plan.shape(), {}, regions);
    const std::vector<Line> border = lines_of(plan.shape().outlines());
    const Place goal = random_place(dice, mesh, border);
    const GoalTree tree = map_to_point(mesh, goal);
    const std::unique_ptr<Planner> planner = make_interval_planner({&mesh, {}});
    for (int i = 0; i < 40; ++i) {
      const Place start = random_place(dice, mesh, border);
      Route searched;
      Route mapped;
      planner->find(start, {&goal, 1}, searched);
      planner->find(start, goal, tree, mapped);
      ASSERT_EQ(mapped.verdict, searched.verdict);
      if (mapped.verdict != Verdict::found) continue;
      EXPECT_NEAR(mapped.cost, searched.cost, 0.002 * searched.cost);

      double metres = 0.0;
      for (size_t k = 1; k < mapped.turns.size(); ++k)
        metres += 1e-4 * norm(mapped.turns[k].at - mapped.turns[k - 1].at);
      EXPECT_NEAR(leg_at(tree.map(), start).remaining, metres, 1.0);
    }
  }
}

// Sightlines are tested 32 at a time.
TEST(GoalMap, TheCheapestLitSightlineWinsWhereverItStandsInALongList) {
  constexpr uint32_t kCount = 70;
  for (uint32_t cheapest = 0; cheapest < kCount; ++cheapest) {
    GoalMaps map{{{0, kCount, 0}}, {}, {}, {}};
    for (uint32_t i = 0; i < kCount; ++i) {
      // Every third cone misses the origin, and would be the cheapest.
      const bool misses = i % 3 == 0 && i != cheapest;
      const Point apex{-10'000, 0};
      const float beyond = misses ? 0.0F : i == cheapest ? 1.0F : 2.0F;
      map.corners.push_back({apex, {0, 0}, {1.0F, 0.0F}, static_cast<float>(i), 0.0F});
      map.cones.push_back({{0, misses ? 1 : 0}, {0, 500}, apex, i, beyond});
    }
    EXPECT_NEAR(leg_at(map, {{0, 0}, 0}).remaining, 1.0 + cheapest, 1e-4);
  }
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

}  // namespace
}  // namespace vrimmel::test
