// Exits: their widths and flows, beside those of real doors, and who is credited to which.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "support/plain_geometry.hpp"
#include "support/runs.hpp"
#include "vrimmel/check.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

double flow_at_exit(const Survey& survey, size_t exit = 0) {
  const std::vector<double>& times = survey.exits.at(exit).leaving_times;
  return static_cast<double>(times.size() - 1) / (times.back() - times.front());
}

struct WallExit {
  const char* name;
  Model model;
  double width;
  double speed;
  double radius;
};

class ExitOnWall : public testing::TestWithParam<WallExit> {
 protected:
  /// Over two seeds, of a crowd in a room that ends at x = 13.
  static double flow_of(Scenario scenario, const std::string& exit) {
    const WallExit& given = GetParam();
    scenario.model = given.model;
    Group& crowd = add_crowd(scenario, static_cast<uint32_t>(100 + 60 * given.width),
                             box(4, 0, 11, 14), add_exit(scenario, exit));
    crowd.speed = Uniform{0.8 * given.speed, 1.2 * given.speed};
    crowd.radius = given.radius;
    const double first = flow_at_exit(surveyed(scenario));
    ++scenario.seed;
    return 0.5 * (first + flow_at_exit(surveyed(scenario)));
  }
};

TEST_P(ExitOnWall, PassesWhatADoorOfItsWidthPassesHoweverDeepLong) {
  const double low = 7.0 - 0.5 * GetParam().width;
  const double high = 7.0 + 0.5 * GetParam().width;
  const double door =
      flow_of(on_plan(box(0, 0, 22, 14), {box(13, 0, 13.2, low), box(13, high, 13.2, 14)}),
              box(17, 1, 19, 13));
  for (const double depth : {0.05, 0.6, 1.8})
    EXPECT_NEAR(flow_of(on_plan(box(0, 0, 13, 14)), box(13 - depth, low, 13, high)) / door, 1.0,
                0.15)
        << depth;
  const Scenario doorway = on_plan(box(0, 0, 14, 14), {box(13, 0, 14, low), box(13, high, 14, 14)});
  EXPECT_NEAR(flow_of(doorway, box(13, low, 14, high)) / door, 1.0, 0.15);
}

INSTANTIATE_TEST_SUITE_P(Crowds, ExitOnWall,
                         testing::Values(WallExit{"narrow", Model::pedestrian, 0.75, 1.34, 0.15},
                                         WallExit{"wide", Model::pedestrian, 2.3, 1.34, 0.15},
                                         WallExit{"slow", Model::pedestrian, 1.3, 0.7, 0.2},
                                         WallExit{"orca", Model::orca, 1.8, 1.34, 0.2}),
                         [](const auto& one) { return one.param.name; });

TEST(Exits, TheyFollowADoorWhoseFlowGrowsWithTheCrowdLong) {
  for (const uint32_t people : {150U, 600U}) {
    const auto time_to_leave = [&](Scenario scenario, const std::string& exit) {
      scenario.model = Model::rvo;
      add_crowd(scenario, people, box(0, 0, 12, 22), add_exit(scenario, exit)).speed = 1.3;
      return watch(scenario).tally.time;
    };
    const double door =
        time_to_leave(on_plan(box(0, 0, 20, 22), {box(13, 0, 13.2, 10.5), box(13, 11.5, 13.2, 22)}),
                      box(14, 1, 16, 21));
    // Such a door has no fixed capacity, so the manual states a wider range for these models.
    const double share =
        door / time_to_leave(on_plan(box(0, 0, 13, 22)), box(12.5, 10.5, 13, 11.5));
    EXPECT_GT(share, 0.85) << people;
    EXPECT_LT(share, 1.3) << people;
  }
}

