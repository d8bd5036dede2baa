#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "benchmark/report.hpp"
#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "files/input_files.hpp"
#include "files/output_file.hpp"
#include "scenario/limits.hpp"
#include "selftest/selftest.hpp"
#include "simulation/backend_choice.hpp"

namespace vrimmel::cli {
namespace {

namespace fs = std::filesystem;
using benchmark::Report;

struct Workload {
  std::string_view name;
  Scenario (*make)(std::uint32_t, double, Model);
  std::optional<double> density;
  Model model;
};

constexpr std::array<Workload, 9> kWorkloads{{
    {"open-field", open_field, 1.0, Model::orca},
    {"circle", circle, 1.0, Model::orca},
    {"counterflow", counterflow, 1.0, Model::orca},
    {"flock", flock, 1.0, Model::none},
    {"flock-3d",
     [](std::uint32_t agents, double density, Model /*model*/) {
       return flock_in_volume(agents, density);
     },
     1.0, Model::none},
    {"city", city, 1.0, Model::pedestrian},
    {"city-shortest",
     [](std::uint32_t agents, double density, Model model) {
       Scenario scenario = city(agents, density, model);
       scenario.routing = Routing::shortest;
       return scenario;
     },
     1.0, Model::pedestrian},
    {"scattered",
     [](std::uint32_t agents, double /*density*/, Model model) { return scattered(agents, model); },
     std::nullopt, Model::orca},
    {"packed", packed, 8.0, Model::orca},
}};

constexpr std::array kFileNames{"table.csv", "results.json", "plot.svg"};
/// Brute-force search takes a quarter of an hour per step for a million agents on one core.
constexpr std::uint32_t kMostForBruteForce = 100'000;

/// Returns null if the workload is a scenario file.
const Workload* workload_of(const BenchOptions& options) {
  const auto* found = std::ranges::find(kWorkloads, options.workload, &Workload::name);
  const bool is_named = found != kWorkloads.end();
  std::error_code ignored;
  if (!is_named && !fs::exists(options.workload, ignored)) {
    std::vector<std::string_view> names(kWorkloads.size());
    std::ranges::transform(kWorkloads, names.begin(), &Workload::name);
    throw InputError(
        fmt::format("{} is no workload and no file. Give a scenario, mazes, or one of {}",
                    options.workload, fmt::join(names, ", ")));
  }
  const auto refuse = [&](bool is_given, std::string_view flag, std::string_view remedy) {
    if (is_given)
      throw InputError(fmt::format("{} has no use for {}. {}", flag, options.workload, remedy));
  };
  refuse(is_named && !options.overrides.empty(), "--set", "It changes a scenario file");
  refuse(is_named && options.density && !found->density, "--density", "Its plan has a fixed size");
  refuse(!is_named && (!options.agents.empty() || options.density),
         options.density ? "--density" : "--agents",
         "Change a group with --set group.NAME.count=N");
  return is_named ? found : nullptr;
}

std::vector<std::uint32_t> sizes_of(const BenchOptions& options) {
  std::vector<std::uint32_t> sizes = options.agents;
  if (sizes.empty() && options.sweep)
    sizes = {1'000, 3'000, 10'000, 30'000, 100'000, 300'000, 1'000'000, 3'000'000, 10'000'000};
  if (sizes.empty()) sizes = {100'000};
  // The default sizes are those of a whole batch.
  if (options.agents.empty() && options.worlds > 0) {
    for (std::uint32_t& size : sizes) size = std::max(size / options.worlds, 1U);
  }
  std::ranges::sort(sizes);
  if (sizes.back() > kMaxAgents)
    throw InputError(
        fmt::format("{} agents is out of range. Give 1 to {}", sizes.back(), kMaxAgents));
  sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
  return sizes;
}

/// A sweep compares the CPU with a GPU at every size, unless it is told which backends to take.
std::vector<BackendKind> backends_of(const BenchOptions& options) {
  if (!options.backends.empty()) return options.backends;
  if (!options.sweep) return {BackendKind::automatic};
  const std::optional<std::string> reason = options.device ? std::nullopt : why_no_gpu();
  if (!reason) return {BackendKind::cpu, BackendKind::cuda};
  fmt::print(stderr, "Only the CPU is measured: {}\n", *reason);
  return {BackendKind::cpu};
}

std::vector<Hardware> hardware_for(const BenchOptions& options,
                                   const std::vector<BackendKind>& backends, size_t people) {
  std::vector<Hardware> all;
  for (const BackendKind backend : backends) {
    const Hardware wanted{.backend = backend,
                          .threads = options.threads,
                          .simd = options.simd,
                          .device = options.device};
    auto [hardware, reason] = choose_backend(wanted, people);
    if (is_backend_automatic(wanted))
      fmt::print(stderr, "The backend is {}, because {}\n", name_of(hardware.backend), reason);
    for (const NeighbourSearch search : options.searches) {
      hardware.search = search;
      const auto is_same = [&](const Hardware& one) {
        return one.backend == hardware.backend && one.search == search;
      };
      if (std::ranges::none_of(all, is_same)) all.push_back(hardware);
    }
  }
  return all;
}

/// Called after every size, so that an interrupted sweep keeps its results so far.
void write_files(const Report& report, const fs::path& folder) {
  const std::array texts{as_csv(report), as_json(report), as_svg(report)};
  for (size_t i = 0; i < texts.size(); ++i) {
    OutputFile file(folder / kFileNames.at(i));
    file.write(texts.at(i));
    file.commit();
  }
}

/// After the first result, skips hardware that runs out of memory or would take far too long.
void measure_into(Report& report, std::uint32_t agents, const std::function<Scenario()>& make,
                  std::vector<Hardware> hardware) {
  const auto leave_out = [&](std::string_view reason) {
    report.left_out.push_back(fmt::format("at {} agents: {}", agents, reason));
    print_warnings({"left out " + report.left_out.back()});
  };
  const auto is_brute = [](const Hardware& one) {
    return one.search == NeighbourSearch::brute_force;
  };
  if (agents > kMostForBruteForce && !report.measurements.empty() &&
      std::erase_if(hardware, is_brute) > 0)
    leave_out("brute force would take too long. Ask for that size alone");
  while (!hardware.empty()) {
    try {
      std::ranges::move(benchmark::measure(make, hardware, report.method),
                        std::back_inserter(report.measurements));
      break;
    } catch (const MemoryError& error) {
      if (report.measurements.empty()) throw;
      leave_out(error.what());
      std::erase_if(hardware, [&](const Hardware& one) {
        return (one.backend == BackendKind::cuda) == error.is_on_gpu();
      });
    }
  }
}

}  // namespace

Outcome bench_command(const BenchOptions& options) {
  if (options.workload == "mazes") return bench_mazes(options);
  const Workload* workload = workload_of(options);
  Report report{options.workload,
                options.density,
                benchmark::processor_name(),
                {options.warm_up, options.steps, options.repeats, options.worlds},
                {}};
  if (workload != nullptr && !report.density) report.density = workload->density;
  const std::vector<BackendKind> backends = backends_of(options);

  const auto make = [&](std::uint32_t agents) {
    if (workload != nullptr)
      return workload->make(agents, report.density.value_or(0.0),
                            options.model.value_or(workload->model));
    std::vector<std::string> overrides = options.overrides;
    if (options.model)
      overrides.push_back(fmt::format("simulation.model={}", name_of(*options.model)));
    return load_scenario(options.workload, overrides);
  };
  if (!options.output.empty()) {
    if (workload == nullptr) make(0);  // Loading the scenario registers its files as inputs.
    for (const char* name : kFileNames) refuse_if_input(fs::path(options.output) / name);
    create_folder(options.output);
  }
  const std::vector<std::uint32_t> sizes =
      workload != nullptr ? sizes_of(options) : std::vector{0U};
  for (const std::uint32_t agents : sizes) {
    if (sizes.size() > 1) fmt::print(stderr, "Timing {} agents\n", agents);
    const size_t people = people_together(workload != nullptr ? agents : people_in(make(0)),
                                          std::max(options.worlds, 1U));
    measure_into(
        report, agents, [&] { return make(agents); }, hardware_for(options, backends, people));
    if (!options.output.empty()) write_files(report, options.output);
  }

  if (const benchmark::Measurement& one = report.measurements.front();
      one.present < 0.5 * one.agents) {
    print_warnings({fmt::format(
        "only {:g} of {} agents were in the run while it was timed. --warm-up picks another time",
        one.present, one.agents)});
  }

  // The JSON layout depends on the arguments, not on the results, so scripts can rely on it.
  const bool is_single = !options.sweep && options.agents.size() <= 1 &&
                         options.backends.size() <= 1 && options.searches.size() == 1;
  const std::string json =
      is_single ? as_json(report, report.measurements.front()) : as_json(report);
  fmt::print("{}", options.json ? json : as_text(report));
  if (const std::vector<std::uint32_t> faulty = report.disagreements(); !faulty.empty()) {
    throw std::runtime_error(fmt::format(
        "the runs of {} agents ended in different states. `vrimmel selftest` finds where they part",
        fmt::join(faulty, ", ")));
  }
  return Outcome::done;
}

}  // namespace vrimmel::cli
