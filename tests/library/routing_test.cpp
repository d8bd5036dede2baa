// Routes by time: crowds, queues, closed doors and slow ground count in an agent's choice.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "support/plain_geometry.hpp"
#include "support/runs.hpp"

namespace vrimmel::test {
namespace {

/// How many agents first cross the line at `x` above `y`.
size_t passing_above(const Outcome& outcome, double x, double y) {
  return std::ranges::count_if(outcome.tracks, [&](const auto& track) {
    const auto at = std::ranges::find_if(track.second, [&](Position p) { return p.x > x; });
    return at != track.second.end() && at->y > y;
  });
}

/// How often a track turns back along y, by more than `metres`.
int reversals_in(const std::vector<Position>& track, double metres) {
  int reversals = 0;
  double sign = 0.0;
  double farthest = track.front().y;
  for (const Position at : track) {
    if (sign * (at.y - farthest) > 0.0) farthest = at.y;
    if (std::abs(at.y - farthest) <= metres) continue;
    reversals += sign != 0.0 ? 1 : 0;
    sign = at.y > farthest ? 1.0 : -1.0;
    farthest = at.y;
  }
  return reversals;
}

/// A wall at x = 15 with doorways of 1 m at y = 3 and y = 9. The crowd and the exit are both low.
Scenario two_doorways(uint32_t people) {
  Scenario scenario = on_plan(
      box(0, 0, 25, 14), {box(15, -1, 15.3, 2.5), box(15, 3.5, 15.3, 8.5), box(15, 9.5, 15.3, 15)});
  add_crowd(scenario, people, box(0, 0, 14, 5), add_exit(scenario, box(24, 0, 25, 4)));
  scenario.time_limit = 400;
  return scenario;
}

TEST(RoutesByTime, ACrowdSharesTwoDoorwaysAndNobodyDithers) {
  Scenario scenario = two_doorways(200);
  const Outcome quickest = watch(scenario);
  scenario.routing = Routing::shortest;
  const Outcome shortest = watch(scenario);
  EXPECT_GT(passing_above(quickest, 15.1, 6.0), 70U);
  EXPECT_LT(passing_above(shortest, 15.1, 6.0), 10U);
  EXPECT_LT(quickest.tally.time, 0.75 * shortest.tally.time);
  const auto dithers = [](const auto& track) {
    const auto door = std::ranges::find_if(track.second, [](Position at) { return at.x > 15.0; });
    return reversals_in({track.second.begin(), door}, 1.5) > 1;
  };
  EXPECT_LE(std::ranges::count_if(quickest.tracks, dithers), 20);
}

TEST(RoutesByTime, OtherModelsDoItOnlyWhenAsked) {
  Scenario scenario = two_doorways(200);
  scenario.model = Model::orca;
  const uint64_t usual = final_hash(scenario, test_hardware());
  scenario.routing = Routing::shortest;
  EXPECT_EQ(final_hash(scenario, test_hardware()), usual);
  scenario.routing = Routing::quickest;
  EXPECT_GT(passing_above(watch(scenario), 15.1, 6.0), 60U);
}

TEST(RoutesByTime, AgentsWithGoalsOfTheirOwnShareTheDoorwaysToo) {
  Scenario scenario = two_doorways(0);
  scenario.groups.clear();
  Group& group = scenario.groups.emplace_back();
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 20; ++column) {
      group.starts.push_back({.position = {1.0 + 0.6 * column, 0.5 + 0.6 * row},
                              .goal = Position{24.5 - 0.35 * (column - column % 2),
                                               0.5 + 0.4 * (2 * row + column % 2)}});
    }
  }
  const Outcome outcome = watch(scenario);
  EXPECT_TRUE(outcome.tally.finished);
  EXPECT_GT(passing_above(outcome, 15.1, 6.0), 40U);
}

