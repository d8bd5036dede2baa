// What people do in small scenes: walls, routes, goals, exits and entries.
#include <gtest/gtest.h>

#include <numbers>

#include "support/plain_geometry.hpp"
#include "support/runs.hpp"
#include "vrimmel/check.hpp"

namespace vrimmel::test {
namespace {

class Walking : public testing::TestWithParam<Model> {
 protected:
  static Outcome finish(Scenario scenario) {
    scenario.model = GetParam();
    Outcome outcome = watch(scenario);
    EXPECT_TRUE(outcome.tally.finished) << outcome.tally.remaining << " never arrived";
    EXPECT_EQ(outcome.wall_crossings, 0U);
    return outcome;
  }
};

INSTANTIATE_TEST_SUITE_P(Models, Walking, testing::Values(Model::pedestrian, Model::orca),
                         [](const auto& model) { return std::string(name_of(model.param)); });

TEST_P(Walking, TakesDistanceOverSpeedAtAnyCoordinates) {
  for (const Position origin : {Position{0, 0}, Position{395000, 5268000}}) {
    Scenario scenario = on_plan(box(origin.x, origin.y, origin.x + 6, origin.y + 42));
    add_people(scenario, {{origin.x + 3, origin.y + 1}},
               add_exit(scenario, box(origin.x, origin.y + 41, origin.x + 6, origin.y + 42)))
        .speed = 0.8;
    EXPECT_NEAR(finish(scenario).tally.time, 40 / 0.8, 0.6);
  }
}

TEST_P(Walking, EachBodyTakesAWayThatItFitsThrough) {
  for (const bool to_exit : {true, false}) {
    // A gap of 0.5 m at the bottom, and a long way round at the top.
    Scenario scenario = on_plan(box(0, 0, 10, 10), {box(4, 0.5, 6, 7)});
    const Destination goal =
        to_exit ? Destination(add_exit(scenario, box(9, 0, 10, 1))) : Position{9, 1};
    add_people(scenario, {{1, 1}}, goal).radius = 0.2;
    add_people(scenario, {{1, 2}}, goal).radius = 0.3;
    const Outcome outcome = finish(scenario);
    const auto northmost = [&](uint32_t id) {
      return std::ranges::max(outcome.tracks.at(id), {}, &Position::y).y;
    };
    EXPECT_LT(northmost(1), 2.0);
    EXPECT_GT(northmost(2), 7.29);
  }
}

TEST_P(Walking, TakesTheExitThatIsNearestOnFoot) {
  Scenario scenario = on_plan(box(0, 0, 20, 20), {box(3, 0, 3.1, 18)});
  const ToExits behind_wall = add_exit(scenario, box(0, 0, 1, 1));
  const ToExits in_the_open = add_exit(scenario, box(19, 0, 20, 1));
  add_people(scenario, {{4, 1}}, ToExits{{behind_wall.names[0], in_the_open.names[0]}});
  EXPECT_GT(finish(scenario).tracks.at(1).back().x, 18.5);
}

TEST_P(Walking, PassesThroughAnExitThatIsNotTheirs) {
  Scenario scenario = on_plan(box(0, 0, 20, 2));
  add_exit(scenario, box(5, 0, 6, 2));
  add_people(scenario, {{1, 1}}, add_exit(scenario, box(19, 0, 20, 2)));
  EXPECT_GT(finish(scenario).tracks.at(1).back().x, 18.8);
}

TEST_P(Walking, LeavesByExitsThatAreThinTinyOrAgainstAWall) {
  for (const std::string& exit :
       {box(8, 0, 8.002, 6), box(8, 4, 8.01, 4.01), box(9.98, 2, 11, 3), box(9.9, 5.9, 10, 6)}) {
    SCOPED_TRACE(exit);
    Scenario scenario = on_plan(box(0, 0, 10, 6));
    add_people(scenario, {{1, 1}, {1, 5}}, add_exit(scenario, exit));
    // Plain ORCA creeps up to a wall, so that it takes a whole horizon to cover the rest.
    EXPECT_LT(finish(scenario).tally.time, GetParam() == Model::orca ? 25.0 : 12.0);
  }
}

TEST_P(Walking, GetsAwayFromAStartOnAWallInACornerOrInASlit) {
  Scenario scenario = on_plan("POLYGON ((0 0, 10 0, 10 7, 3.1 4.93, 3.1 7, 3 7, 3 4.9, 0 4, 0 0))");
  add_people(scenario, {{0, 0}, {5, 0}, {0, 2}, {6, 5.8}, {3.05, 6.5}},
             add_exit(scenario, box(9, 0, 10, 3)));
  EXPECT_LT(finish(scenario).tally.time, 30.0);
}

TEST_P(Walking, CrossesTheLineOfAWallThatEndsInAHook) {
  Scenario scenario = on_plan(box(0, 0, 12, 12), {box(5, 0, 5.1, 4), box(5, 3.9, 5.5, 4)});
  add_people(scenario, {{5.6, 5}}, Position{1, 6});
  EXPECT_LT(finish(scenario).tally.time, 8.0);
}

TEST_P(Walking, ArrivesAtAGoalOnAWallOrInACorner) {
  Scenario scenario = on_plan(box(0, 0, 10, 6));
  add_people(scenario, {{1, 1}}, Position{10, 0});
  add_people(scenario, {{1, 5}}, Position{6, 6});
  const Outcome outcome = finish(scenario);
  EXPECT_LT(distance(outcome.tracks.at(1).back(), {10, 0}), 0.55);
  EXPECT_LT(distance(outcome.tracks.at(2).back(), {6, 6}), 0.45);
}

TEST_P(Walking, ACrowdGathersRoundOneGoal) {
  // Few enough for paths of their own, and enough for a shared map.
  for (const uint32_t count : {12U, 120U}) {
    Scenario scenario = on_plan(box(0, 0, 30, 20), {box(12, 4, 13, 16)});
    add_crowd(scenario, count, box(0, 0, 10, 20), Position{22, 10});
    const double packed_radius = 0.2 * std::sqrt(count / 0.9);
    uint32_t far_off = 0;
    for (scenario.seed = 1; scenario.seed <= 10; ++scenario.seed) {
      for (const auto& [id, track] : finish(scenario).tracks) {
        const double reach = distance(track.back(), {22, 10}) / packed_radius;
        far_off += reach < 2.0 ? 0 : 1;
        EXPECT_LT(reach, 3.0) << id;
      }
    }
    // With plain ORCA, the last to come can fling somebody aside just as the run ends.
    EXPECT_LE(far_off, GetParam() == Model::orca ? 2 : 0) << count;
  }
}

TEST_P(Walking, NoStepCrossesAWallEvenAtARunInHugeSteps) {
  Dice dice(3);
  Scenario scenario = on_plan(box(0, 0, 15, 15), random_obstacles(dice, 14, 15));
  scenario.model = GetParam();
  scenario.time_step = 0.4;
  scenario.time_limit = 30;
  add_crowd(scenario, 150, box(0, 0, 15, 15), Direction{1, 0.3}).speed = 7.0;
  add_crowd(scenario, 100, box(0, 0, 15, 15), Direction{-1, -1}).speed = 7.0;
  const Outcome outcome = watch(scenario);
  EXPECT_EQ(outcome.wall_crossings, 0U);
  EXPECT_EQ(outcome.tally.remaining, 0U);
  EXPECT_DOUBLE_EQ(outcome.tally.time, 30.0);
}

TEST_P(Walking, LateEntrantsWaitTheirTurnAndEnterAtSpeed) {
  Scenario scenario = on_plan(box(0, 0, 30, 4));
  Group& group =
      add_people(scenario, std::vector<Position>(6, {1, 2}), add_exit(scenario, box(29, 0, 30, 4)));
  for (Start& start : group.starts) start.time = 2.0;
  group.starts.push_back({{1, 0.5}, 2.01});
  const Outcome outcome = finish(scenario);

  EXPECT_EQ(outcome.first_steps.at(1), 40U);
  EXPECT_EQ(outcome.first_steps.at(7), 41U);
  EXPECT_NEAR(outcome.tracks.at(1)[1].x - 1.0, 1.34 * 0.05, 0.005);
  for (uint32_t id = 2; id <= 6; ++id) {
    const size_t behind = outcome.first_steps.at(id) - outcome.first_steps.at(id - 1);
    EXPECT_GE(distance(outcome.tracks.at(id - 1).at(behind), {1, 2}), 0.2999);
    EXPECT_LT(distance(outcome.tracks.at(id - 1).at(behind - 1), {1, 2}), 0.4);
  }
}

TEST(Arrival, WhoeverCouldNotEnterIsListedAsRemaining) {
  Scenario scenario = on_plan(box(0, 0, 10, 4));
  add_people(scenario, {{1, 2}}, {});
  add_people(scenario, {{1, 2}}, Position{9, 2}).starts[0].time = 1.0;
  Simulation simulation(scenario, test_hardware());
  simulation.step(100);
  EXPECT_EQ(simulation.tally().remaining, 1U);
  ASSERT_EQ(simulation.stragglers(10).size(), 1U);
  EXPECT_EQ(simulation.stragglers(10)[0].id, 2U);
}

TEST(Arrival, SomebodyPushedOffTheirGoalReturnsToIt) {
  Scenario scenario = on_plan(box(0, 0, 30, 3));
  add_people(scenario, {{10, 1.5}}, Position{10, 1.5});
  add_crowd(scenario, 80, box(0, 0, 8, 3), add_exit(scenario, box(29, 0, 30, 3)));
  const std::vector<Position> track = watch(scenario).tracks.at(1);
  const auto from_goal = [](Position position) { return distance(position, {10, 1.5}); };
  EXPECT_GT(from_goal(std::ranges::max(track, {}, from_goal)), 0.2);
  EXPECT_LT(from_goal(track.back()), 0.16);
}

TEST(Replanning, SomebodySweptBehindAWallFindsANewWay) {
  // A crowd carries one slow person past the fork, and along the wrong side of a long wall.
  Scenario scenario = on_plan(box(0, 0, 40, 8), {box(6, 1.2, 30, 1.3), box(0, 1.2, 5, 8)});
  add_people(scenario, {{4, 0.6}}, Position{20, 5}).speed = 0.3;
  add_crowd(scenario, 1, box(0, 0, 3, 1.2), Direction{1, -0.02}).radius = 0.55;
  scenario.model = Model::orca;
  scenario.orca.time_horizon = 0.1;
  scenario.groups[1].speed = 2.0;
  scenario.time_limit = 200;
  const Outcome outcome = watch(scenario);
  const auto is_behind_wall = [](Position at) { return at.x > 8.0 && at.x < 30.0 && at.y < 1.2; };
  ASSERT_TRUE(std::ranges::any_of(outcome.tracks.at(1), is_behind_wall));
  EXPECT_EQ(outcome.tally.arrived, 1U);
  EXPECT_EQ(outcome.wall_crossings, 0U);
}

TEST(Symmetry, CirclesOfAnySizeSwapPlaces) {
  for (const int count : {2, 3, 4, 6, 16, 64}) {
    Scenario scenario = on_plan(box(-12, -12, 12, 12));
    for (int i = 0; i < count; ++i) {
      const double angle = 2 * std::numbers::pi * i / count;
      const Position start{8 * std::cos(angle), 8 * std::sin(angle)};
      add_people(scenario, {start}, Position{-start.x, -start.y});
    }
    EXPECT_TRUE(watch(scenario).tally.finished) << count;
  }
}

/// People with every kind of goal, at points of the plan from which those can be reached.
Scenario random_scene(uint64_t seed) {
  Dice dice(seed);
  Scenario scenario = on_plan(box(0, 0, 20, 20), random_obstacles(dice, 22, 20));
  scenario.time_limit = 400;
  scenario.time_step = seed % 2 == 0 ? 0.05 : 0.1;
  const ToExits exit = add_exit(scenario, box(8, 8, 12, 12));
  const auto anywhere = [&] { return Position{dice.between(0, 20), dice.between(0, 20)}; };
  for (int i = 0; i < 40; ++i) {
    Scenario alone = scenario;
    alone.groups.clear();
    add_people(alone, {anywhere()}, i % 2 == 0 ? Destination(exit) : anywhere()).radius =
        0.15 + 0.05 * (i % 3);
    if (refusal([&] { check(alone); }).starts_with('(')) scenario.groups.push_back(alone.groups[0]);
  }
  return scenario;
}

class RandomPlans : public testing::TestWithParam<uint64_t> {};
INSTANTIATE_TEST_SUITE_P(Seeds, RandomPlans, testing::Range<uint64_t>(0, 10));

TEST_P(RandomPlans, EverybodyWhoCanArriveDoes) {
  const Outcome outcome = watch(random_scene(GetParam()));
  EXPECT_GT(outcome.tally.agents, 10U);
  EXPECT_EQ(outcome.tally.remaining, 0U);
  EXPECT_EQ(outcome.wall_crossings, 0U);
}

TEST_P(RandomPlans, NoWallHoldsUpSomebodyAloneInAnyModel) {
  const Scenario everybody = random_scene(GetParam());
  for (const Model model : {Model::pedestrian, Model::orca, Model::hrvo, Model::none}) {
    for (const Group& group : everybody.groups) {
      Scenario alone = everybody;
      alone.model = model;
      alone.groups = {group};
      const Outcome outcome = watch(alone);
      const Position end = outcome.tracks.at(1).back();
      EXPECT_TRUE(outcome.tally.finished) << name_of(model) << " at " << end.x << ", " << end.y;
      EXPECT_EQ(outcome.wall_crossings, 0U);
    }
  }
}

TEST(Entering, BesideSomebodyWhoStaysOnTheSpot) {
  Scenario scenario = on_plan(box(0, 0, 10, 10));
  scenario.time_limit = 30;
  add_people(scenario, {{5, 5}}, {});
  Group& late =
      add_people(scenario, {{5, 5}, {5, 5}, {5, 5}}, add_exit(scenario, box(9, 0, 10, 10)));
  for (Start& start : late.starts) start.time = 2;
  const Outcome outcome = watch(scenario);
  EXPECT_EQ(outcome.tally.remaining, 0U);
  EXPECT_LT(outcome.tally.max_overlap, 0.01);
}

}  // namespace
}  // namespace vrimmel::test
