#include "benchmark/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <numeric>
#include <set>

#include "core/random.hpp"
#include "cpu/memory.hpp"
#include "cuda/gpu_backend.hpp"
#include "vrimmel/batch.hpp"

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
    if (method_.worlds > 0) return run_batch(make_scenario());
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
    if (!by_pass_.empty()) result_.passes = by_pass_[by_pass_.size() / 2].passes;
    result_.setup_seconds = spread_of(setups_).median;
    return std::move(result_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  static double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

  template <class Run, class... Arguments>
  Run set_up(const Scenario& scenario, const Arguments&... arguments) {
    result_.model = scenario.model;
    const auto start = Clock::now();
    Run run(scenario, arguments..., hardware_);
    setups_.push_back(seconds_since(start));
    return run;
  }

  /// Notes what is known of a run at its end.
  void describe(std::span<const Simulation* const> worlds, double present) {
    if (present == 0.0)
      throw InputError("nobody is in the run during the timed steps. Raise the setting warm_up");
    result_.agents = 0;
    result_.backend_bytes = 0;
    double infeasible = 0.0;
    double at_end = 0.0;
    for (const Simulation* world : worlds) {
      const Tally tally = world->tally();
      result_.agents += tally.agents;
      result_.backend_bytes += world->memory();
      infeasible += tally.infeasible;
      at_end += tally.present;
    }
    result_.present = present;
    result_.backend = worlds.front()->backend();
    result_.hardware = worlds.front()->hardware();
    result_.infeasible_share = infeasible / std::max(at_end, 1.0);
    result_.peak_host_bytes =
        std::max(result_.peak_host_bytes, peak_resident_memory().value_or(0.0));
  }

  /// It is timed by the host's clock. Counting the agents waits for the GPU.
  void run_batch(const Scenario& scenario) {
    forget_peak_resident_memory();
    std::vector<uint64_t> seeds(method_.worlds);
    std::iota(seeds.begin(), seeds.end(), scenario.seed);
    auto batch = set_up<Batch>(scenario, seeds);
    std::vector<const Simulation*> worlds(batch.size());
    for (size_t i = 0; i < worlds.size(); ++i) worlds[i] = &batch.world(i);
    const auto count_present = [&] {
      double present = 0.0;
      for (const Simulation* world : worlds) present += world->tally().present;
      return present;
    };
    batch.step(method_.warm_up);
    const double before = count_present();
    const auto start = Clock::now();
    batch.step(method_.steps);
    const double after = count_present();
    steps_.push_back(seconds_since(start) / method_.steps);

    uint64_t hash = 0;
    for (const Simulation* world : worlds) hash = hash_with(hash, world->state_hash());
    hashes_.insert(hash);
    describe(worlds, (before + after) / 2.0);
    if (result_.backend == "cpu") result_.hardware += " for each world";
  }

  Timing run(const std::function<Scenario()>& make_scenario, std::optional<Timed> extra) {
    forget_peak_resident_memory();
    auto simulation = set_up<Simulation>(make_scenario());
    const Timed usual = simulation.backend() == "cpu" ? Timed::passes : Timed::steps;
    Timing timing = time_steps(simulation, method_.warm_up, method_.steps, extra.value_or(usual));
    hashes_.insert(simulation.state_hash());
    if (!extra) describe(std::array<const Simulation*, 1>{&simulation}, timing.agents);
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
