// What keeps a large run fast and within memory, as far as counting can show it.
#include <gmock/gmock.h>

#include "cuda/gpu_backend.hpp"
#include "selftest/selftest.hpp"
#include "simulation/engine.hpp"
#include "support/plain_geometry.hpp"
#include "support/runs.hpp"
#include "vrimmel/benchmark.hpp"

namespace vrimmel::test {
namespace {

constexpr Hardware kStandIn{BackendKind::checked};

checked_gpu::Calls calls_of(const std::function<void()>& work) {
  checked_gpu::calls() = {};
  work();
  return checked_gpu::calls();
}

TEST(Scale, NoPassOfAnySceneAllocatesOrWaits) {
  for (const SelftestScene& scene : selftest_scenes()) {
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

TEST(Scale, AnOrcaStepIsFifteenLaunches) {
  Simulation simulation(open_field(500, 1.0), kStandIn);
  const checked_gpu::Calls calls = calls_of([&] { simulation.step(20); });
  EXPECT_EQ(calls.launches, 20 * 15U);
  EXPECT_EQ(calls.waits + calls.allocations, 0U);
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
  // The table of cells is a power of two, and just past one it is at its largest.
  for (const uint32_t agents : {174'800U, 100'000U})
    EXPECT_LE(bytes(open_field(agents, 1.0)), 256.0 * agents) << agents;
  // Walls are listed by the cells along them, and this plan has 160 km of wall.
  EXPECT_LE(bytes(scattered(1)), 25e6);
  EXPECT_LE(bytes(scattered(100'000)) - bytes(scattered(1)), 256.0 * 100'000);
}

TEST(Scale, WhatARunNeedsIsKnownBeforeItIsLoaded) {
  for (const SelftestScene& scene : selftest_scenes()) {
    const Workers workers(1);
    const Baked baked = bake(scene.scenario, workers);
    const auto backend = checked_gpu::make_backend();
    size_t needed = 0;
    const size_t people = baked.scene.agents.size() + baked.scene.entrants.size();
    EXPECT_EQ(calls_of([&] { needed = backend->bytes_needed(baked.scene, people); }).allocations,
              0U);
    backend->load(baked.scene, CellSearch::adaptive);
    EXPECT_EQ(backend->bytes_held(), needed) << scene.name;
  }
}

TEST(Scale, SizesDoNotWrapAtAHundredMillionAgents) {
  const size_t needed = checked_gpu::make_backend()->bytes_needed(Scene{}, 100'000'000);
  EXPECT_GT(needed, size_t{240} * 100'000'000);
  EXPECT_LE(needed, size_t{256} * 100'000'000);
  EXPECT_EQ(list_index(999'999'999, kMaxNeighbours - 1, kMaxNeighbours) / 1'000'000, 9'999U);
}

}  // namespace
}  // namespace vrimmel::test