TEST(Exits, TheirWidthIsTheWallThatTheyCover) {
  const auto report_on = [](const std::string& plan, const std::string& exit,
                            const std::vector<std::string>& obstacles = {}) {
    Scenario scenario = on_plan(plan, obstacles);
    add_people(scenario, {{1, 1}}, add_exit(scenario, exit));
    return check(scenario).exits.at(0);
  };
  const auto width_of = [&](const std::string& plan, const std::string& exit) {
    return report_on(plan, exit).width.value_or(-1.0);
  };
  const std::string room = box(0, 0, 16, 11);
  EXPECT_NEAR(width_of(room, box(13, 4, 16, 5.3)), 1.3, 0.001);
  EXPECT_NEAR(width_of(room, box(15.9, 4, 19, 6.5)), 2.5, 0.001) << "over the wall";
  EXPECT_NEAR(width_of(room, box(15, 4, 15.9, 5.7)), 1.7, 0.001) << "just short of it";
  EXPECT_NEAR(width_of(room, box(15.2, 8.6, 16, 11)), 2.4, 0.001) << "in a corner";
  EXPECT_NEAR(width_of(box(0, 0, 30, 2), box(24, 0, 30, 2)), 2.0, 0.001) << "at a corridor's end";
  EXPECT_NEAR(width_of(box(0, 0, 30, 3), box(20, 0, 20.4, 3)), 3.0, 0.001) << "across one";
  EXPECT_NEAR(width_of("POLYGON ((0 0, 20 0, 0 15, 0 0))",
                       "POLYGON ((12 6, 10.4 7.2, 9.8 6.4, 11.4 5.2, 12 6))"),
              2.0, 0.01)
      << "on a slanting wall";

  const std::vector wall{box(8, 0, 8.3, 5), box(8, 6.2, 8.3, 11)};
  for (const std::string& mark :
       {box(7.4, 5, 8, 6.2), box(7.7, 4.9, 8.6, 6.3), box(8.2, 5, 9.5, 6.2)}) {
    const ExitReport doorway = report_on(room, mark, wall);
    EXPECT_NEAR(doorway.width.value_or(0.0), 1.2, 0.11) << mark;
    EXPECT_NEAR(doorway.flow_limit.value_or(0.0), 2.5, 0.3) << mark;
  }

  for (const ExitReport& open : {report_on(room, box(8, 4, 9, 5)),
                                 report_on(room, box(6, 3, 11, 8), {box(11, 5, 11.6, 5.6)})}) {
    EXPECT_FALSE(open.width);
    EXPECT_FALSE(open.flow_limit);
  }
}

TEST(Exits, OneInOpenFloorIsOpenAllRound) {
  Scenario scenario = on_plan(box(0, 0, 15, 15));
  add_crowd(scenario, 200, box(0, 0, 15, 15), add_exit(scenario, box(7, 7, 8, 8)));
  EXPECT_GT(flow_at_exit(surveyed(scenario)), 5.0);
}

TEST(Exits, EachPartOfOneIsADoorOfItsOwn) {
  Scenario scenario = on_plan(box(0, 0, 60, 8));
  add_crowd(
      scenario, 120, box(2, 0, 10, 8),
      add_exit(scenario,
               "MULTIPOLYGON (((0 3, 1 3, 1 4, 0 4, 0 3)), ((59 2, 60 2, 60 6, 59 6, 59 2)))"));
  EXPECT_NEAR(flow_at_exit(surveyed(scenario)), 2.1, 0.3);
}

TEST(Exits, EachPassesWhatADoorWouldOfThoseWhoTakeIt) {
  Scenario scenario = on_plan(box(0, 0, 30, 10));
  scenario.exits = {{"ward", {box(0, 4, 1, 5)}}, {"main", {box(29, 4, 30, 5)}}};
  add_crowd(scenario, 400, box(12, 0, 28, 10), ToExits{{"main"}});
  Group& slow = add_crowd(scenario, 30, box(2, 0, 10, 10), ToExits{{"ward"}});
  slow.speed = 0.5;
  slow.radius = 0.25;
  const std::vector<ExitReport> exits = check(scenario).exits;
  EXPECT_LT(exits[0].flow_limit.value_or(9.0), 0.6 * exits[1].flow_limit.value_or(0.0));
}

TEST(Exits, OneWidePersonNeitherWidensNorBlocksANarrowOne) {
  Scenario scenario = on_plan(box(0, 0, 12, 10));
  const ToExits out = add_exit(scenario, box(11, 4, 12, 4.7));
  add_crowd(scenario, 49, box(0, 0, 10, 10), out);
  add_crowd(scenario, 1, box(0, 0, 10, 10), out).radius = 0.5;
  add_crowd(scenario, 50, box(0, 0, 10, 10), out);
  EXPECT_NEAR(check(scenario).exits[0].flow_limit.value_or(0.0), 1.9 * 0.7, 0.25);
}

