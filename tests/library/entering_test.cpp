// People enter on time wherever there is room, and clear of walls and of each other.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "support/plain_geometry.hpp"
#include "support/runs.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

TEST(Entering, ASourceKeepsUpAmongPeopleWhoWaitOrSit) {
  for (const char* stays : {"journey = [\"show\"]", "pre_movement = 150"}) {
    const Scenario scenario =
        on_plan_with(box(0, 0, 14, 7),
                     fmt::format(R"(
      exit = [{{ name = "out", area = "{}" }}]
      waiting_area = [{{ name = "show", area = "{}", until = 150 }}]
      [[group]]
      area = "{}"
      source = {{ rate = 2.5, end = 40 }}
      goal = "out"
      {})",
                                 box(13, 0, 14, 7), box(0, 0, 10, 7), box(0, 0, 10, 7), stays));
    Simulation simulation(scenario, test_hardware());
    const Tally tally = advance(simulation, 820);
    EXPECT_EQ(tally.present, 100) << stays;
    EXPECT_LT(tally.entry_delay, 1.0) << stays;
    EXPECT_THAT(warnings_of(tally), testing::IsEmpty());
  }
}

TEST(Entering, ABurstEntersClearOfWallsAndOfEachOther) {
  for (const double radius : {0.15, 0.3}) {
    Scenario scenario = on_plan(box(0, 0, 9, 9));
    add_people(scenario, {{radius + 0.1, radius + 0.1}}, {}).radius = radius;
    for (const std::string& area : {box(0, 0, radius + 0.12, radius + 0.12), box(0, 0, 9, 9)}) {
      Group& group = add_crowd(scenario, scenario.groups.size() == 1 ? 3 : 40, area, {});
      group.radius = radius;
      group.source = Source{{{0.5, 0.5, group.count}}};
    }
    Simulation simulation(scenario, test_hardware());
    std::vector<uint32_t> known{1};
    for (int step = 0; step < 30; ++step) {
      simulation.step();
      const Snapshot now = simulation.snapshot();
      for (size_t i = 0; i < now.ids.size(); ++i) {
        if (std::ranges::binary_search(known, now.ids[i])) continue;
        const Position at = now.positions[i];
        EXPECT_GE(std::min({at.x, at.y, 9 - at.x, 9 - at.y}), radius - 1e-4) << now.ids[i];
        for (const Position other : now.positions)
          EXPECT_TRUE(distance(at, other) == 0.0 || distance(at, other) > 2 * radius + 0.199)
              << now.ids[i];
      }
      known = now.ids;
    }
    EXPECT_EQ(known.size(), 44);
  }
}

TEST(Entering, ARealBacklogIsReported) {
  Scenario scenario = on_plan(box(0, 0, 8, 0.7));
  add_crowd(scenario, 60, box(0, 0, 0.6, 0.7), add_exit(scenario, box(7, 0, 8, 0.7))).source =
      Source{{{0.0, 6.0, 60}}};
  scenario.measuring.emplace();
  Simulation simulation(scenario, test_hardware());
  const Tally tally = run(simulation);
  double latest = 0.0;
  for (const PersonSurvey& person : simulation.survey().people)
    latest = std::max(latest, person.entered - 0.1 * (person.id - 1));
  EXPECT_GT(latest, 15.0);
  EXPECT_NEAR(tally.entry_delay, latest, 0.16);
  EXPECT_THAT(warnings_of(tally), testing::ElementsAre(testing::HasSubstr("for room to enter")));
}

}  // namespace
}  // namespace vrimmel::test
