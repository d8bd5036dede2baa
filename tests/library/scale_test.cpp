// What keeps a large run fast and within memory, as far as counting can show it.
#include <gmock/gmock.h>

#include "cuda/gpu_backend.hpp"
#include "selftest/selftest.hpp"
#include "simulation/engine.hpp"
#include "support/plain_geometry.hpp"
#include "support/runs.hpp"
#include "vrimmel/batch.hpp"
#include "vrimmel/benchmark.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

constexpr Hardware kStandIn{BackendKind::checked};

checked_gpu::Calls calls_of(const std::function<void()>& work) {
  checked_gpu::calls() = {};
  work();
  return checked_gpu::calls();
}

TEST(Scale, NoPassOfAnySceneAllocatesOrWaits) {
  for (const SelftestScene& scene : crowd_scenes()) {
    Engine engine(scene.scenario, kStandIn);
    const checked_gpu::Calls calls = calls_of([&] {
      for (size_t pass = 0; pass < 2 * kPassNames.size(); ++pass)
        engine.backend().run(static_cast<Pass>(pass % kPassNames.size()), WhenFinished::stop);
    });
    EXPECT_GT(calls.launches, 0U) << scene.name;
    EXPECT_EQ(calls.waits, 0U) << scene.name;
    EXPECT_EQ(calls.allocations, 0U) << scene.name;
  }
}

TEST(Scale, AnOrcaStepIsSixKernelsInOneGraph) {
  Simulation simulation(open_field(500, 1.0), kStandIn);
  simulation.step(4);
  const checked_gpu::Calls calls = calls_of([&] { simulation.step(20); });
  EXPECT_EQ(calls.launches, 20 * 6U);
  EXPECT_EQ(calls.replays, 20U);
  EXPECT_EQ(calls.waits + calls.allocations, 0U);
}

TEST(Scale, TheFusedOrcaKernelAgreesWithTheCpuAmongWallsAndGoals) {
  Scenario scenario =
      on_plan(box(0, 0, 30, 14), {box(12, -1, 12.05, 6), box(12, 7.2, 12.05, 12), box(5, 6, 6, 7)});
  scenario.model = Model::orca;
  add_crowd(scenario, 400, box(0, 0, 12, 14), add_exit(scenario, box(29, 0, 30, 3)));
  add_crowd(scenario, 150, box(12.1, 0, 18, 14), Direction{-1, 0.2});
  add_people(scenario, std::vector<Position>(40, {25, 10}), Direction{0, -1});
  Group& pair = add_people(scenario, {{20, 3}, {24, 3}}, Direction{1, 0});
  pair.starts[0].goal = Position{22, 3};
  pair.starts[1].goal = Position{22.1, 3};
  Simulation fused(scenario, kStandIn);
  Simulation on_cpu(scenario, {BackendKind::cpu});
  for (int round = 0; round < 4; ++round) {
    fused.step(100);
    on_cpu.step(100);
    ASSERT_EQ(fused.state_hash(), on_cpu.state_hash()) << round;
    EXPECT_EQ(fused.tally().infeasible, on_cpu.tally().infeasible);
  }
  EXPECT_GT(fused.tally().arrived, 2U);

  scenario.groups.back().radius = 0.21;
  Simulation unfused(scenario, kStandIn);
  unfused.step(401);
  fused.step();
  EXPECT_EQ(calls_of([&] { fused.step(); }).launches + 2,
            calls_of([&] { unfused.step(); }).launches);
}

TEST(Scale, StepsAreReplayedAsGraphsWhileAgentsEnterAndLeave) {
  Simulation simulation(fair(), kStandIn);
  simulation.step(100);
  const uint32_t present = simulation.tally().present;
  EXPECT_GT(calls_of([&] { simulation.step(200); }).replays, 180U);
  EXPECT_NE(simulation.tally().present, present);
}