TEST(Exits, ALineAcrossOneCountsThoseWhoComeInByItsSides) {
  Scenario scenario = on_plan(box(0, 0, 10, 10));
  add_crowd(scenario, 80, box(0, 0, 8, 10), add_exit(scenario, box(8.5, 4, 10, 5.2)));
  scenario.measuring.emplace().lines = {{"front", {"LINESTRING (8.5 4, 8.5 5.2)"}},
                                        {"middle", {"LINESTRING (9.2 4, 9.2 5.2)"}}};
  for (const LineSurvey& line : surveyed(scenario).lines) {
    EXPECT_EQ(line.measures.crossings, 80) << line.name;
    EXPECT_EQ(line.measures.left_to_right, 80) << line.name;
  }
}

TEST(Exits, MaxFlowHoldsWithEveryModelAndAboveOnePersonAStep) {
  for (const Model model : {Model::pedestrian, Model::orca, Model::none}) {
    for (const double most : {0.7, 13.0}) {
      Scenario scenario = on_plan(box(0, 0, 10, 20));
      scenario.model = model;
      scenario.time_step = 0.1;
      add_crowd(scenario, most < 1.0 ? 30 : 300, box(0, 0, 8, 20),
                add_exit(scenario, box(9, 0, 10, 20)));
      scenario.exits[0].max_flow = most;
      const double flow = flow_at_exit(surveyed(scenario));
      EXPECT_LE(flow, most) << name_of(model);
      EXPECT_GT(flow, 0.93 * most) << name_of(model);
    }
  }
}

TEST(Exits, ADoorThatIsDrawnInOneClosesAndLimitsIt) {
  Scenario scenario = on_plan(box(0, 0, 9, 7));
  add_crowd(scenario, 25, box(0, 0, 7, 7), add_exit(scenario, box(8, 2, 9, 4)));
  scenario.doors = {{"front", {"LINESTRING (9 2, 9 4)"}, {false, {20.0}}, 0.5}};
  const Survey survey = surveyed(scenario);
  ASSERT_EQ(survey.leaving_times.size(), 25);
  EXPECT_GE(survey.leaving_times.front(), 20.0);
  EXPECT_NEAR(flow_at_exit(survey), 0.49, 0.01);
  EXPECT_EQ(survey.lines[0].measures.crossings, 25);
}

TEST(Exits, PeopleAreCreditedToTheOneThatTheyTake) {
  // The other exit lies across the way to their own, and then inside it.
  for (const std::string& other : {box(13.5, 0, 14, 5), box(13, 0, 15, 5)}) {
    Scenario scenario = on_plan(box(0, 0, 15, 5));
    scenario.exits = {{"other", {other}}, {"own", {box(14, 1, 15, 3)}}};
    add_crowd(scenario, 60, box(0, 0, 8, 5), ToExits{{"own"}});
    const Survey survey = surveyed(scenario);
    EXPECT_EQ(survey.exits[0].leaving_times.size(), 0);
    EXPECT_EQ(survey.exits[1].leaving_times.size(), 60);
  }
}

TEST(Exits, EverybodyIsCountedAtLinesBeforeInAndBehindOne) {
  for (const double depth : {0.04, 1.5}) {
    for (const double rate : {20.0, 1.0}) {
      Scenario scenario = on_plan(box(0, 0, 12, 3));
      add_crowd(scenario, 45, box(0, 0, 8, 3), add_exit(scenario, box(12 - depth, 0, 12, 3)));
      Measuring& measuring = scenario.measuring.emplace();
      measuring.frames_per_second = rate;
      for (const double x : {11.9 - depth, 11.99 - depth, 12 - depth, 12 - 0.5 * depth, 12.0})
        measuring.lines.push_back(
            {fmt::format("{}", x), {fmt::format("LINESTRING ({0} 0, {0} 3)", x)}});
      for (const LineSurvey& line : surveyed(scenario).lines) {
        EXPECT_EQ(line.measures.crossings, 45) << line.name << " at " << rate;
        EXPECT_EQ(line.measures.left_to_right, 45) << line.name << " at " << rate;
      }
    }
  }
}

}  // namespace
}  // namespace vrimmel::test
