#include "benchmark/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <set>

#include "cpu/memory.hpp"
#include "cuda/gpu_backend.hpp"

namespace vrimmel::benchmark {
namespace {

class Series {
 public:
  Series(const Hardware& hardware, const Method& method) : hardware_(hardware), method_(method) {
    result_.search = hardware.search;
  }

  /// One run suffices on the CPU, which times its passes for free and copies no frames. A GPU needs
  /// separate runs to time steps, frame copies and passes.
  void add_runs(const std::function<Scenario()>& make_scenario) {
    Timing timing = run(make_scenario, std::nullopt);
    steps_.push_back(timing.seconds_per_step);
    if (result_.backend != "cpu") {
      with_frames_.push_back(run(make_scenario, Timed::frames).seconds_per_step);
      if (by_pass_.empty()) timing = run(make_scenario, Timed::passes);
    }
    if (!timing.passes.empty()) by_pass_.push_back(std::move(timing));
  }

  Measurement finish() && {
    result_.state_hash = *hashes_.begin();
    result_.runs_agree = hashes_.size() == 1;
    result_.step = spread_of(steps_);
    if (!with_frames_.empty()) result_.with_frames = spread_of(with_frames_);
    std::ranges::sort(by_pass_, {}, &Timing::seconds_per_step);
    result_.passes = by_pass_[by_pass_.size() / 2].passes;
    result_.setup_seconds = spread_of(setups_).median;
    return std::move(result_);
  }

 private:
  Simulation set_up(const Scenario& scenario) {
    result_.model = scenario.model;
    const auto start = std::chrono::steady_clock::now();
    Simulation simulation(scenario, hardware_);
    setups_.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    return simulation;
  }

  Timing run(const std::function<Scenario()>& make_scenario, std::optional<Timed> extra) {
    forget_peak_resident_memory();
    Simulation simulation = set_up(make_scenario());
    const Timed usual = simulation.backend() == "cpu" ? Timed::passes : Timed::steps;
    Timing timing = time_steps(simulation, method_.warm_up, method_.steps, extra.value_or(usual));
    if (timing.agents == 0.0)
      throw InputError("nobody is in the run during the timed steps. Raise the setting warm_up");
    hashes_.insert(simulation.state_hash());
    if (extra) return timing;

    const Tally tally = simulation.tally();
    result_.agents = tally.agents;
    result_.present = timing.agents;
    result_.backend = simulation.backend();
    result_.hardware = simulation.hardware();
    result_.infeasible_share = tally.infeasible / std::max<double>(tally.present, 1.0);
    result_.backend_bytes = simulation.memory();
    result_.peak_host_bytes =
        std::max(result_.peak_host_bytes, peak_resident_memory().value_or(0.0));
    return timing;
  }

  Hardware hardware_;
  Method method_;
  Measurement result_;
  std::vector<double> steps_;
  std::vector<double> with_frames_;
  std::vector<double> setups_;
  std::vector<Timing> by_pass_;
  std::set<uint64_t> hashes_;
};

}  // namespace

Spread spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  const size_t count = values.size();
  return {(values[(count - 1) / 2] + values[count / 2]) / 2.0, values.front(), values.back()};
}

std::string Measurement::label() const {
  return search == NeighbourSearch::adaptive ? backend
                                             : fmt::format("{} {}", backend, name_of(search));
}

std::vector<Measurement> measure(const std::function<Scenario()>& make_scenario,
                                 const std::vector<Hardware>& hardware, const Method& method) {
  std::vector<Series> all;
  all.reserve(hardware.size());
  for (const Hardware& one : hardware) all.emplace_back(one, method);
  try {
    for (int repeat = 0; repeat < method.repeats; ++repeat) {
      for (Series& series : all) series.add_runs(make_scenario);
    }
  } catch (const cuda_gpu::OutOfMemory& error) {
    throw MemoryError(error.what(), true);
  } catch (const std::bad_alloc&) {
    throw MemoryError("the memory ran out. Use fewer agents", false);
  }
  std::vector<Measurement> results;
  results.reserve(all.size());
  for (Series& series : all) results.push_back(std::move(series).finish());
  return results;
}

std::string_view name_of(NeighbourSearch search) {
  constexpr std::array kNames{"adaptive", "uniform", "brute-force"};
  return kNames.at(static_cast<size_t>(search));
}

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "an unnamed processor";
}

}  // namespace vrimmel::benchmark
