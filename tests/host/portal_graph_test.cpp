// Routes on the portal graph, as the kernels read them, against a visibility graph and exact maps.
#include <gtest/gtest.h>

#include "bake/bake.hpp"
#include "routing/shared_route.hpp"
#include "support/plain_geometry.hpp"
#include "support/runs.hpp"

namespace vrimmel::test {
namespace {

double metres_along(Point start, const std::vector<Point>& corners) {
  double metres = 0.0;
  for (const Point corner : corners)
    metres += distance_between(std::exchange(start, corner), corner);
  return metres;
}

std::vector<Line> walls_around(const Navmesh& mesh) {
  std::vector<Line> walls;
  for (const MeshVertex& vertex : mesh.vertices()) {
    if (vertex.on_border) walls.push_back({to_coordinates(vertex.at), to_coordinates(vertex.next)});
  }
  return walls;
}

/// Forty agents among random obstacles, all in the piece of the plan that has their goal.
std::optional<Baked> among_obstacles(uint64_t seed, const Workers& workers) {
  Dice dice(seed);
  Scenario scenario = on_plan(box(0, 0, 24, 24), random_obstacles(dice, 18, 24));
  // A timetable puts every goal on the portal graph.
  scenario.exits.push_back({"unused", {box(0, 0, 24, 0.5)}, {true, {1e5}}});
  add_crowd(scenario, 40, box(0, 0, 24, 24), Position{dice.between(2, 22), dice.between(2, 22)});
  try {
    return bake(scenario, workers);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

TEST(PortalGraph, RoutesCrossNoWallAndAreWithinTwoPercentOfTheShortest) {
  const Workers workers(1);
  int plans = 0;
  for (uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const std::optional<Baked> baked = among_obstacles(seed, workers);
    if (!baked) continue;
    ++plans;
    const World world = world_of(baked->scene);
    const Goal& goal = world.goals[0];
    ASSERT_TRUE(goal.on_graph);
    const std::vector<Line> walls = walls_around(baked->router->goals().mesh_of(0).mesh);
    VisibilityOracle oracle(walls);
    oracle.aim_at({{to_coordinates(goal.point), to_coordinates(goal.point)}});
    for (const Agent& agent : baked->scene.agents) {
      const Place start{agent.anchor, agent.nav.route_triangle};
      const std::vector<Point> corners = shared_route_from(world, goal, start);
      ASSERT_FALSE(corners.empty());
      EXPECT_EQ(corners.back(), goal.point);
      const double shortest = 1e-4 * oracle.distance_from(to_coordinates(start.point));
      EXPECT_GE(metres_along(start.point, corners), shortest - 1e-3);
      EXPECT_LE(metres_along(start.point, corners), 1.02 * shortest);
      // The estimate is by way of nodes, which lie at least 0.5 m apart.
      EXPECT_NEAR(world.distance_to(goal, start), shortest, 0.02 * shortest + 0.3);
      Point from = start.point;
      for (const Point corner : corners) {
        const Line leg{to_coordinates(std::exchange(from, corner)), to_coordinates(corner)};
        for (const Line& wall : walls) ASSERT_FALSE(cross_properly(leg, wall));
      }
    }
  }
  EXPECT_GE(plans, 10);
}

/// A town of 24 by 24 blocks, with one goal for 32 agents at each of 150 crossings.
Scenario town_of_many_goals() {
  constexpr int kBlocks = 24;
  constexpr double kPitch = 100.0;
  Dice dice(1);
  Scenario scenario = on_plan(box(0, 0, kBlocks * kPitch, kBlocks * kPitch));
  for (int row = 0; row < kBlocks; ++row) {
    for (int column = 0; column < kBlocks; ++column) {
      const auto side = [&](int line, double sign) {
        return line * kPitch + sign * dice.between(4, 20);
      };
      const double west = side(column, 1);
      const double south = side(row, 1);
      const double east = side(column + 1, -1);
      scenario.obstacles.push_back({box(west, south, east, side(row + 1, -1))});
    }
  }
  for (int i = 0; i < 150; ++i) {
    const double x = kPitch * (1 + dice.below(kBlocks - 1));
    const double y = kPitch * (1 + dice.below(kBlocks - 1));
    Group& group = scenario.groups.emplace_back();
    group.count = 32;
    scenario.exits.push_back({std::to_string(i), {box(x - 1, y - 1, x + 1, y + 1)}});
    group.goal = ToExits{{scenario.exits.back().name}};
  }
  return scenario;
}

TEST(PortalGraph, GoalsThatShareTheirFarPagesAreStillReachedByNearlyTheSameRoutes) {
  const Workers workers(2);
  const Baked baked = bake(town_of_many_goals(), workers);
  ASSERT_TRUE(baked.scene.settings.routing.uses_graphs);
  const GoalTable& goals = baked.router->goals();
  Scene shared = baked.scene;
  RouteIndex first_pages;
  for (uint32_t goal = 0; goal < goals.size(); ++goal) first_pages[goals.end_of(goal)];
  TableCache(baked.router->meshes(), workers, 1).provide(first_pages, shared);
  for (uint32_t goal = 0; goal < goals.size(); ++goal)
    shared.goals[goal].map = first_pages.at(goals.end_of(goal));
  EXPECT_LT(shared.tables.labels.size(), baked.scene.tables.labels.size() * 3 / 4);

  double whole_sum = 0.0;
  double shared_sum = 0.0;
  const World whole_world = world_of(baked.scene);
  const World shared_world = world_of(shared);
  for (const Agent& agent : shared.agents) {
    const Place start{agent.anchor, agent.nav.route_triangle};
    const auto whole = shared_route_from(whole_world, whole_world.goals[agent.params.goal], start);
    const auto partial = shared_route_from(shared_world, shared.goals[agent.params.goal], start);
    ASSERT_EQ(whole.empty(), partial.empty());
    if (whole.empty()) continue;
    ASSERT_LT(distance_between(whole.back(), partial.back()), 3.0F);
    whole_sum += metres_along(start.point, whole);
    shared_sum += metres_along(start.point, partial);
  }
  EXPECT_LT(shared_sum, 1.02 * whole_sum);
}

TEST(PortalGraph, ADoorThatClosesChangesOnlyTheTables) {
  const Workers workers(1);
  Scenario scenario = on_plan(box(0, 0, 20, 20), {box(9, 2, 11, 18)});
  scenario.doors.push_back({"low", {"LINESTRING (10 0, 10 2)"}, {true, {5.0}}});
  add_people(scenario, {{2, 1}}, Position{18, 1});
  Baked baked = bake(scenario, workers);
  Scene& scene = baked.scene;
  const Place start{scene.agents[0].anchor, scene.agents[0].nav.route_triangle};
  const auto metres = [&] { return world_of(scene).distance_to(scene.goals[0], start); };
  EXPECT_NEAR(metres(), 16.0, 0.1);
  const uint32_t version = baked.router->meshes().version();
  const void* nodes = scene.graphs.nodes.data();
  baked.router->set_closures(baked.doors->closures_at(200), scene);
  EXPECT_NEAR(metres(), 2.0 * std::hypot(7.0, 17.0) + 2.0, 0.8);
  EXPECT_EQ(baked.router->meshes().version(), version);
  EXPECT_EQ(scene.graphs.nodes.data(), nodes);
}

/// A town of 8 by 8 blocks with a door across each of 14 streets. Equal blocks make many ties.
Scenario town_with_timetables(uint64_t seed) {
  Dice dice(seed);
  const double jitter = seed % 2 == 0 ? 0.0 : 1.5;
  Scenario scenario = on_plan(box(0, 0, 240, 240));
  for (int block = 0; block < 64; ++block) {
    const double x = 30.0 * (block % 8);
    const double y = 30.0 * (block / 8);  // NOLINT(bugprone-integer-division)
    scenario.obstacles.push_back({box(x + 3 + jitter * dice.between(-1, 1), y + 3, x + 27,
                                      y + 27 + jitter * dice.between(-1, 1))});
  }
  for (int door = 0; door < 14; ++door) {
    const double x = 30.0 * (1 + door % 7);
    const double y =
        15.0 + 30.0 * (door / 7 * 4 + dice.below(4));  // NOLINT(bugprone-integer-division)
    Timetable timetable{dice.below(2) == 0, {}};
    for (double time = 0.0; timetable.switches.size() < 3 + door % 2U;)
      timetable.switches.push_back(time += 1 + dice.below(30));
    scenario.doors.push_back({std::to_string(door),
                              {"LINESTRING (" + std::to_string(x - 5) + ' ' + std::to_string(y) +
                               ", " + std::to_string(x + 5) + ' ' + std::to_string(y) + ')'},
                              timetable});
  }
  scenario.exits = {{"corner", {box(0, 0, 2, 2)}}, {"middle", {box(119, 119, 121, 121)}}};
  add_people(scenario, {{30, 210}}, ToExits{{"corner"}});
  add_people(scenario, {{60, 210}}, ToExits{{"corner", "middle"}});
  add_crowd(scenario, 40, box(0, 0, 240, 240), Position{210, 60});
  return scenario;
}

TEST(PortalGraph, RepairedTablesEqualThoseThatAreSolvedAnew) {
  const Workers workers(1);
  const auto bytes_of = [](const auto& array) { return std::as_bytes(std::span(array)); };
  for (uint64_t seed = 0; seed < 2; ++seed) {
    Baked baked = bake(town_with_timetables(seed), workers);
    Scene repaired = baked.scene;
    RouteIndex ends;
    for (uint32_t goal = 0; goal < baked.router->goals().size(); ++goal)
      ends[baked.router->goals().end_of(goal)];
    TableCache cache(baked.router->meshes(), workers);
    cache.provide(ends, repaired);
    for (uint32_t step = 0; step < 2000; step += 80) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      cache.set_closures(baked.doors->closures_at(step), repaired);
      Scene solved = baked.scene;
      TableCache fresh(baked.router->meshes(), workers);
      fresh.set_closures(baked.doors->closures_at(step), solved);
      fresh.provide(ends, solved);
      ASSERT_TRUE(
          std::ranges::equal(bytes_of(repaired.tables.labels), bytes_of(solved.tables.labels)));
      ASSERT_TRUE(
          std::ranges::equal(bytes_of(repaired.tables.details), bytes_of(solved.tables.details)));
    }
  }
}

}  // namespace
}  // namespace vrimmel::test
