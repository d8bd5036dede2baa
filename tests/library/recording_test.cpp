// Runs that a program steps, edits and records piece by piece.
#include <gmock/gmock.h>

#include <fstream>

#include "support/plain_geometry.hpp"
#include "support/runs.hpp"
#include "vrimmel/measure.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

namespace fs = std::filesystem;

TEST(Stepping, TimeGoesOnAfterEverybodyHasArrived) {
  Scenario scenario = on_plan(box(0, 0, 20, 4));
  scenario.doors = {{"door", {"LINESTRING (10 0, 10 4)"}, {true, {8.0}}}};
  add_people(scenario, {{1, 2}}, Position{3, 2});
  Simulation at_once(scenario, test_hardware());
  at_once.step(200);
  EXPECT_EQ(at_once.tally().steps, 200U);
  EXPECT_TRUE(at_once.tally().finished);

  Simulation stopped(scenario, test_hardware());
  stopped.step_unless_finished(200);
  EXPECT_LT(stopped.tally().steps, 100U);
  stopped.step(200 - stopped.tally().steps);
  EXPECT_EQ(stopped.state_hash(), at_once.state_hash());

  // The door has closed meanwhile, and holds an agent that a program drives at it.
  const std::vector<uint32_t> ids{1};
  for (Simulation* simulation : {&at_once, &stopped}) {
    simulation->set_preferred_velocities(ids, std::vector{Direction{1.5, 0}});
    simulation->step(200);
    EXPECT_NEAR(simulation->snapshot().positions.at(0).x, 9.8, 0.2);
  }
}

class EditedRun : public testing::Test {
 protected:
  EditedRun() {
    add_people(scenario, {{1, 1}, {1, 3}}, add_exit(scenario, box(29, 0, 30, 4)));
    scenario.measuring.emplace().areas = {{"all", {box(0, 0, 30, 4)}}};
  }

  Scenario scenario = on_plan(box(0, 0, 30, 4));
  TemporaryFolder folder;
  fs::path file = folder.write("run.sqlite", "");
  std::vector<uint32_t> first{1};
};

TEST_F(EditedRun, ItsFiguresAreThoseOfItsTrajectoryWhereverAnEditFalls) {
  for (const uint32_t step : {0U, 20U, 21U}) {
    Simulation simulation(scenario, test_hardware());
    Recording recording(simulation, file, 10.0);
    recording.advance(step);
    simulation.survey();  // A look at the figures must not settle the frame.
    simulation.add_agents({{{5, 2}}, {scenario.groups[0].goal}});
    recording.advance(40);
    simulation.remove_agents(first);
    recording.run();
    recording.finish();
    const std::vector<Figure> own = figures_of(simulation.survey());
    const std::vector<Figure> read = figures_of(survey(file, scenario));
    ASSERT_EQ(own.size(), read.size());
    for (size_t i = 0; i < own.size(); ++i) {
      EXPECT_NEAR(own[i].value.value_or(-1), read[i].value.value_or(-1), 1e-6)
          << step << ' ' << own[i].kind << ' ' << own[i].measure;
    }
  }
}

TEST_F(EditedRun, AFrameWithinTheStepBeforeARemovalStillHasTheAgent) {
  Simulation simulation(scenario, test_hardware());
  Recording recording(simulation, file, 30.0);
  recording.advance(3);  // To 0.15 s, after the frames 0 to 4.
  simulation.remove_agents(first);
  recording.advance(3);
  recording.finish();
  EXPECT_EQ(std::ranges::count(read_trajectory(file).ids, 1U), 5);
}

TEST_F(EditedRun, SavingKeepsAFileThatIsNoCheckpoint) {
  const fs::path notes = folder.write("notes.txt", "mine");
  EXPECT_THAT(refusal([&] { Simulation(scenario).save(notes); }), testing::HasSubstr("is kept"));
  EXPECT_EQ(fs::file_size(notes), 4U);
}

TEST(Hdf5Journal, RestoresAFileWhoseIndexWasBeingWritten) {
  Scenario scenario = on_plan(box(0, 0, 60, 60));
  add_crowd(scenario, 1500, box(0, 0, 60, 60), Direction{1, 0});
  const TemporaryFolder folder;
  const fs::path file = folder.write("run.h5", "");
  const fs::path torn = fs::path(file).replace_filename("torn.h5");
  const auto journal = [](fs::path name) { return name += "-journal"; };
  Simulation simulation(scenario, test_hardware());
  Recording recording(simulation, file, 10.0);
  for (int i = 0; i < 2; ++i) {
    recording.advance(50);
    recording.sync();
  }
  fs::copy_file(journal(file), journal(torn));
  recording.advance(60);
  recording.sync();
  fs::copy_file(file, torn);
  recording.finish();
  EXPECT_FALSE(fs::exists(journal(file)));
  std::fstream(torn, std::ios::in | std::ios::out).seekp(8) << std::string(3000, '?');

  const Trajectory whole = read_trajectory(file);
  const Trajectory restored = read_trajectory(torn);
  ASSERT_EQ(restored.positions.size(), 50U * 1500U);
  for (size_t row = 0; row < restored.positions.size(); ++row)
    ASSERT_EQ(restored.positions[row].x, whole.positions[row].x) << row;

  // A writer that takes the name repairs the file first, in case it never finishes.
  create_trajectory(torn, 10.0, simulation.description());
  EXPECT_FALSE(fs::exists(journal(torn)));
  EXPECT_EQ(read_trajectory(torn).positions.size(), restored.positions.size());
}

}  // namespace
}  // namespace vrimmel::test
