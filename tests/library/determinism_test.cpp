#include <gmock/gmock.h>

#include "selftest/between_steps.hpp"
#include "selftest/first_difference.hpp"
#include "selftest/lockstep.hpp"
#include "support/plain_geometry.hpp"
#include "support/reference_data.hpp"
#include "support/runs.hpp"
#include "vrimmel/benchmark.hpp"

namespace vrimmel::test {
namespace {

Scenario example(const std::vector<std::string>& overrides) {
  return load_scenario(source_folder() / "data/concert-hall.toml", overrides);
}

TEST(Determinism, OneHashForAnyBackendThreadCountAndInstructionSet) {
  for (const std::string model : {"pedestrian", "orca"}) {
    const Scenario scenario = example({"simulation.time_limit=8", "simulation.model=" + model});
    std::vector<Hardware> all = available_hardware();
    for (const int threads : {1, 2, 7}) all.push_back({BackendKind::cpu, threads});
    const uint64_t expected = final_hash(scenario, all.front());
    for (size_t i = 1; i < all.size(); ++i)
      EXPECT_EQ(final_hash(scenario, all[i]), expected) << model << i;
  }
}

// Large enough for the CPU to prefetch, with many at once against a wall and without a solution.
TEST(Determinism, ACrowdedCityHasOneHash) {
  for (const Model model : {Model::orca, Model::pedestrian}) {
    Scenario scenario = city(2000, 0.02, model);
    for (Group& group : scenario.groups) group.area = Area{box(55, 55, 90, 90)};
    scenario.time_limit = 2;
    std::set<uint64_t> hashes;
    for (const Hardware& hardware : available_hardware())
      hashes.insert(final_hash(scenario, hardware));
    EXPECT_EQ(hashes.size(), 1U);
  }
}

// These change only when a model is changed on purpose. They hold on every machine.
TEST(Determinism, TheOpenFieldHasItsPinnedHashes) {
  const auto hash = [](Model model) {
    Scenario scenario = open_field(3000, 3.0, model);
    scenario.time_limit = 3;
    return final_hash(scenario, test_hardware());
  };
  EXPECT_EQ(hash(Model::orca), 5114750197560938279U);
  EXPECT_EQ(hash(Model::pedestrian), 7523947261571794199U);
}

TEST(Determinism, TheHashRemembersThoseWhoLeft) {
  std::set<uint64_t> hashes;
  for (const double y : {1.0, 1.0001, 3.0}) {
    Scenario scenario = on_plan(box(0, 0, 10, 4));
    add_people(scenario, {{1, y}}, add_exit(scenario, box(9, 0, 10, 4)));
    hashes.insert(final_hash(scenario, test_hardware()));
  }
  EXPECT_EQ(hashes.size(), 3U);
}

TEST(Determinism, NeitherLookingNorSteppingPastTheEndChangesARun) {
  Scenario scenario = on_plan(box(0, 0, 20, 8), {box(9, 2, 10, 8)});
  add_crowd(scenario, 20, box(0, 0, 8, 8), Position{18, 6});
  add_crowd(scenario, 20, box(11, 0, 20, 8), add_exit(scenario, box(0, 0, 1, 8)));
  Simulation blind(scenario, test_hardware());
  blind.step_unless_finished(3000);
  ASSERT_TRUE(blind.tally().finished);
  EXPECT_EQ(blind.state_hash(), final_hash(scenario, test_hardware()));
}

TEST(Selftest, NamesTheFirstStepPassAgentAndFieldThatDiffer) {
  Scenario scenario = on_plan(box(0, 0, 40, 40));
  add_people(scenario, {{5, 5}, {5, 15}, {5, 25}}, Direction{1, 0});
  // Only the third walker meets anybody, and so can feel the shorter horizon of the last run.
  add_people(scenario, {{10, 25}}, {});
  std::vector<std::unique_ptr<Engine>> engines;
  for (const double horizon : {2.0, 2.0, 1.0}) {
    scenario.model = Model::orca;
    scenario.orca.time_horizon = horizon;
    engines.push_back(std::make_unique<Engine>(scenario, test_hardware()));
  }
  const std::vector<Comparison> results = run_in_lockstep(engines, 100);
  EXPECT_FALSE(results[1].difference);
  const Difference found = results[2].difference.value_or(Difference{});
  // They come within 3 m of each other after 2 m at 1.34 m/s, which is 30 steps.
  EXPECT_EQ(found.step, 31U);
  EXPECT_EQ(found.pass, "avoid");
  EXPECT_EQ(found.agent, 3U);
  EXPECT_EQ(found.field, "proposals.position.x");
}

TEST(Selftest, NoticesOneBitAMissingAgentAndACounter) {
  const std::vector<std::array<HalfPlane<float>, 2>> planes(2);
  const StateDump expected{{AgentId{1}, AgentId{4}}, {field_copy("wall_planes", planes)}};
  StateDump found = expected;
  EXPECT_FALSE(first_difference(expected, found));
  found.fields[0].words[10] = 0x80000000;
  const Difference sign = first_difference(expected, found).value_or(Difference{});
  EXPECT_EQ(sign.agent, 4U);
  EXPECT_EQ(sign.field, "wall_planes[1].normal.y");
  EXPECT_EQ(sign.found, "-0 (0x80000000)");

  found.ids.pop_back();
  EXPECT_EQ(first_difference(expected, found).value_or(Difference{}).found, "absent");
  Counters counters{};
  counters.arrived = 1;
  EXPECT_EQ(first_difference(Counters{}, counters).value_or(Difference{}).field, "arrived");
}

TEST(Selftest, NoticesWhatDiffersBetweenSteps) {
  Scenario scenario = on_plan(box(0, 0, 40, 40));
  add_people(scenario, {{5, 5}, {5, 15}}, Direction{1, 0});
  const Hardware hardware = test_hardware();
  const std::vector<ActionResult> expected = observe_between_steps(
      std::make_unique<Engine>(scenario, hardware), scenario, hardware, {BackendKind::checked});
  EXPECT_EQ(expected.back().state.ids.size(), 6U);  // Five were added, and one removed.
  std::vector<ActionResult> found = expected;
  EXPECT_FALSE(first_difference(expected, found));
  found[3].state.fields[0].words[0] ^= 1U;
  EXPECT_EQ(first_difference(expected, found).value_or(Difference{}).pass, "add_agents");
  found[0].answer[5] ^= 1U;
  EXPECT_EQ(first_difference(expected, found).value_or(Difference{}).field, "word 5");
}

TEST(Gpu, IsUsedForALargeCrowdIfThereIsOneAndIsAClearErrorIfNot) {
  const Simulation small(open_field(9'999, 1.0));
  EXPECT_EQ(small.backend(), "cpu");
  EXPECT_THAT(small.backend_reason(), testing::HasSubstr("too small"));
  const Scenario scenario = open_field(10'000, 1.0);
  const Simulation large(scenario);
  if (const auto reason = why_no_gpu()) {
    EXPECT_EQ(large.backend(), "cpu");
    EXPECT_EQ(large.backend_reason(), *reason);
    for (const Hardware& hardware : {Hardware{BackendKind::cuda}, Hardware{.device = 0}}) {
      EXPECT_THAT(refusal([&] { const Simulation unused(scenario, hardware); }),
                  testing::HasSubstr("needs an NVIDIA GPU"));
    }
  } else {
    EXPECT_EQ(large.backend(), "cuda");
  }
}

TEST(Gpu, AMillionAgentsEndInTheHashOfTheCpu) {
  if (const auto reason = why_no_gpu()) GTEST_SKIP() << *reason;
  for (const Model model : {Model::orca, Model::pedestrian}) {
    Scenario scenario = open_field(1'000'000, 3.0, model);
    scenario.time_limit = 2;
    EXPECT_EQ(final_hash(scenario, {BackendKind::cuda}), final_hash(scenario, {BackendKind::cpu}));
  }
}

}  // namespace
}  // namespace vrimmel::test