TEST(Scale, ABatchLaunchesAndWaitsAsOftenAsOneWorld) {
  const std::vector<uint64_t> seeds{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  for (const Scenario& scenario : {open_field(100, 1.0), city(100, 0.01)}) {
    Batch batch(scenario, seeds, {BackendKind::checked, 1});
    Simulation alone(scenario, kStandIn);
    batch.step(20);
    alone.step(20);
    const checked_gpu::Calls of_all = calls_of([&] { batch.step(40); });
    const checked_gpu::Calls of_one = calls_of([&] { alone.step(40); });
    EXPECT_EQ(of_all.launches, of_one.launches);
    EXPECT_EQ(of_all.waits, of_one.waits);
  }
}

TEST(Scale, ARunNeverLeavesTheGpuIdleAndEndsAsOnTheCpu) {
  constexpr uint32_t kSteps = 100;
  for (const SelftestScene& scene : crowd_scenes()) {
    if (people_in(scene.scenario) > 1000) continue;
    Simulation simulation(scene.scenario, kStandIn);
    checked_gpu::Calls before;
    checked_gpu::Calls after;
    advance(simulation, kSteps, [&](const Tally& tally) {
      (tally.steps <= 20 ? before : after) = checked_gpu::calls();
    });
    EXPECT_GT(after.waits, before.waits) << scene.name;
    EXPECT_EQ(after.idle_waits, before.idle_waits) << scene.name;

    Simulation on_cpu(scene.scenario, {BackendKind::cpu});
    on_cpu.step(kSteps);
    EXPECT_EQ(simulation.state_hash(), on_cpu.state_hash()) << scene.name;
  }
}

TEST(Scale, TheGpuIsBusyWhileTheHostReplansForABatch) {
  // Agents with paths of their own push one another out of sight of the door's corners.
  const Scenario scenario = on_plan_with(
      "POLYGON ((0 0, 8 0, 8 4, 8.3 4, 8.3 0, 30 0, 30 9, 8.3 9, 8.3 5, 8 5, 8 9, 0 9, 0 0))",
      R"toml(
    [[group]]
    count = 150
    area = "POLYGON ((0 0, 8 0, 8 9, 0 9, 0 0))"
    goal = [20, 1]
    planner = { name = "grid-astar", cell = 0.2 }
  )toml");
  const std::vector<uint64_t> seeds{scenario.seed, 7, 8};
  Batch batch(scenario, seeds, {BackendKind::checked, 1});
  batch.step(20);
  const checked_gpu::Calls calls = calls_of([&] { batch.step(400); });
  EXPECT_GT(calls.waits, 400U / 10) << "Nobody was given a new path";
  EXPECT_EQ(calls.idle_waits, 0U);

  Simulation on_cpu(scenario, {BackendKind::cpu});
  on_cpu.step(420);
  EXPECT_EQ(batch.world(0).state_hash(), on_cpu.state_hash());
}

TEST(Scale, FramesAfterTheFirstAreSentWithoutAllocatingOrWaiting) {
  Simulation simulation(open_field(500, 1.0), kStandIn);
  Snapshot frame;
  EXPECT_GT(calls_of([&] { frame = simulation.snapshot(); }).allocations, 0U);
  const checked_gpu::Calls calls = calls_of([&] {
    simulation.begin_snapshot();
    simulation.step(3);
  });
  EXPECT_EQ(calls.waits + calls.allocations, 0U);
  EXPECT_EQ(calls_of([&] { simulation.finish_snapshot(frame); }).waits, 1U);
}

void expect_same(const Snapshot& found, const Snapshot& expected) {
  EXPECT_EQ(found.time, expected.time);
  ASSERT_EQ(found.ids, expected.ids);
  for (size_t i = 0; i < found.ids.size(); ++i) {
    EXPECT_EQ(distance(found.positions[i], expected.positions[i]), 0.0);
    EXPECT_EQ(found.velocities[i].x, expected.velocities[i].x);
    EXPECT_EQ(found.velocities[i].y, expected.velocities[i].y);
  }
}

TEST(Scale, ASnapshotIsOfTheStepAtWhichItWasBegun) {
  for (const Hardware& hardware : {test_hardware(), kStandIn}) {
    Simulation simulation(fair(), hardware);
    Snapshot late;
    EXPECT_THROW(simulation.finish_snapshot(late), std::logic_error);
    for (int round = 0; round < 12; ++round) {
      const Snapshot prompt = simulation.snapshot();
      simulation.begin_snapshot();
      simulation.step(25);
      if (round % 2 == 1) {
        EXPECT_GT(simulation.snapshot().time, prompt.time);
      }
      simulation.finish_snapshot(late);
      expect_same(late, prompt);
    }
    EXPECT_THROW(simulation.finish_snapshot(late), std::logic_error);
  }
}

TEST(Scale, ALargeSnapshotHasEverybodyOnceAndInPlace) {
  const Scenario scenario = open_field(30'000, 1.0);
  Simulation simulation(scenario, test_hardware());
  const Snapshot all = simulation.snapshot();
  Snapshot expected;
  std::vector<uint32_t> gone;
  for (size_t row = 0; row < all.ids.size(); ++row) {
    ASSERT_EQ(all.ids[row], row + 1);
    if (row % 7 == 0 || (row > 8000 && row < 17'000)) {
      gone.push_back(all.ids[row]);
      continue;
    }
    expected.ids.push_back(all.ids[row]);
    expected.positions.push_back(all.positions[row]);
    expected.velocities.push_back(all.velocities[row]);
  }
  simulation.remove_agents(gone);
  expect_same(simulation.snapshot(), expected);
}

TEST(Scale, MemoryFollowsTheAgentsAndNotTheArea) {
  const auto bytes = [](const Scenario& scenario) {
    return static_cast<double>(Simulation(scenario, test_hardware()).memory());
  };
  // A GPU also keeps the cells' counts and each agent's search radius.
  const double per_agent = test_hardware().backend == BackendKind::cpu ? 256.0 : 276.0;
  // The table of cells is a power of two, and just past one it is at its largest.
  for (const uint32_t agents : {174'800U, 100'000U})
    EXPECT_LE(bytes(open_field(agents, 1.0)), per_agent * agents) << agents;
  // Walls are listed by the cells along them, and this plan has 160 km of wall.
  EXPECT_LE(bytes(scattered(1)), 25e6);
  EXPECT_LE(bytes(scattered(100'000)) - bytes(scattered(1)), per_agent * 100'000);
}

TEST(Scale, WhatARunNeedsIsKnownBeforeItIsLoaded) {
  for (const SelftestScene& scene : crowd_scenes()) {
    const Workers workers(1);
    const Baked baked = bake(scene.scenario, workers);
    const auto backend = checked_gpu::share(1)->make_backend();
    size_t needed = 0;
    const size_t people = baked.scene.agents.size() + baked.scene.entrants.size();
    EXPECT_EQ(calls_of([&] { needed = backend->bytes_needed(baked.scene, people); }).allocations,
              0U);
    backend->load(baked.scene, CellSearch::adaptive);
    EXPECT_EQ(backend->bytes_held(), needed) << scene.name;
  }
}

TEST(Scale, SizesDoNotWrapAtAHundredMillionAgents) {
  const size_t needed = checked_gpu::share(1)->make_backend()->bytes_needed(Scene{}, 100'000'000);
  EXPECT_GT(needed, size_t{240} * 100'000'000);
  EXPECT_LE(needed, size_t{276} * 100'000'000);
  EXPECT_EQ(list_index(999'999'999, kMaxNeighbours - 1, kMaxNeighbours) / 1'000'000, 9'999U);
}

}  // namespace
}  // namespace vrimmel::test
