// The reference scenes, each of which says in its first lines what must happen.
#include <gmock/gmock.h>

#include "support/plain_geometry.hpp"
#include "support/reference_data.hpp"
#include "support/runs.hpp"
#include "vrimmel/check.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

class Cases : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_REFERENCE(reference_cases()); }
  static Scenario load(const std::string& name) {
    return load_scenario(reference_cases() / (name + ".toml"));
  }
};

class FinishingCases : public Cases, public testing::WithParamInterface<const char*> {};

TEST_P(FinishingCases, EverybodyArrivesAndNoStepCrossesAWall) {
  const Outcome outcome = watch(load(GetParam()));
  EXPECT_TRUE(outcome.tally.finished);
  EXPECT_EQ(outcome.tally.arrived, outcome.tally.agents);
  EXPECT_EQ(outcome.wall_crossings, 0U);
  EXPECT_GT(outcome.least_wall_distance, 0.149);
  EXPECT_LT(outcome.tally.max_overlap, 0.07);
}

std::string test_name(const testing::TestParamInfo<const char*>& scene) {
  std::string name = scene.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Small, FinishingCases,
                         testing::Values("circle-8", "column", "counterflow", "door-pair",
                                         "head-on", "obstacle-over-edge", "pillar-jam",
                                         "real-building", "same-spot", "split-room", "standing-row",
                                         "thin-wall"),
                         test_name);
INSTANTIATE_TEST_SUITE_P(Long, FinishingCases, testing::Values("real-town-quarter"), test_name);

void expect_same_track(const std::vector<Position>& found, const std::vector<Position>& expected) {
  ASSERT_GE(found.size(), expected.size());
  for (size_t i = 0; i < expected.size(); ++i)
    ASSERT_EQ(distance(found[i], expected[i]), 0.0) << "step " << i;
}

TEST_F(Cases, ObstaclesOverTheEdgeLeaveTheRoomBetweenThem) {
  EXPECT_DOUBLE_EQ(check(load("obstacle-over-edge")).area, 64.0);
}

TEST_F(Cases, EveryModelEmptiesTheRealBuilding) {
  for (const Model model : {Model::orca, Model::vo, Model::rvo, Model::hrvo, Model::none}) {
    Scenario scenario = load("real-building");
    scenario.model = model;
    scenario.groups[0].count = 150;
    const Outcome outcome = watch(scenario);
    EXPECT_EQ(outcome.tally.arrived, 150U) << name_of(model);
    EXPECT_EQ(outcome.wall_crossings, 0U) << name_of(model);
  }
}

TEST_F(Cases, ARoomDrawnInPiecesGivesTheTrackOfOneRoom) {
  Scenario whole = load("split-room");
  whole.walkable = {box(0, 0, 20, 10)};
  expect_same_track(watch(load("split-room")).tracks.at(1), watch(whole).tracks.at(1));
}

TEST_F(Cases, PeopleOnEitherSideOfAThinWallWalkAsIfAlone) {
  const Outcome together = watch(load("thin-wall"));
  for (const int kept : {1, 2}) {
    Scenario alone = load("thin-wall");
    alone.groups = {alone.groups[kept - 1]};
    expect_same_track(together.tracks.at(kept), watch(alone).tracks.at(1));
  }
}

TEST_F(Cases, PeopleOnOneSpotPartWithinThreeSeconds) {
  const Scenario scenario = load("same-spot");
  const Outcome outcome = watch(scenario);
  const auto step = static_cast<size_t>(3.0 / scenario.time_step);
  for (uint32_t a = 1; a <= 10; ++a) {
    for (uint32_t b = 1; b < a; ++b) {
      EXPECT_GT(distance(outcome.tracks.at(a).at(step), outcome.tracks.at(b).at(step)), 0.299);
    }
  }
}

TEST_F(Cases, AStartInAnObstacleIsRefusedByGroupRowAndPoint) {
  EXPECT_THAT(
      refusal([] { check(load("start-in-obstacle")); }),
      testing::HasSubstr("start-in-obstacle.toml:13: group \"lost\", row 2: the start (5, 5)"));
}

TEST_F(Cases, LongEventSiteLeavesEverybodyOnTheirWay) {
  Scenario scenario = load("real-event-site");
  Simulation simulation(scenario, {test_hardware().backend});
  const Tally tally = run(simulation);
  EXPECT_EQ(tally.remaining, 44300U);
  EXPECT_DOUBLE_EQ(tally.time, 120.0);

  scenario.time_limit = 5;
  EXPECT_EQ(watch(scenario).wall_crossings, 0U);
}

}  // namespace
}  // namespace vrimmel::test
