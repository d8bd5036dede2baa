#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "vrimmel/benchmark.hpp"

namespace vrimmel::cli {
namespace {

constexpr size_t kQueries = 200;

struct Row {
  double build_ms = 0.0;
  double megabytes = 0.0;
  double query_us = 0.0;
  double expanded = 0.0;
  double length = 0.0;
};

template <class Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Row measure_once(const CellMap& map, PlannerKind kind, std::span<const PathQuery> queries) {
  Row row;
  std::optional<PathPlanner> built;
  PathPlanner* planner = nullptr;
  row.build_ms = 1e3 * seconds_for([&] {
                   planner = &built.emplace(Terrain{map}, PlannerSettings{kind}, Traveller{}, 1);
                   planner->expect(1'000'000);
                 });
  row.megabytes = 1e-6 * static_cast<double>(planner->bytes());
  row.query_us = 1e6 / kQueries * seconds_for([&] {
                   for (const PathQuery& query : queries) {
                     const PathResult result = planner->find(query.start, query.goal);
                     if (result.status != PathStatus::found)
                       throw std::logic_error("a maze has a way everywhere, but " + result.reason);
                     row.expanded += static_cast<double>(result.expanded) / kQueries;
                     row.length += result.length / kQueries;
                   }
                 });
  return row;
}

Row measure(const CellMap& map, PlannerKind kind, int repeats) {
  const std::vector<PathQuery> queries = random_queries(map, kQueries);
  std::vector<Row> rows(repeats);
  for (Row& row : rows) row = measure_once(map, kind, queries);
  const auto median = [&](double Row::* time) {
    std::ranges::sort(rows, {}, time);
    return rows[rows.size() / 2].*time;
  };
  return {median(&Row::build_ms), rows.front().megabytes, median(&Row::query_us),
          rows.front().expanded, rows.front().length};
}

}  // namespace

Outcome bench_mazes(const BenchOptions& options) {
  using enum PlannerKind;
  if (!options.json) {
    fmt::print(
        "Means of {} queries between random cells, on one thread\n{:>6}  "
        "{:<14}{:>10}{:>11}{:>11}{:>10}{:>11}\n",
        kQueries, "cells", "planner", "build ms", "memory MB", "query us", "expanded", "length m");
  }
  for (const std::uint32_t rooms : options.sizes) {
    const CellMap map = maze(rooms);
    for (const PlannerKind kind : {grid_astar, jps, visibility, navmesh_astar, navmesh}) {
      const Row row = measure(map, kind, options.repeats);
      if (options.json) {
        const nlohmann::ordered_json line{
            {"workload", "mazes"},      {"rooms", rooms},           {"cells", map.columns},
            {"planner", name_of(kind)}, {"build_ms", row.build_ms}, {"memory_mb", row.megabytes},
            {"query_us", row.query_us}, {"expanded", row.expanded}, {"length_m", row.length}};
        fmt::print("{}\n", line.dump());
      } else {
        fmt::print("{:>6}  {:<14}{:>10.1f}{:>11.2f}{:>11.1f}{:>10.0f}{:>11.2f}\n", map.columns,
                   name_of(kind), row.build_ms, row.megabytes, row.query_us, row.expanded,
                   row.length);
      }
      std::fflush(stdout);
    }
  }
  return Outcome::done;
}

}  // namespace vrimmel::cli
