// No writer of the library replaces a file that the library has read as an input.
#include <gmock/gmock.h>

#include <fstream>

#include "support/runs.hpp"
#include "vrimmel/vrimmel.hpp"

namespace vrimmel::test {
namespace {

class OwnFiles : public testing::Test {
 protected:
  static constexpr std::string_view kPlan = "POLYGON ((0 0, 9 0, 9 7, 0 7, 0 0))\n";
  static constexpr std::string_view kStarts = "x,y\n2,2\n";

  /// Its plan is room.wkt, and its starts are in a file of that name.
  Scenario scenario_with(const std::string& starts,
                         const std::vector<std::string>& overrides = {}) const {
    folder_.write(starts, kStarts);
    const std::string toml =
        "format = 1\ngeometry.walkable = 'room.wkt'\nmeasure = {}\n"
        "group = [{ goal = [3, 2], starts = '" +
        starts + "' }]\n";
    return load_scenario(folder_.write("room.toml", toml), overrides);
  }

  std::string text_of(const std::string& name) const {
    std::ifstream stream(folder_ / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
  }

  static void record(const Scenario& scenario, const std::filesystem::path& file) {
    Simulation simulation(scenario, test_hardware());
    Recording recording(simulation, file, 10.0);
    recording.run();
    recording.finish();
  }

  static void expect_refusal(const std::function<void()>& write) {
    EXPECT_THAT(refusal(write), testing::HasSubstr("would replace"));
  }

  TemporaryFolder folder_;
  std::filesystem::path plan_ = folder_.write("room.wkt", kPlan);
};

TEST_F(OwnFiles, NoWriterReplacesAnInputUnderAnyOfItsNames) {
  Simulation simulation(scenario_with("people.txt"), test_hardware());
  std::filesystem::create_symlink(plan_, folder_ / "link.h5");
  expect_refusal([&] { simulation.save(folder_ / "room.toml"); });
  expect_refusal([&] { const Recording unused(simulation, folder_ / "people.txt", 10.0); });
  expect_refusal([&] { create_trajectory(folder_ / "./link.h5", 10.0, simulation.description()); });
  EXPECT_EQ(text_of("people.txt"), kStarts);
  EXPECT_EQ(text_of("room.wkt"), kPlan);
}

TEST_F(OwnFiles, AStarterScenarioRunsOnItsPlan) {
  const std::string text = starter_scenario(plan_, {}, plan_.parent_path());
  Simulation simulation(load_scenario(folder_.write("starter.toml", text)), test_hardware());
  EXPECT_GT(run(simulation).arrived, 0U);
  EXPECT_EQ(text_of("room.wkt"), kPlan);
}

TEST_F(OwnFiles, TablesReplaceNoInputAfterTheSimulationIsGone) {
  const Survey survey = Simulation(scenario_with("people.csv"), test_hardware()).survey();
  expect_refusal([&] { write_tables(survey, folder_ / ""); });
  EXPECT_EQ(text_of("people.csv"), kStarts);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "figures.csv"));
}

TEST_F(OwnFiles, ATrajectoryIsNotExportedOntoItself) {
  record(scenario_with("people.csv"), folder_ / "run.txt");
  const std::string whole = text_of("run.txt");
  expect_refusal([&] { export_trajectory(folder_ / "run.txt", folder_ / "run.txt", {}); });
  EXPECT_EQ(text_of("run.txt"), whole);
}

TEST_F(OwnFiles, ThePlanThatWasWrittenBesideATrajectoryIsKeptOnceItIsAnInput) {
  record(scenario_with("people.csv"), folder_ / "run.txt");
  const std::string written = text_of("run.wkt");
  record(scenario_with("people.csv", {"geometry.walkable=\"run.wkt\"",
                                      "geometry.obstacles=[\"POLYGON ((5 4, 6 4, 6 5, 5 4))\"]"}),
         folder_ / "run.txt");
  EXPECT_EQ(text_of("run.wkt"), written);
  EXPECT_EQ(read_trajectory(folder_ / "run.txt").run.plan_wkt, text_of("run.plan.wkt"));
}

}  // namespace
}  // namespace vrimmel::test
