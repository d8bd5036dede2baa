#include "simulation/checkpoint.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "files/archive.hpp"
#include "selftest/selftest.hpp"
#include "support/runs.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

using testing::HasSubstr;

std::string bytes_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

class Checkpoints : public testing::Test {
 protected:
  TemporaryFolder folder;
  std::filesystem::path file = folder.write("run.checkpoint", "");
};

TEST_F(Checkpoints, AMissingFieldIsZeroAndAnUnknownOneIsRefused) {
  Simulation simulation(fair(), test_hardware());
  simulation.step(45);
  simulation.save(file);
  const ArchiveReader whole(file, "vrimmel checkpoint", 2, "checkpoint");
  const auto rename_field = [&](const std::string& to) {
    ArchiveWriter changed(file, "vrimmel checkpoint", 2);
    for (const std::string& name : whole.names()) {
      const std::string written = name == "closest.step" ? to : name;
      if (!written.empty()) changed.add<char>(written, whole.part<char>(name));
    }
    changed.commit();
  };
  const auto has_step = [&] {
    return std::ranges::any_of(read_checkpoint(file).state.arrays.closest,
                               &journeys::ClosestApproach::step);
  };
  EXPECT_TRUE(has_step());
  rename_field("");
  EXPECT_FALSE(has_step());
  Simulation resumed(fair(), test_hardware());
  resumed.resume(file);
  EXPECT_EQ(resumed.state_hash(), simulation.state_hash());
  rename_field("closest.mood");
  EXPECT_THAT(refusal([&] { resumed.resume(file); }), HasSubstr("closest.mood"));
}

TEST_F(Checkpoints, EverySceneGoesOnAsIfUnbrokenOnAnotherBackend) {
  for (const SelftestScene& scene : selftest_scenes()) {
    const uint32_t steps = std::min(scene.steps / 2, 33U);
    Simulation unbroken(scene.scenario, test_hardware());
    if (unbroken.tally().agents > 2000) continue;
    unbroken.step(steps);
    unbroken.save(file);
    Simulation resumed(scene.scenario, {BackendKind::checked});
    resumed.resume(file);
    unbroken.step(steps);
    resumed.step(steps);
    EXPECT_EQ(resumed.state_hash(), unbroken.state_hash()) << scene.name;
  }
}

TEST_F(Checkpoints, ARunThatIsBrokenEveryFewStepsEndsInTheSameFile) {
  Simulation unbroken(fair(), test_hardware());
  EXPECT_TRUE(run(unbroken).finished);
  // The last frame is measured by the step after the end, which both runs must therefore take.
  unbroken.step_unless_finished(1);
  unbroken.save(file);
  const std::string expected = bytes_of(file);

  Simulation(fair(), test_hardware()).save(file);
  // The doors switch at steps 80, 120, 180, 220 and 240. Those are hit, and missed by one.
  for (uint32_t turn = 0, step = 0; step <= unbroken.tally().steps; ++turn) {
    Simulation piece(fair(), test_hardware());
    piece.resume(file);
    const uint32_t steps = step < 260 ? std::array{1U, 18U, 1U}[turn % 3] : 217;
    piece.step_unless_finished(steps);
    piece.save(file);
    step += steps;
  }
  EXPECT_TRUE(bytes_of(file) == expected);
}

TEST_F(Checkpoints, ASimulationCanGoBackToOne) {
  Simulation simulation(fair(), test_hardware());
  simulation.step(50);
  simulation.save(file);
  simulation.step(250);
  const uint64_t first_time = simulation.state_hash();
  simulation.resume(file);
  simulation.inspect(3);
  simulation.step(250);
  EXPECT_EQ(simulation.state_hash(), first_time);
}

TEST_F(Checkpoints, OnlyTheTimeLimitMayDiffer) {
  Scenario brief = fair();
  brief.time_limit = 3;
  Simulation first(brief, test_hardware());
  run(first);
  first.save(file);
  Simulation longer(fair(), test_hardware());
  longer.resume(file);
  run(longer);
  EXPECT_EQ(longer.state_hash(), final_hash(fair(), test_hardware()));

  for (const auto& change : std::vector<std::function<void(Scenario&)>>{
           [](Scenario& it) { ++it.seed; }, [](Scenario& it) { it.groups[2].speed = 1.0; },
           [](Scenario& it) { it.doors[1].timetable.switches[1] = 50; },
           [](Scenario& it) { it.groups[1].journey[0].branches[0].share = 2; },
           [](Scenario& it) { it.measuring.reset(); }}) {
    Scenario other = fair();
    change(other);
    EXPECT_THAT(refusal([&] { Simulation(other).resume(file); }), HasSubstr("another scenario"));
  }
  brief.time_limit = 2;
  EXPECT_THAT(refusal([&] { Simulation(brief).resume(file); }), HasSubstr("past the time limit"));
}

TEST_F(Checkpoints, AnyDamageIsRefusedAndChangesNothing) {
  Simulation simulation(fair(), test_hardware());
  simulation.step(40);
  simulation.save(file);
  simulation.step(5);
  const uint64_t before = simulation.state_hash();
  const std::string whole = bytes_of(file);
  for (size_t place = 0; place < whole.size(); place += place < 64 ? 1 : 499) {
    std::string flipped = whole;
    flipped[place] ^= 4;
    for (const std::string& damaged : {flipped, whole.substr(0, place)}) {
      EXPECT_THAT(refusal([&] { simulation.resume(folder.write("bad", damaged)); }),
                  HasSubstr("damaged"));
    }
  }
  EXPECT_EQ(simulation.state_hash(), before);
}

TEST_F(Checkpoints, OneFromOtherMeshesGoesOnFromTheSamePositions) {
  Simulation first(fair(), test_hardware());
  first.step(150);
  first.save(file);
  Checkpoint stored = read_checkpoint(file);
  ++stored.meshes;
  for (Agent& agent : stored.state.agents)
    agent.nav.triangle = agent.nav.route_triangle = 1'000'000;
  write_checkpoint(stored, file);

  Simulation second(fair(), {BackendKind::checked});
  second.resume(file);
  EXPECT_THAT(second.warnings(), testing::Contains(HasSubstr("other meshes")));
  EXPECT_EQ(second.snapshot().positions.back().x, first.snapshot().positions.back().x);
  EXPECT_TRUE(run(second).finished);
}

}  // namespace
}  // namespace vrimmel::test
