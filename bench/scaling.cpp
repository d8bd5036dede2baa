// How the cost of a step on the CPU changes with threads, size, walls, area, time and writing:
// vrimmel_scaling [PART]... What is compared takes turns, so a drifting machine treats it alike.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <functional>

#include "benchmark/making.hpp"
#include "benchmark/measurement.hpp"
#include "cpu/memory.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel {
namespace {

constexpr Hardware kOneThread{BackendKind::cpu, 1};
constexpr Hardware kTwoThreads{BackendKind::cpu, 2};

struct Entry {
  std::string name;
  std::function<double()> seconds_per_step;
};

/// Prints each entry's time, and its ratio to the first's within each round.
void take_turns(int rounds, const std::vector<Entry>& entries) {
  std::vector<std::vector<double>> seconds(entries.size());
  std::vector<std::vector<double>> ratios(entries.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < entries.size(); ++i) {
      seconds[i].push_back(entries[i].seconds_per_step());
      ratios[i].push_back(seconds[i].back() / seconds.front().back());
    }
  }
  for (size_t i = 0; i < entries.size(); ++i) {
    const benchmark::Spread ratio = benchmark::spread_of(ratios[i]);
    fmt::print("{:<48} {:8.1f} ms", entries[i].name, 1e3 * benchmark::spread_of(seconds[i]).median);
    if (i > 0) fmt::print(" {:7.2f} ({:.2f} to {:.2f})", ratio.median, ratio.least, ratio.greatest);
    fmt::print("\n");
  }
  std::fflush(stdout);
}

Entry stepping(std::string name, Scenario scenario, const Hardware& hardware = kOneThread) {
  return {std::move(name), [scenario = std::move(scenario), hardware] {
            Simulation simulation(scenario, hardware);
            return time_steps(simulation, 10, 10).seconds_per_step;
          }};
}

