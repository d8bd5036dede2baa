#include <fmt/format.h>

#include <chrono>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "cli/progress_bar.hpp"
#include "files/output_file.hpp"
#include "vrimmel/run.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel::cli {
namespace {

using Clock = std::chrono::steady_clock;

Scenario load(const RunOptions& options) {
  Scenario scenario = load_with_seed(options.scenario, options.overrides, options.seed);
  protect_inputs(options.output, scenario.files);
  protect_inputs(options.summary, scenario.files);
  protect_inputs(options.summary, {options.output});
  if (lower_case(options.output).ends_with(".txt")) {
    protect_inputs(options.summary,
                   {std::filesystem::path(options.output).replace_extension(".wkt")});
  }
  return scenario;
}

struct Durations {
  double setup;
  double whole;
};

std::string summary_of(const Simulation& simulation, const Scenario& scenario, Durations seconds) {
  constexpr size_t kMostListed = 1000;
  const Tally tally = simulation.tally();
  auto stragglers = nlohmann::ordered_json::array();
  for (const Straggler& one : simulation.stragglers(kMostListed)) {
    stragglers.push_back({{"id", one.id}, {"x", one.position.x}, {"y", one.position.y}});
  }
  const nlohmann::ordered_json summary{
      {"format", 1},
      {"version", version()},
      {"backend", simulation.backend()},
      {"hardware", simulation.hardware()},
      {"model", name_of(scenario.model)},
      {"seed", scenario.seed},
      {"agents", tally.agents},
      {"arrived", tally.arrived},
      {"remaining", tally.remaining},
      {"steps", tally.steps},
      {"simulated_s", std::round(tally.time * 1e9) / 1e9},
      {"setup_s", seconds.setup},
      {"wall_s", seconds.whole},
      {"max_overlap_m", tally.max_overlap},
      {"state_hash", fmt::format("{:016x}", simulation.state_hash())},
      {"remaining_agents", stragglers}};
  return summary.dump(2) + '\n';
}

void print_outcome(const Simulation& simulation, const Tally& tally, double seconds) {
  const std::uint32_t with_goal = tally.arrived + tally.remaining;
  if (with_goal > 0) fmt::print("{} of {} arrived in ", tally.arrived, with_goal);
  fmt::print("{:.2f} s simulated ({:.2f} s of wall time). State hash {:016x}\n", tally.time,
             seconds, simulation.state_hash());
}

}  // namespace

Outcome run_command(const RunOptions& options) {
  const Clock::time_point started = Clock::now();
  const auto elapsed = [&] {
    return std::chrono::duration<double>(Clock::now() - started).count();
  };
  Scenario scenario = load(options);
  Simulation simulation(scenario, options.hardware);
  scenario.groups = {};  // A large crowd's starts are worth freeing.

  catch_interrupts();
  std::unique_ptr<TrajectoryWriter> trajectory;
  if (!options.output.empty()) {
    trajectory =
        create_trajectory(options.output, options.frames_per_second, simulation.description());
  }
  std::optional<OutputFile> summary_file;
  if (!options.summary.empty() && options.summary != "-") summary_file.emplace(options.summary);
  print_warnings(simulation.warnings());
  fmt::print(stderr, "Running {} agents on {} ({})\n", simulation.tally().agents,
             simulation.backend(), simulation.hardware());
  const double setup = elapsed();

  Tally tally;
  {
    ProgressBar bar;
    tally = run(simulation, trajectory.get(), [&](const Tally& now) {
      stop_if_interrupted();
      bar.show_run(now, simulation.step_limit());
    });
  }
  if (trajectory) trajectory->finish();
  const Durations seconds{setup, elapsed()};
  if (summary_file) {
    summary_file->write(summary_of(simulation, scenario, seconds));
    summary_file->commit();
  }
  if (options.summary == "-") {
    fmt::print("{}", summary_of(simulation, scenario, seconds));
  } else {
    print_outcome(simulation, tally, seconds.whole);
  }
  if (tally.remaining == 0) return Outcome::done;
  fmt::print(stderr,
             "warning: the time limit ran out with {} short of their goal. --summary lists where "
             "they are\n",
             tally.remaining);
  return Outcome::out_of_time;
}

}  // namespace vrimmel::cli
