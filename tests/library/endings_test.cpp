// When somebody has arrived, and when a run without a time limit ends.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "support/plain_geometry.hpp"
#include "support/runs.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

Tally end_of(const Scenario& scenario) {
  Simulation simulation(scenario, test_hardware());
  return run(simulation);
}

Scenario lone_leaver() {
  Scenario scenario = on_plan(box(0, 0, 12, 4));
  scenario.time_limit = kNoTimeLimit;
  scenario.time_step = 0.25;
  add_people(scenario, {{1, 2}}, add_exit(scenario, box(11, 0, 12, 4)));
  return scenario;
}

TEST(Endings, NobodyArrivesOnTheWrongSideOfADoorLong) {
  for (const Model model : {Model::pedestrian, Model::orca}) {
    for (const Position goal : {Position{12, 4}, Position{9.3, 4.6}, Position{15.5, 0.3}}) {
      Scenario scenario =
          on_plan(box(0, 0, 16, 9), {box(8, 0, 8.3, 4), box(8, 5.2, 8.3, 9), box(11, 2, 11.5, 2.5),
                                     box(11, 4.5, 11.5, 5), box(13, 3, 13.5, 3.5)});
      scenario.model = model;
      scenario.time_limit = kNoTimeLimit;
      add_crowd(scenario, 90, box(0, 0, 7.5, 9), goal);
      Simulation simulation(scenario, test_hardware());
      EXPECT_TRUE(run(simulation).finished);
      for (const Walk& walk : simulation.walks())
        EXPECT_GT(walk.position.x, 8.0) << name_of(model) << goal.x;
      for (const Position at : simulation.snapshot().positions) EXPECT_LT(distance(at, goal), 8.0);
    }
  }
}

TEST(Endings, AGatheringAtItsDoorLetsTheDoorFlowLong) {
  const auto hall = [](double width) {
    Scenario scenario =
        on_plan(box(0, 0, 24, 13), {box(10, 0, 10.3, 5), box(10, 5 + width, 10.3, 13)});
    scenario.time_limit = kNoTimeLimit;
    return scenario;
  };
  for (const auto& [width, people] : {std::pair(0.9, 120U), std::pair(1.5, 240U)}) {
    Scenario leaving = hall(width);
    add_crowd(leaving, people, box(0, 0, 9.5, 13), add_exit(leaving, box(13, 1, 15, 12)));
    const double door = end_of(leaving).time;
    for (const Position goal : {Position{11, 5.5}, Position{12.5, 4}, Position{14, 7}}) {
      Scenario scenario = hall(width);
      add_crowd(scenario, people, box(0, 0, 9.5, 13), goal);
      const Tally tally = end_of(scenario);
      EXPECT_TRUE(tally.finished);
      EXPECT_LT(tally.time, 1.2 * door) << width << " m, goal at " << goal.x;
    }
  }
}

TEST(Endings, ARoomIsBoundedByItsDoorsAndNotByItsFurnitureLong) {
  const std::vector two_doors{box(12, 0, 12.2, 2), box(12, 3.1, 12.2, 8), box(12, 9, 12.2, 11)};
  // The pier between these doors is as small as the two tables are.
  const std::vector furnished{box(12, 0, 12.4, 3), box(12, 4, 12.4, 5.5), box(12, 7.3, 12.4, 11),
                              box(15.5, 1, 16.3, 3), box(14, 4, 16, 4.8)};
  const std::vector one_door{box(12, 0, 12.2, 5), box(12, 6, 12.2, 11)};
  const std::vector corridor{box(12, -6, 12.2, 5), box(12, 6, 12.2, 16)};
  for (const auto& [plan, goal] :
       {std::pair(on_plan(box(0, 0, 21, 11), two_doors), Position{13.1, 2.6}),
        std::pair(on_plan(box(0, 0, 21, 11), furnished), Position{13.6, 2}),
        std::pair(on_plan(box(0, 0, 21, 11), one_door), Position{12.5, 0.4}),
        std::pair(on_plan(box(0, -6, 14.6, 16), corridor), Position{13.4, 5.5})}) {
    Scenario scenario = plan;
    scenario.time_limit = kNoTimeLimit;
    add_crowd(scenario, 110, box(0, 0, 11, 11), goal);
    Simulation simulation(scenario, test_hardware());
    EXPECT_TRUE(run(simulation).finished) << goal.x;
    for (const Walk& walk : simulation.walks()) EXPECT_GT(walk.position.x, 12.0) << goal.x;
  }
}

TEST(Endings, AStuckAgentDoesNotDiluteADensity) {
  Scenario scenario = on_plan(box(0, 0, 20, 10));
  scenario.time_limit = kNoTimeLimit;
  const ToExits exit = add_exit(scenario, box(19.5, 4, 20, 5));
  add_crowd(scenario, 100, box(8, 0, 18, 10), exit);
  scenario.measuring.emplace().areas = {{"front", {box(17, 3, 19.5, 6)}}};
  const double alone = figure_in(surveyed(scenario), "area", "front", "density_per_m2").value_or(0);
  add_people(scenario, {{1, 1}}, exit).speed = 0.0;
  const Survey survey = surveyed(scenario);
  EXPECT_EQ(survey.remaining, 1U);
  EXPECT_GT(alone, 2.0);
  EXPECT_NEAR(figure_in(survey, "area", "front", "density_per_m2").value_or(0), alone, 0.1 * alone);
}