void routing() {
  Scenario quickest = city(100'000, 1.0, Model::pedestrian);
  Scenario shortest = quickest;
  shortest.routing = Routing::shortest;
  // The steps span two whole seconds, because agents choose their aims once a second.
  const auto entry = [](std::string name, Scenario scenario) {
    return Entry{std::move(name), [scenario = std::move(scenario)] {
                   Simulation simulation(scenario, kOneThread);
                   return time_steps(simulation, 40, 40).seconds_per_step;
                 }};
  };
  take_turns(7, {entry("city, pedestrian, shortest routes", std::move(shortest)),
                 entry("city, pedestrian, quickest routes", std::move(quickest))});
}

/// A tenth of the crowd walks along a concourse. The others have 20 blocks of a hall to themselves.
Scenario hall_and_concourse(std::string_view in_block) {
  std::string toml = fmt::format(R"toml(
    format = 1
    geometry.walkable = "{}"
    exit = [{{ name = "east", area = "{}" }}]
    group = [{{ count = 2000, area = "{}", goal = "east" }},)toml",
                                 box_wkt({0, 0}, {700, 140}), box_wkt({699, 0}, {700, 140}),
                                 box_wkt({0, 125}, {135, 140}));
  std::string areas;
  for (int row = 0, block = 0; row < 4; ++row) {
    for (int column = 0; column < 5; ++column, ++block) {
      const std::string area =
          box_wkt({30.0 * column, 30.0 * row}, {30.0 * column + 30.0, 30.0 * row + 30.0});
      toml += fmt::format("{{ count = 900, area = '{}', goal = 'east'{} }},", area,
                          fmt::format(fmt::runtime(in_block), block));
      areas += fmt::format("{{ name = '{}', area = '{}', duration = 3600 }},", block, area);
    }
  }
  return parse_scenario(fmt::format("{}]\nwaiting_area = [{}]", toml, areas));
}

/// Those who wait need about a minute to find their spots and to come to rest.
void standing() {
  const auto entry = [](std::string name, std::string_view in_block) {
    const auto simulation = std::make_shared<Simulation>(hall_and_concourse(in_block), kOneThread);
    simulation->step(1800);
    // The steps span whole periods, both of waking the sleepers and of choosing aims.
    return Entry{std::move(name), [=] { return time_steps(*simulation, 0, 320).seconds_per_step; }};
  };
  take_turns(
      5, {entry("20,000 agents, all walk", ""), entry("nine in ten sit", ", pre_movement = 3600"),
          entry("nine in ten wait in areas", ", journey = ['{}']")});
}

void threads() {
  for (const uint32_t agents : {100'000U, 1'000'000U}) {
    const std::string name = fmt::format("open-field, {} agents, ", agents);
    take_turns(agents < 1'000'000 ? 21 : 7,
               {stepping(name + "two threads", open_field(agents, 1.0), kTwoThreads),
                stepping(name + "one thread", open_field(agents, 1.0))});
  }
}

void streets() {
  take_turns(5, {stepping("open-field, a million", open_field(1'000'000, 1.0)),
                 stepping("city, a million", city(1'000'000, 1.0))});
}

void size() {
  take_turns(
      3,
      {stepping("open-field, 1 million, two threads", open_field(1'000'000, 1.0), kTwoThreads),
       stepping("open-field, 10 million, two threads", open_field(10'000'000, 1.0), kTwoThreads)});
}

void area() {
  constexpr uint32_t kAgents = 100'000;
  take_turns(11, {stepping("open-field", open_field(kAgents, 1.0)),
                  stepping("scattered over 40 km", scattered(kAgents)),
                  stepping("packed in a corner, 8 per m2", packed(kAgents, 8.0))});
}

template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Two streams cross a square, which holds about 5,000 of them at a time.
Scenario crossing_streams(double seconds) {
  constexpr double kPerSecond = 20.0;
  Scenario scenario;
  scenario.walkable.wkt = box_wkt({0, 0}, {160, 160});
  scenario.exits = {{"east", {box_wkt({159, 0}, {160, 160})}},
                    {"north", {box_wkt({0, 159}, {160, 160})}}};
  for (const auto& [exit, gate] : {std::pair("east", box_wkt({0, 20}, {4, 140})),
                                   std::pair("north", box_wkt({20, 0}, {140, 4}))}) {
    Group& group = scenario.groups.emplace_back();
    group.count = static_cast<uint32_t>(kPerSecond * seconds);
    group.source = Source{{{0.0, seconds, group.count}}};
    group.area = Area{gate};
    group.goal = ToExits{{exit}};
  }
  return scenario;
}

/// A short run that is always the same, after every 10 s, shows how the machine itself drifts.
void long_run() {
  constexpr uint32_t kStepsPerTurn = 200;
  constexpr int kTurnsPerRow = 30;
  Simulation simulation(crossing_streams(35 * 60), kOneThread);
  const Entry yardstick = stepping("", open_field(5'000, 1.0));
  simulation.step(kStepsPerTurn * kTurnsPerRow);
  fmt::print("minute  present  arrived  ms/step  over open-field  resident MB\n");
  for (int row = 0; row < 6; ++row) {
    std::vector<double> seconds;
    std::vector<double> ratios;
    for (int turn = 0; turn < kTurnsPerRow; ++turn) {
      seconds.push_back(time_steps(simulation, 0, kStepsPerTurn).seconds_per_step);
      ratios.push_back(seconds.back() / yardstick.seconds_per_step());
    }
    const Tally tally = simulation.tally();
    fmt::print("{:6.0f} {:8} {:8} {:8.3f} {:16.2f} {:12.1f}\n", tally.time / 60, tally.present,
               tally.arrived, 1e3 * benchmark::spread_of(seconds).median,
               benchmark::spread_of(ratios).median, resident_memory().value_or(0.0) / 1e6);
  }
}

/// From the first step until the file is whole.
Entry running(std::string name, const Scenario& scenario, const std::filesystem::path& file) {
  return {std::move(name), [=] {
            Simulation simulation(scenario, kTwoThreads);
            const double seconds = seconds_of([&] {
              const auto writer =
                  file.empty() ? nullptr : create_trajectory(file, 5.0, simulation.description());
              run(simulation, writer.get());
              if (writer) writer->finish();
            });
            if (!file.empty()) std::filesystem::remove(file);
            return seconds / simulation.step_limit();
          }};
}

void writing() {
  const auto file =
      std::filesystem::temp_directory_path() / fmt::format("vrimmel-scaling-{}.h5", getpid());
  for (const uint32_t agents : {100'000U, 1'000'000U}) {
    Scenario scenario = city(agents, 1.0);
    scenario.time_limit = agents < 1'000'000 ? 10.0 : 4.0;
    take_turns(agents < 1'000'000 ? 7 : 3,
               {running(fmt::format("city, {} agents, two threads", agents), scenario, {}),
                running("the same, written to HDF5 at 5 frames a second", scenario, file)});
  }
}

}  // namespace
}  // namespace vrimmel

int main(int count, char** words) try {
  using namespace vrimmel;
  using Part = std::pair<std::string_view, void (*)()>;
  const std::vector<Part> parts{{"threads", threads}, {"routing", routing},  {"city", streets},
                                {"size", size},       {"area", area},        {"long-run", long_run},
                                {"writing", writing}, {"standing", standing}};
  std::vector<Part> chosen;
  for (const std::string_view name : std::span(words, count).subspan(1)) {
    const auto found = std::ranges::find(parts, name, &Part::first);
    if (found == parts.end())
      throw InputError(
          "the parts are threads, routing, city, size, area, long-run, writing and standing");
    chosen.push_back(*found);
  }
  for (const auto& [name, measure] : chosen.empty() ? parts : chosen) {
    fmt::print("\n== {}\n", name);
    measure();
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
