// Agents that sit or wait undisturbed are skipped, which must not show in what they do.
#include <gmock/gmock.h>

#include "simulation/engine.hpp"
#include "support/runs.hpp"

namespace vrimmel::test {
namespace {

constexpr const char* kAuditorium = "POLYGON ((0 0, 40 0, 40 20, 0 20, 0 0))";
constexpr const char* kWayOut = R"toml(
  [[exit]]
  name = "east"
  area = "POLYGON ((39 0, 40 0, 40 20, 39 20, 39 0))"
)toml";

/// Rows 0.9 m apart, with 0.6 m from seat to seat.
Scenario seated_audience(double seconds) {
  Scenario scenario = on_plan_with(kAuditorium, kWayOut);
  std::vector<Position> seats;
  for (int row = 0; row < 20; ++row) {
    for (int seat = 0; seat < 30; ++seat) seats.push_back({5.0 + 0.9 * row, 1.0 + 0.6 * seat});
  }
  add_people(scenario, seats, ToExits{{"east"}}).pre_movement = seconds;
  return scenario;
}

/// Takes that many steps, and counts those who slept through the last.
size_t sleepers_after(Engine& engine, uint32_t steps) {
  for (uint32_t step = 0; step < steps; ++step) engine.step();
  std::vector<uint32_t> sleep = engine.backend().read(&HostArrays::sleep);
  sleep.resize(engine.backend().counters().slots);
  return std::ranges::count(sleep, Sleep::kAsleep);
}

TEST(Sleep, AnAudienceSleepsUntilTheVeryStepAtWhichItStarts) {
  Engine engine(seated_audience(21 * kStep), test_hardware());
  EXPECT_EQ(sleepers_after(engine, 21), 600U);
  EXPECT_EQ(sleepers_after(engine, 1), 0U);
  engine.backend().read_agents([](const Agent& agent) { EXPECT_GT(agent.body.velocity.x, 0.0F); });
}

TEST(Sleep, AWalkerWakesThoseInItsWayAndTheyFallAsleepAgain) {
  Scenario scenario = seated_audience(1000.0);
  add_people(scenario, {{1.0, 10.0}}, ToExits{{"east"}});
  Engine engine(scenario, test_hardware());
  EXPECT_THAT(sleepers_after(engine, 300), testing::AllOf(testing::Gt(450U), testing::Lt(591U)));
  EXPECT_EQ(sleepers_after(engine, 2010), 600U);
  EXPECT_EQ(engine.backend().counters().departed, 1U);
}

TEST(Sleep, AWalkerGetsThroughAnAudienceAsIfNobodySlept) {
  Scenario scenario = seated_audience(1000.0);
  add_people(scenario, {{1.0, 10.0}}, ToExits{{"east"}});
  Simulation asleep(scenario, test_hardware());
  Simulation awake(scenario, test_hardware());
  awake.add_obstacle({"POLYGON ((1 1, 2 1, 2 2, 1 1))"});  // It is out of the way, but ends sleep.
  asleep.step(400);
  awake.step(400);
  const Snapshot found = asleep.snapshot();
  const Snapshot expected = awake.snapshot();
  EXPECT_GT(expected.positions.back().x, 10.0);
  EXPECT_LT(distance(found.positions.back(), expected.positions.back()), 1.0);
  EXPECT_NEAR(asleep.tally().max_overlap, awake.tally().max_overlap, 0.01);
}

TEST(Sleep, ThoseWhoWaitInAnAreaComeToRestAndLeaveOnTime) {
  for (const std::string toward : {"", "toward = 'LINESTRING (30 0, 30 20)'"}) {
    const Scenario scenario = on_plan_with(kAuditorium, kWayOut + (R"toml(
      [[group]]
      count = 400
      area = "POLYGON ((0 0, 10 0, 10 20, 0 20, 0 0))"
      journey = ["floor"]
      goal = "east"
      [[waiting_area]]
      name = "floor"
      area = "POLYGON ((15 0, 30 0, 30 20, 15 20, 15 0))"
      until = 150
    )toml" + toward));
    Engine engine(scenario, test_hardware());
    EXPECT_GT(sleepers_after(engine, 2999), 300U) << toward;
    EXPECT_EQ(sleepers_after(engine, 3), 0U) << toward;
  }
}

TEST(Sleep, AVelocityFromAProgramWakesAnAgentAtOnce) {
  Simulation simulation(seated_audience(1000.0), test_hardware());
  simulation.step(3);
  const std::array<uint32_t, 1> first{1};
  const std::array<Direction, 1> west{{{-1.0, 0.0}}};
  simulation.set_preferred_velocities(first, west);
  simulation.step();
  EXPECT_LT(simulation.snapshot().velocities[0].x, 0.0);
}

}  // namespace
}  // namespace vrimmel::test
