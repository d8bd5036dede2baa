// Figures that are easily wrong and still believable, and walls that must divide.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/plain_geometry.hpp"
#include "support/runs.hpp"
#include "vrimmel/measure.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

double map_figure(const Survey& survey, std::string_view measure) {
  return figure_in(survey, "map", "", measure).value_or(-1.0);
}

Scenario crush_at_a_door() {
  Scenario scenario = on_plan(box(0, 0, 12, 8), {box(8, 0, 8.2, 3.6), box(8, 4.4, 8.2, 8)});
  scenario.time_limit = 400;
  add_crowd(scenario, 90, box(0, 0, 7.5, 8), add_exit(scenario, box(11, 0, 12, 8)));
  scenario.measuring.emplace().areas = {{"front", {box(6, 3, 8, 5)}}};
  return scenario;
}

TEST(Figures, SomebodyWhoStaysOnChangesNone) {
  const Survey plain = surveyed(crush_at_a_door());
  ASSERT_GT(map_figure(plain, "congested_area_m2"), 4.0);
  for (const Destination& goal : {Destination{}, Destination{Direction{0, 1}}}) {
    Scenario scenario = crush_at_a_door();
    add_people(scenario, {{8.6, 7.6}}, goal);
    const Survey survey = surveyed(scenario);
    EXPECT_EQ(survey.duration, 400.0);
    EXPECT_NEAR(map_figure(survey, "congested_area_m2"), map_figure(plain, "congested_area_m2"),
                2.0);
    EXPECT_NEAR(survey.areas[0].measures.density, plain.areas[0].measures.density, 0.3);
    EXPECT_NEAR(figure_in(survey, "run", "", "evacuation_s").value_or(0.0), plain.duration, 4.0);
  }
}

TEST(Figures, NorDoesSomebodyWhoSetsOutLate) {
  const Survey plain = surveyed(crush_at_a_door());
  Scenario scenario = crush_at_a_door();
  scenario.time_limit = kNoTimeLimit;
  add_people(scenario, {{9, 7.6}}, scenario.groups[0].goal).pre_movement = 800.0;
  const Survey survey = surveyed(scenario);
  EXPECT_GT(survey.duration, 800.0);
  EXPECT_NEAR(map_figure(survey, "congested_area_m2"), map_figure(plain, "congested_area_m2"), 2.0);
  EXPECT_NEAR(survey.areas[0].measures.density, plain.areas[0].measures.density, 0.4);
}

TEST(Figures, ATrajectoryTellsWhenPeopleStoodBeforeTheyWereSentOn) {
  Scenario scenario = crush_at_a_door();
  const Destination out = std::exchange(scenario.groups[0].goal, Position{3, 4});
  scenario.measuring.emplace().threshold = 2.0;
  const TemporaryFolder folder;
  Simulation simulation(scenario, test_hardware());
  Recording recording(simulation, folder / "run.sqlite", 10.0);
  recording.run();
  recording.advance(401 - simulation.tally().steps % 2);
  simulation.set_goals(simulation.snapshot().ids, std::vector{out});
  recording.run();
  recording.finish();
  EXPECT_EQ(survey(folder / "run.sqlite", scenario).maps.time_above,
            simulation.survey().maps.time_above);
}

TEST(Figures, PeopleWhoSitOrWatchAreNoCongestionAlsoInTheirTrajectory) {
  Scenario scenario = on_plan(box(0, 0, 9, 6));
  std::vector<Position> seats;
  for (int row = 0; row < 8; ++row) {
    for (int seat = 0; seat < 8; ++seat) seats.push_back({1 + 0.42 * row, 1.5 + 0.42 * seat});
  }
  add_people(scenario, seats, add_exit(scenario, box(8, 0, 9, 6))).pre_movement = 100.0;
  scenario.stops = {{"show", WaitingArea{{box(5, 1, 7.5, 3.5)}, 0.0, 100.0}}};
  add_crowd(scenario, 30, box(5, 0, 8, 6), scenario.groups[0].goal).journey = {{{"show"}, {}, {}}};
  scenario.time_limit = kNoTimeLimit;
  scenario.measuring.emplace();
  const TemporaryFolder folder;
  Simulation simulation(scenario, test_hardware());
  Recording recording(simulation, folder / "run.h5", 10.0);
  recording.run();
  recording.finish();
  const Survey live = simulation.survey();
  EXPECT_GT(map_figure(live, "peak_density_per_m2"), 5.0);
  EXPECT_LT(map_figure(live, "time_above_s"), 16.0);
  EXPECT_EQ(survey(folder / "run.h5", scenario).maps.time_above, live.maps.time_above);
}