TEST(RoutesByTime, AGroupWithAPlannerKeepsItsPaths) {
  for (const PlannerKind kind : {PlannerKind::navmesh, PlannerKind::visibility}) {
    Scenario scenario = two_doorways(120);
    scenario.groups[0].planner.emplace().kind = kind;
    EXPECT_LT(passing_above(watch(scenario), 15.1, 6.0), 5U);
  }
}

TEST(RoutesByTime, ACrowdChangesNobodysExit) {
  for (const double informed : {0.0, 1.0}) {
    Scenario scenario =
        on_plan(box(0, 0, 16, 30), {box(15, -1, 15.3, 2.5), box(15, 3.5, 15.3, 18.5),
                                    box(15, 19.5, 15.3, 31), box(15, 10, 17, 11)});
    scenario.exits = {{"low", {box(15.6, 2, 16, 4)}}, {"high", {box(15.6, 18, 16, 20)}}};
    add_crowd(scenario, 150, box(0, 0, 14, 6), ToExits{{"low", "high"}}).informed = informed;
    EXPECT_EQ(passing_above(watch(scenario), 15.1, 10.0), 0U) << informed;
  }
}

TEST(RoutesByTime, DoorsAreSharedInProportionToTheirFlowLimits) {
  Scenario scenario = two_doorways(60);
  scenario.doors = {{"low", {"LINESTRING (15.15 2.5, 15.15 3.5)"}, {}, 0.15},
                    {"high", {"LINESTRING (15.15 8.5, 15.15 9.5)"}, {}, 0.6}};
  const Outcome outcome = watch(scenario);
  EXPECT_NEAR(static_cast<double>(passing_above(outcome, 15.2, 6.0)), 48.0, 4.0);
  // Both doors together need 80 s, and the walks before and after them about 20 s.
  EXPECT_LT(outcome.tally.time, 110.0);
}

TEST(RoutesByTime, ASpeedZoneCountsAsTheTimeItTakes) {
  const auto seconds = [](double factor, Routing routing) {
    Scenario scenario = on_plan(box(0, 0, 30, 20));
    scenario.routing = routing;
    scenario.regions.push_back(
        {.name = "mud", .area = {box(10, 0, 20, 8)}, .speed_factor = factor});
    add_people(scenario, {{1, 2}}, Position{29, 2});
    return watch(scenario).tally.time;
  };
  const double round = (2.0 * std::hypot(9.0, 6.0) + 10.0) / 1.34;
  EXPECT_NEAR(seconds(0.3, Routing::quickest), round, 1.0);
  EXPECT_NEAR(seconds(0.3, Routing::shortest), (18.0 + 10.0 / 0.3) / 1.34, 1.0);
  EXPECT_NEAR(seconds(0.9, Routing::quickest), (18.0 + 10.0 / 0.9) / 1.34, 1.0);
}

TEST(RoutesByTime, ANarrowSideDoorDoesNotSlowACrowd) {
  const auto seconds = [](Routing routing) {
    Scenario scenario =
        on_plan(box(0, 0, 30, 20),
                {box(20, -1, 20.3, 8.5), box(20, 11.5, 20.3, 14.5), box(20, 15.2, 20.3, 21)});
    scenario.routing = routing;
    add_crowd(scenario, 300, box(1, 1, 18, 19), add_exit(scenario, box(29, 8, 30, 12))).speed = 1.3;
    return watch(scenario).tally.time;
  };
  EXPECT_LT(seconds(Routing::quickest), 1.05 * seconds(Routing::shortest));
}