TEST(Endings, AGatheringThatFillsItsRoomGoesOnOutside) {
  Scenario scenario = on_plan(box(0, 0, 11, 8), {box(8, 0, 11, 2.5), box(8, 5.5, 11, 8),
                                                 box(8, 2.5, 8.2, 3.5), box(8, 4.5, 8.2, 5.5)});
  scenario.time_limit = kNoTimeLimit;
  add_crowd(scenario, 70, box(0, 0, 7, 8), Position{9.8, 4});
  Simulation simulation(scenario, test_hardware());
  EXPECT_TRUE(run(simulation).finished);
  EXPECT_GT(std::ranges::count_if(simulation.snapshot().positions,
                                  [](Position at) { return at.x > 8.2; }),
            18);
}

TEST(Endings, ATimedWaitOfAnyKindAndASlowWalkAreProgress) {
  const std::vector<std::function<void(Scenario&)>> delays{
      [](Scenario& it) { it.groups[0].pre_movement = 900.0; },
      [](Scenario& it) { it.groups[0].starts[0].time = 900.0; },
      [](Scenario& it) {
        it.groups[0].starts[0].position.x = 0.1;
        it.groups[0].speed = 0.012;
      },
      [](Scenario& it) { it.exits[0].timetable = {false, {900.0}}; },
      [](Scenario& it) { it.doors = {{"door", {"LINESTRING (6 0, 6 4)"}, {false, {900.0}}}}; },
      [](Scenario& it) {
        it.groups[0].states = {{"one", {}, {{.to = "two", .after = 450.0}}},
                               {"two", {}, {{.to = "off", .after = 450.0}}},
                               {"off", {Behaviour{"route"}}}};
      },
      [](Scenario& it) {
        it.exits[0].max_flow = 1.0 / 900.0;
        it.groups[0].starts.push_back({{1, 3}});
      },
      [](Scenario& it) {
        it.stops = {{"stop", WaitingArea{{box(4, 0, 6, 4)}, 900.0}}};
        it.groups[0].journey = {{{"stop"}, {}, {}}};
      },
      [](Scenario& it) {
        it.stops = {{"stop", Queue{{"LINESTRING (7 2, 4 2)"}, 900.0}}};
        it.groups[0].journey = {{{"stop"}, {}, {}}};
      }};
  for (size_t i = 0; i < delays.size(); ++i) {
    Scenario scenario = lone_leaver();
    delays[i](scenario);
    const Tally tally = end_of(scenario);
    EXPECT_TRUE(tally.finished) << i;
    EXPECT_NEAR(tally.time, 910.0, 10.0) << i;
  }
}

TEST(Endings, ARunStopsTwoMinutesAfterTheLastProgressAndHasNoEvacuationTime) {
  Scenario scenario = lone_leaver();
  add_people(scenario, {{5, 1}}, scenario.groups[0].goal).speed = 0.0;
  const Tally tally = end_of(scenario);
  EXPECT_EQ(tally.remaining, 1);
  EXPECT_NEAR(tally.time, 120.0 + 10.0 / 1.34, 1.0);

  const Survey survey = surveyed(scenario);
  EXPECT_EQ(figure_in(survey, "run", "", "remaining"), 1.0);
  EXPECT_EQ(figure_in(survey, "run", "", "evacuation_s"), std::nullopt);
  EXPECT_EQ(figure_in(survey, "group", "group 2", "evacuation_s"), std::nullopt);
  EXPECT_NEAR(figure_in(survey, "group", "group 1", "evacuation_s").value_or(0.0), 7.7, 0.5);
}

TEST(Endings, ItStopsAtTheSameStepHoweverItIsSteppedOrResumed) {
  Scenario scenario = lone_leaver();
  add_people(scenario, {{5, 1}}, scenario.groups[0].goal).speed = 0.0;
  const TemporaryFolder folder;
  Simulation first(scenario, test_hardware());
  first.step(77);
  first.save(folder / "saved");
  Simulation second(scenario, test_hardware());
  second.resume(folder / "saved");
  while (second.tally().steps < second.step_limit()) second.step();
  EXPECT_EQ(second.tally().steps, end_of(scenario).steps);
}

TEST(Endings, OnlyScenesWithoutAnEndTake600Seconds) {
  Scenario scenario = lone_leaver();
  add_people(scenario, {{5, 0.5}}, {});
  EXPECT_LT(end_of(scenario).time, 11.0);
  scenario.groups[1].goal = Direction{0, -1};
  EXPECT_EQ(end_of(scenario).time, 600.0);
  scenario.groups[0].goal = {};
  EXPECT_EQ(end_of(scenario).time, 600.0);
  scenario.groups[0].starts[0].time = 700.0;
  EXPECT_EQ(end_of(scenario).present, 2);
}

}  // namespace
}  // namespace vrimmel::test
