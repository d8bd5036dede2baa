#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "vrimmel/benchmark.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel::cli {
namespace {

constexpr std::uint32_t kWarmUpSteps = 10;
constexpr std::uint32_t kTimedSteps = 10;

struct Result {
  std::vector<Timing> runs;  ///< Fastest first.
  std::string backend;
  std::string hardware;
  std::string state_hash;
  double infeasible_share = 0.0;
  double peak_megabytes = 0.0;

  const Timing& median() const { return runs[runs.size() / 2]; }
};

Model model_of(const BenchOptions& options) {
  return options.model.value_or(options.workload == "flock" ? Model::none : Model::orca);
}

Result measure(const BenchOptions& options) {
  const auto workload = options.workload == "flock" ? flock : open_field;
  Result result;
  for (int repeat = 0; repeat < options.repeats; ++repeat) {
    Simulation simulation(workload(options.agents, options.density, model_of(options)),
                          options.hardware);
    result.runs.push_back(time_steps(simulation, kWarmUpSteps, kTimedSteps));
    result.backend = simulation.backend();
    result.hardware = simulation.hardware();
    result.state_hash = fmt::format("{:016x}", simulation.state_hash());
    result.infeasible_share = static_cast<double>(simulation.tally().infeasible) / options.agents;
  }
  std::ranges::sort(result.runs, {}, &Timing::seconds_per_step);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  result.peak_megabytes = static_cast<double>(usage.ru_maxrss) * 1024.0 / 1e6;
  return result;
}

void print_json(const BenchOptions& options, const Result& result) {
  nlohmann::ordered_json passes;
  for (const PassTime& pass : result.median().passes) passes[pass.name] = 1e3 * pass.seconds;
  const nlohmann::ordered_json report{
      {"version", version()},
      {"workload", options.workload},
      {"agents", options.agents},
      {"density", options.density},
      {"model", name_of(model_of(options))},
      {"backend", result.backend},
      {"hardware", result.hardware},
      {"agent_steps_per_s", options.agents / result.median().seconds_per_step},
      {"ms_per_step", 1e3 * result.median().seconds_per_step},
      {"ms_per_step_min", 1e3 * result.runs.front().seconds_per_step},
      {"ms_per_step_max", 1e3 * result.runs.back().seconds_per_step},
      {"passes", passes},
      {"infeasible_share", result.infeasible_share},
      {"peak_host_memory_mb", result.peak_megabytes},
      {"state_hash", result.state_hash}};
  fmt::print("{}\n", report.dump());
}

void print_text(const BenchOptions& options, const Result& result) {
  const double seconds = result.median().seconds_per_step;
  fmt::print("{}: {} agents at {} per m2, model {}, on {} ({})\n", options.workload, options.agents,
             options.density, name_of(model_of(options)), result.backend, result.hardware);
  fmt::print("{:.2f} million agent-steps per second; {:.3f} ms per step ({:.3f} to {:.3f})\n",
             1e-6 * options.agents / seconds, 1e3 * seconds,
             1e3 * result.runs.front().seconds_per_step, 1e3 * result.runs.back().seconds_per_step);
  for (const PassTime& pass : result.median().passes) {
    fmt::print("  {:<16}{:>10.3f} ms {:>4.0f}%\n", pass.name, 1e3 * pass.seconds,
               100.0 * pass.seconds / seconds);
  }
  fmt::print("{:.0f}% of linear programs infeasible; peak host memory {:.0f} MB; state hash {}\n",
             100.0 * result.infeasible_share, result.peak_megabytes, result.state_hash);
}

}  // namespace

Outcome bench_command(const BenchOptions& options) {
  if (options.workload == "mazes") return bench_mazes(options);
  const Result result = measure(options);
  if (options.json) {
    print_json(options, result);
  } else {
    print_text(options, result);
  }
  return Outcome::done;
}

}  // namespace vrimmel::cli