TEST(RoutesByTime, AFastStripIsSoughtOutOnlyIfItIsWideOrHasWalls) {
  const auto seconds = [](uint32_t people, double width, bool has_walls, Routing routing) {
    Scenario scenario = on_plan(box(0, 0, 70, 10));
    if (has_walls)
      scenario.obstacles = {{box(12, 3.9, 60, 4)}, {box(12, 4 + width, 60, 4.1 + width)}};
    scenario.routing = routing;
    scenario.regions.push_back(
        {.name = "belt", .area = {box(12, 4, 60, 4 + width)}, .speed_factor = 1.5});
    add_crowd(scenario, people, people > 1 ? box(1, 0, 10, 10) : box(1, 1, 2, 2),
              add_exit(scenario, box(69, 0, 70, 10)))
        .speed = 1.3;
    return watch(scenario).tally.time;
  };
  EXPECT_LT(seconds(1, 4, false, Routing::quickest), seconds(1, 4, false, Routing::shortest) - 10);
  EXPECT_LT(seconds(1, 1, true, Routing::quickest), seconds(1, 1, true, Routing::shortest) - 10);
  EXPECT_LT(seconds(200, 1, false, Routing::quickest),
            1.05 * seconds(200, 1, false, Routing::shortest));
}

TEST(RoutesByTime, AnAgentKeepsClearOfTheEdgeOfASlowZone) {
  Scenario scenario = on_plan(box(0, 0, 40, 20));
  scenario.regions.push_back({.name = "mud", .area = {box(8, 0, 14, 9)}, .speed_factor = 0.1});
  add_people(scenario, {{5, 5}}, Position{39, 5});
  EXPECT_LT(watch(scenario).tally.time, (5.0 + 6.0 + std::hypot(25.0, 4.0)) / 1.34 + 1.5);
}

TEST(RoutesByTime, AnAgentAloneWalksTheShortestPath) {
  int walks = 0;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    Scenario scenario = on_plan(box(0, 0, 40, 40), random_obstacles(dice, 40, 40));
    scenario.model = Model::none;
    scenario.routing = Routing::quickest;
    add_people(scenario, {{1, dice.between(1, 39)}}, Position{39, dice.between(1, 39)});
    if (refusal([&] { Simulation{scenario}; }).starts_with("group")) continue;
    const double on_path = length_of(watch(scenario).tracks.at(1));
    // A timetable moves the route to the portal graph.
    scenario.exits.push_back({"unused", {box(0, 0, 40, 0.5)}, {true, {1e5}}});
    EXPECT_LE(length_of(watch(scenario).tracks.at(1)), 1.02 * on_path) << seed;
    ++walks;
  }
  EXPECT_GE(walks, 10);
}

/// A door at the bottom of a wall at x = 60, and a gap in it at `gap`.
Scenario door_or_gap(const Timetable& timetable, double gap, Position start) {
  Scenario scenario =
      on_plan(box(0, 0, 70, gap + 3), {box(60, -1, 60.2, 2), box(60, 3, 60.2, gap)});
  scenario.doors = {{"gate", {"LINESTRING (60.1 2, 60.1 3)"}, timetable}};
  add_people(scenario, {start}, add_exit(scenario, box(69, 0, 70, 5)));
  return scenario;
}

TEST(ClosedDoors, CostTheWaitUntilTheyOpen) {
  const auto seconds = [](double opens, Position start) {
    return watch(door_or_gap({false, {opens}}, 30, start)).tally.time;
  };
  const double through_door = 9.0 / 1.34;
  const double round = (std::hypot(1.0, 27.5) + std::hypot(9.0, 25.0)) / 1.34;
  EXPECT_NEAR(seconds(20, {59, 2.5}), 20 + through_door, 1.5);
  EXPECT_NEAR(seconds(60, {59, 2.5}), round, 1.5);
  // From far away the wait passes on the way to the door, so the agent does not turn off.
  EXPECT_NEAR(seconds(40, {1, 2.5}), 68 / 1.34, 1.0);
  EXPECT_NEAR(seconds(50, {1, 2.5}), 50 + through_door, 1.5);
}