TEST(Figures, EveryCrossingCountsByDirection) {
  Scenario scenario = on_plan(box(0, 0, 16, 5));
  scenario.stops = {{"east", Waypoint{{box(13, 0, 16, 5)}}}, {"west", Waypoint{{box(0, 0, 3, 5)}}}};
  const JourneyStep east{{"east"}, {}, {}};
  const JourneyStep west{{"west"}, {}, {}};
  add_crowd(scenario, 14, box(0, 0, 6, 5), add_exit(scenario, box(15, 0, 16, 5))).journey = {
      east, west, east, west};
  scenario.measuring.emplace().lines = {
      {"middle", {"LINESTRING (8 0, 8.5 2, 8 5)"}, Window{0.0, 200.0}}};
  const LineMeasures line = surveyed(scenario).lines[0].measures;
  EXPECT_EQ(line.crossings, 5 * 14);
  EXPECT_EQ(line.left_to_right, 3 * 14);
  EXPECT_DOUBLE_EQ(line.window_flow.value_or(0.0), 5 * 14 / 200.0);
}

TEST(Figures, TravelToAPointLastsUntilArrival) {
  Scenario scenario = on_plan(box(0, 0, 40, 5));
  add_people(scenario, {{1, 1}}, Position{9, 1}).speed = 0.8;
  add_people(scenario, {{1, 4}}, Position{39, 4}).speed = 0.8;
  add_people(scenario, {{20, 2.5}}, {});
  const Survey survey = surveyed(scenario);
  EXPECT_NEAR(survey.people[0].travel_time, 10.0, 0.4);
  EXPECT_NEAR(survey.people[1].travel_time, 47.5, 0.6);
  EXPECT_NEAR(figure_in(survey, "run", "", "mean_travel_time_s").value_or(0.0), 28.75, 0.5);
}

TEST(Figures, AWallInAnAreaDoesNotThinOutItsDensity) {
  Scenario scenario = on_plan(box(0, 0, 6, 6), {box(2, 0, 3, 4)});
  scenario.time_limit = 1;
  add_people(scenario, {{1, 1}, {1, 2}, {3.5, 1}}, {});
  scenario.measuring.emplace().areas = {{"both sides", {box(-2, 0, 4, 3)}}};
  EXPECT_NEAR(surveyed(scenario).areas[0].measures.density, 3.0 / 9.0, 1e-9);
}

TEST(Walls, CutOffAWaypointsCircle) {
  // The circle reaches through the wall, and in the second case also round its end.
  for (const double y : {2.0, 8.5}) {
    const Outcome outcome = watch(
        on_plan_with(box(0, 0, 20, 12), fmt::format(R"(
      geometry.obstacles = ["{}"]
      exit = [{{ name = "out", area = "{}" }}]
      waypoint = [{{ name = "desk", at = [10.6, {}], radius = 2.5 }}]
      group = [{{ starts = [[2, 2]], journey = ["desk"], goal = "out" }}])",
                                                    box(10, 0, 10.1, 10), box(0, 0, 1, 1), y)));
    EXPECT_TRUE(outcome.tally.finished);
    EXPECT_GT(std::ranges::max(outcome.tracks.at(1), {}, &Position::y).y, 10.0) << y;
  }
}

TEST(Walls, DivideAFlockExactlyAsDistanceDoes) {
  const auto first_flock = [](double second) {
    Scenario scenario = on_plan_with(box(0, 0, 30, 6), fmt::format(R"(
      simulation = {{ model = "none", time_limit = 8 }}
      geometry.obstacles = ["{0}"]
      [[group]]
      starts = [[4, 1], [5, 2], [3, 3], [5.5, 4], [4.5, 5], [{1}, 2], [{1}, 3], [{1}, 4]]
      locomotion.heading = [1, 0]
      behaviours = ["separation", {{ kind = "alignment", radius = 4 }}, {{ kind = "cohesion", radius = 7 }}])",
                                                                   box(6, 0, 6.05, 6), second));
    return watch(scenario).tracks.at(2).back();
  };
  EXPECT_EQ(distance(first_flock(6.4), first_flock(25.0)), 0.0);
}

}  // namespace
}  // namespace vrimmel::test