TEST(ClosedDoors, NobodyPacesBeforeOneThatOpensAndShuts) {
  for (const Model model : {Model::pedestrian, Model::orca}) {
    for (const auto& [closed, open] :
         {std::pair(3.0, 3.0), {10.0, 10.0}, {25.0, 5.0}, {45.0, 4.0}, {7.0, 30.0}}) {
      for (const double x : {59.0, 45.0, 20.0}) {
        Timetable timetable{false};
        for (int cycle = 0; cycle * (closed + open) < 300.0; ++cycle) {
          const double time = closed + cycle * (closed + open);
          timetable.switches.insert(timetable.switches.end(), {time, time + open});
        }
        Scenario scenario = door_or_gap(timetable, 30, {x, 10});
        scenario.model = model;
        const Outcome outcome = watch(scenario);
        SCOPED_TRACE(fmt::format("{} {} {} {}", name_of(model), closed, open, x));
        EXPECT_LE(outcome.tally.time, (std::hypot(60 - x, 7.5) + 9.5) / 1.34 + closed + 2.0);
        // The way round the gap has one reversal, and a change of mind adds one more.
        EXPECT_LE(reversals_in(outcome.tracks.at(1), 1.0), 2);
      }
    }
  }
}

TEST(ClosedDoors, NobodyGoesToAndFroBetweenTwoThatOpenInTurn) {
  for (const double speed : {0.6, 0.8, 0.9, 1.0, 1.1, 1.3}) {
    Scenario scenario = two_doorways(0);
    scenario.doors = {{"low", {"LINESTRING (15.15 2.5, 15.15 3.5)"}, {false}},
                      {"high", {"LINESTRING (15.15 8.5, 15.15 9.5)"}, {false}}};
    for (int turn = 0; turn < 40; ++turn) {
      std::vector<double>& switches = scenario.doors[turn % 2].timetable.switches;
      switches.insert(switches.end(), {10.0 * (turn + 1), 10.0 * (turn + 1) + 4.0});
    }
    add_people(scenario, {{2, 6}}, scenario.groups[0].goal).speed = speed;
    EXPECT_LT(length_of(watch(scenario).tracks.at(1)), 32.0) << speed;
  }
}

TEST(ClosedDoors, AnAgentGetsRoundTheFreeEndOfOne) {
  Scenario scenario = two_doorways(0);
  scenario.doors = {{"rope", {"LINESTRING (8 0, 8 7)"}, {false}}};
  add_people(scenario, {{5, 3}}, scenario.groups[0].goal);
  EXPECT_LT(watch(scenario).tally.time, 25.0);
}

TEST(ClosedDoors, AreAlsoAvoidedByAgentsWhoseOwnGoalsAreTooManyForTables) {
  Scenario scenario = two_doorways(0);
  scenario.walkable = {box(-200, 0, 25, 14)};
  for (int i = 0; i < 1200; ++i) {
    const double x = -199.0 + 0.9 * (i % 200);
    const double y = 1.0 + 2.0 * std::floor(i / 200.0);
    scenario.obstacles.push_back({box(x, y, x + 0.2, y + 0.2)});
  }
  scenario.doors = {{"low", {"LINESTRING (15.15 2.5, 15.15 3.5)"}, {true, {1.0}}},
                    {"high", {"LINESTRING (15.15 8.5, 15.15 9.5)"}, {true, {2.0, 20.0}}}};
  add_people(scenario, {{10, 3}}, Position{20, 3});
  Group& others = scenario.groups.emplace_back();
  for (int i = 0; i < 1200; ++i) {
    const Position at{-199.0 + 0.9 * (i % 200), 2.0 + 2.0 * std::floor(i / 200.0)};
    others.starts.push_back({.position = at, .goal = at});
  }
  Simulation simulation(scenario, test_hardware());
  simulation.step(390);
  EXPECT_LT(simulation.snapshot().positions.front().x, 15.15);
  simulation.step(400);
  EXPECT_LT(distance(simulation.snapshot().positions.front(), {20, 3}), 0.3);
}

/// The short street has a neck of 1 m, 50 m beyond the fork.
Scenario forked_street(double informed) {
  Scenario scenario = on_plan(box(-40, 0, 70, 20), {box(-41, 5, 0, 21), box(5, 5, 55, 15),
                                                    box(50, -1, 51, 2), box(50, 3, 51, 6)});
  add_crowd(scenario, 300, box(-40, 0, -5, 5), add_exit(scenario, box(69, 0, 70, 5))).informed =
      informed;
  scenario.groups[0].speed = Uniform{1.1, 1.6};
  scenario.time_limit = 400;
  return scenario;
}

TEST(InformedAgents, TakeAnotherStreetBeforeTheyCanSeeTheJam) {
  const Outcome uninformed = watch(forked_street(0.0));
  const Outcome half = watch(forked_street(0.5));
  const Outcome all = watch(forked_street(1.0));
  // The stream itself is slow, so one in a hundred may turn off for what they can see.
  EXPECT_LE(passing_above(uninformed, 30, 10), 3U);
  EXPECT_THAT(passing_above(half, 30, 10), testing::AllOf(testing::Gt(60U), testing::Lt(170U)));
  EXPECT_LT(all.tally.time, 0.8 * uninformed.tally.time);
}

TEST(InformedAgents, CountAgentsOfEverySizeInAQueue) {
  Scenario scenario = forked_street(1.0);
  const size_t alike = passing_above(watch(scenario), 30, 10);
  scenario.groups[0].radius = Uniform{0.11, 0.19};
  EXPECT_GT(passing_above(watch(scenario), 30, 10), alike * 3 / 4);
}

TEST(InformedAgents, AreWarnedOfOnShortestRoutes) {
  Scenario scenario = forked_street(0.5);
  scenario.routing = Routing::shortest;
  EXPECT_THAT(Simulation(scenario).warnings(),
              testing::Contains(testing::HasSubstr("\"informed\" has no effect")));
}

TEST(RoutesByTime, ARunResumesWithTheSameBitsAtAnyStep) {
  Scenario scenario = forked_street(0.7);
  scenario.doors = {{"neck", {"LINESTRING (50.5 2, 50.5 3)"}, {true, {21.0, 47.0}}, 1.5}};
  const TemporaryFolder folder;
  Simulation whole(scenario, test_hardware());
  for (const uint32_t steps : {401U, 38U, 81U, 433U}) {
    whole.step(steps);
    whole.add_agents({{{-30, 2}}, {Position{60, 18}}});
    whole.save(folder / "run.ckpt");
    Simulation resumed(scenario, test_hardware());
    resumed.resume(folder / "run.ckpt");
    resumed.inspect(1);
    whole.step(130);
    resumed.step(130);
    EXPECT_EQ(resumed.state_hash(), whole.state_hash()) << steps;
  }
}

TEST(RoutesByTime, AgentsKeepTheirAimsThroughAnEditInEveryStep) {
  Simulation simulation(two_doorways(200), test_hardware());
  simulation.add_agents({{{24, 13}}});
  for (uint32_t step = 0; step < 400; ++step) {
    simulation.set_goals(std::array{201U},
                         std::array<Destination, 1>{Position{23, 12.0 + step % 2}});
    simulation.step();
  }
  const Snapshot crowd = simulation.snapshot();
  EXPECT_GT(std::ranges::count_if(crowd.positions, [](Position at) { return at.y > 7.0; }), 40);
}

TEST(RoutesByTime, InspectionShowsTheAimOnTheRoute) {
  Simulation simulation(two_doorways(200), test_hardware());
  simulation.step(103);
  int aims = 0;
  for (uint32_t id = 1; id <= 200; ++id) {
    const std::optional<AgentReport> report = simulation.inspect(id);
    if (!report || !report->aim) continue;
    ++aims;
    EXPECT_EQ(distance(report->route.at(1), *report->aim), 0.0);
    EXPECT_NEAR(report->route.back().x, 24.0, 0.01);
  }
  EXPECT_GT(aims, 20);
}

}  // namespace
}  // namespace vrimmel::test
