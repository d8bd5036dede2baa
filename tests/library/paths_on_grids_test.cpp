// The planners on grids: against published lengths, and against relaxation by brute force.
#include <gmock/gmock.h>

#include <fstream>
#include <numeric>

#include "support/paths.hpp"
#include "support/reference_data.hpp"
#include "support/runs.hpp"
#include "vrimmel/benchmark.hpp"
#include "vrimmel/check.hpp"

namespace vrimmel::test {
namespace {

using enum PlannerKind;
using testing::HasSubstr;

/// With VRIMMEL_EVERY_ROW set, all planners answer every row, which takes some minutes.
void expect_published_lengths(const std::string& name, size_t every, size_t every_for_slow) {
  const std::filesystem::path file = reference_data() / "maps" / (name + ".map");
  REQUIRE_REFERENCE(file);
  const CellMap map = load_cell_map(file);
  const QueryFile scen = load_queries(file.string() + ".scen", &map);
  std::ifstream rows(file.string() + ".scen");
  std::vector<double> lengths;
  for (std::string row; std::getline(rows, row);) {
    if (const size_t tab = row.rfind('\t'); tab != std::string::npos)
      lengths.push_back(std::stod(row.substr(tab)));
  }
  ASSERT_EQ(scen.queries.size(), lengths.size());
  for (const PlannerKind kind : {jps, grid_astar, grid_dijkstra}) {
    const PathPlanner planner({map}, {kind});
    const size_t step =
        std::getenv("VRIMMEL_EVERY_ROW") != nullptr ? 1 : (kind == jps ? every : every_for_slow);
    for (size_t i = 0; i < lengths.size(); i += step) {
      const PathResult result = planner.find(scen.queries[i].start, scen.queries[i].goal);
      ASSERT_NEAR(result.length, lengths[i], 1e-5 * lengths[i]) << name_of(kind) << ", row " << i;
      ASSERT_TRUE(result.shortest);
    }
  }
}

class PublishedGrid : public testing::TestWithParam<const char*> {};

TEST_P(PublishedGrid, LongHasItsOctileLengths) {
  expect_published_lengths(GetParam(), 1, 97);
}

INSTANTIATE_TEST_SUITE_P(GridPaths, PublishedGrid, testing::ValuesIn(kPublishedMaps));

TEST(GridPaths, MatchASampleOfPublishedLengths) {
  expect_published_lengths("Berlin_0_256", 5, 100);
}

/// What a straight move costs, from samples along it; infinite if it touches a blocked cell.
double cost_of_move(const CellMap& map, int x, int y, int dx, int dy) {
  const int size = static_cast<int>(map.columns);
  const auto cost_at = [&](double share, double nudge_x, double nudge_y) {
    const auto column = static_cast<int>(std::floor(x + 0.5 + share * dx + nudge_x));
    const auto row = static_cast<int>(std::floor(y + 0.5 + share * dy + nudge_y));
    return std::min(column, row) < 0 || std::max(column, row) >= size
               ? CellMap::kBlocked
               : map.costs[row * size + column];
  };
  if (std::isinf(cost_at(0.5, 0.01, -0.01) + cost_at(0.5, -0.01, 0.01) + cost_at(0.5, 0.01, 0.01) +
                 cost_at(0.5, -0.01, -0.01))) {
    return Bounds::kInfinity;
  }
  double sum = 0.0;
  for (const double share : {0.125, 0.375, 0.625, 0.875}) sum += cost_at(share, 0.0, 0.0);
  return 0.25 * sum * std::hypot(dx, dy);
}

/// From cell 0, by relaxing every move until nothing changes.
std::vector<double> relaxed_costs(const CellMap& map, int neighbours) {
  const int size = static_cast<int>(map.columns);
  const int longest_squared = neighbours == 4 ? 1 : (neighbours == 8 ? 2 : 5);
  std::vector<double> costs(map.costs.size(), Bounds::kInfinity);
  costs[0] = 0.0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (int move = 0; move < 25 * size * size; ++move) {
      const int cell = move / 25;
      const int dx = move % 5 - 2;
      const int dy = move / 5 % 5 - 2;
      if (std::isinf(costs[cell]) || std::gcd(dx, dy) != 1 || dx * dx + dy * dy > longest_squared)
        continue;
      const double cost = costs[cell] + cost_of_move(map, cell % size, cell / size, dx, dy);
      if (std::isinf(cost) || cost >= costs[cell + dy * size + dx] - 1e-9) continue;
      costs[cell + dy * size + dx] = cost;
      changed = true;
    }
  }
  return costs;
}

/// Those that say that their paths are the shortest, and then those that may not.
std::vector<std::pair<PlannerSettings, bool>> grid_planners(int neighbours, bool has_costs) {
  std::vector<std::pair<PlannerSettings, bool>> all{
      {{grid_astar}, true},
      {{grid_dijkstra}, true},
      {{grid_astar, Heuristic::euclidean}, true},
      {{grid_astar, Heuristic::zero}, true},
      {{grid_astar, Heuristic::octile}, neighbours <= 8},
      {{grid_astar, Heuristic::manhattan}, neighbours == 4},
      {{grid_wave}, neighbours == 4 && !has_costs},
      {{grid_dfs}, false},
      {{.kind = grid_astar, .weight = 2.0}, false},
      {{.kind = grid_astar, .coarse = 3}, false}};
  if (neighbours == 8 && !has_costs) all.push_back({{jps}, true});
  for (auto& entry : all) entry.first.neighbours = neighbours;
  return all;
}

TEST(GridPaths, CostWhatBruteForceFindsWheneverTheySayTheyAreTheShortest) {
  constexpr uint32_t kSize = 14;
  int found = 0;
  for (uint64_t seed = 0; seed < 24; ++seed) {
    Dice dice(seed);
    const int neighbours = 4 << seed % 3;
    const bool has_costs = seed % 4 == 3;
    CellMap map = random_cells(dice, kSize, 0.22);
    map.costs[0] = map.costs[1] = map.costs[kSize] = 1.0F;
    for (float& cost : map.costs)
      cost *= has_costs ? static_cast<float>(dice.between(0.5, 5.0)) : 1.0F;
    const std::vector<double> expected = relaxed_costs(map, neighbours);
    std::vector<PathQuery> queries;
    for (uint32_t y = 0; y < kSize; ++y) {
      for (uint32_t x = 0; x < kSize; ++x) queries.push_back({{x + 0.5, y + 0.5}, {0.5, 0.5}});
    }
    for (const auto& [settings, is_exact] : grid_planners(neighbours, has_costs)) {
      PathPlanner planner({map}, settings, {}, 1);
      const std::vector<PathResult> shared = planner.find_all(queries);
      for (size_t i = 0; i < queries.size(); ++i) {
        for (const PathResult& result :
             {shared[i], planner.find(queries[i].start, queries[i].goal)}) {
          const PathStatus failure =
              std::isinf(map.costs[i]) ? PathStatus::outside : PathStatus::unreachable;
          ASSERT_EQ(result.status, std::isinf(expected[i]) ? failure : PathStatus::found);
          if (result.status != PathStatus::found) continue;
          ASSERT_EQ(result.shortest, is_exact) << "seed " << seed << ", " << name_of(settings.kind);
          ASSERT_GE(result.cost, expected[i] - 1e-6)
              << "seed " << seed << ", " << name_of(settings.kind);
          ASSERT_LE(result.cost, is_exact ? expected[i] + 1e-6 : 1e9)
              << "seed " << seed << ", " << name_of(settings.kind);
          ++found;
        }
      }
    }
  }
  EXPECT_GT(found, 40'000);
}

TEST(GridPaths, AreTheSameOnCellsAndOnTheirOutlineRasterised) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    CellMap map = random_cells(dice, 24, 0.3);
    map.scale = 0.7;
    const Area outline = area_of(map);
    EXPECT_NEAR(check(outline).area,
                0.49 * static_cast<double>(std::ranges::count(map.costs, 1.0F)), 1e-6);
    const PathPlanner on_cells({map}, {jps});
    const PathPlanner rasterised({outline}, {.kind = jps, .cell = 0.7}, {0.3});
    for (const PathQuery& query : random_queries(map, 50, seed)) {
      const PathResult expected = on_cells.find(query.start, query.goal);
      const PathResult result = rasterised.find(query.start, query.goal);
      ASSERT_EQ(result.status, expected.status);
      EXPECT_NEAR(result.length, expected.length, 1e-6);
    }
  }
}

TEST(Limits, MakeASearchGiveUpAndNeverPassForUnreachable) {
  const CellMap map = maze(12);
  int forgetful = 0;
  for (const PlannerKind kind :
       {navmesh, navmesh_astar, visibility, grid_astar, jps, grid_dijkstra}) {
    SCOPED_TRACE(name_of(kind));
    const PathPlanner unlimited({map}, {kind});
    const PathPlanner short_list({map}, {.kind = kind, .max_open = 3});
    const PathPlanner cut_off({map}, {.kind = kind, .max_cost = 40.0});
    for (const PathQuery& query : random_queries(map, 40)) {
      const PathResult best = unlimited.find(query.start, query.goal);
      const PathResult forgot = short_list.find(query.start, query.goal);
      ASSERT_THAT(forgot.status, testing::AnyOf(PathStatus::found, PathStatus::gave_up));
      EXPECT_TRUE(!forgot.shortest || forgot.length < best.length + 1e-6);
      forgetful += forgot.status == PathStatus::gave_up ? 1 : 0;

      const PathResult cut = cut_off.find(query.start, query.goal);
      if (kind == navmesh_astar && best.length <= 40.0) continue;  // Its nodes make a longer way.
      ASSERT_EQ(cut.status, best.length <= 40.0 ? PathStatus::found : PathStatus::gave_up);
      EXPECT_LE(cut.expanded, best.expanded);
      EXPECT_NEAR(cut.length, best.length <= 40.0 ? best.length : 0.0, 1e-6);
    }
  }
  EXPECT_GT(forgetful, 20);
}

TEST(Limits, AWeightAndACoarseLevelExpandLess) {
  const CellMap map = maze(32);
  const auto work_of = [&](const PlannerSettings& settings) {
    uint64_t expanded = 0;
    for (const PathResult& result : PathPlanner({map}, settings).find_all(random_queries(map, 20)))
      expanded += result.expanded;
    return expanded;
  };
  const uint64_t plain = work_of({grid_astar});
  EXPECT_LT(work_of({.kind = grid_astar, .weight = 3.0}), plain / 2);
  EXPECT_LT(work_of({.kind = grid_astar, .coarse = 4}), plain * 2 / 3);
  EXPECT_LT(work_of({jps}), plain / 5);
  EXPECT_GT(work_of({grid_dijkstra}), plain);
}

TEST(GridPaths, CountTheLegsToAndFromTheCentres) {
  const CellMap open{.columns = 8, .costs = std::vector<float>(24, 1.0F)};
  EXPECT_NEAR(PathPlanner({open}, {grid_astar}).find({0.99, 0.5}, {1.01, 0.5}).length, 0.02, 1e-9);
  EXPECT_NEAR(PathPlanner({open}, {.kind = grid_astar, .max_cost = 4.5})
                  .find({0.9, 0.5}, {5.1, 0.5})
                  .length,
              4.2, 1e-9);
  for (const PlannerKind kind : {grid_dijkstra, grid_wave}) {
    const PathResult result =
        PathPlanner({open}, {kind})
            .find_nearest({3.95, 1.5}, {{{2.0, 1.5}, {5.99, 1.5}, {5.01, 1.5}}});
    EXPECT_EQ(result.goal, 2U);
    EXPECT_NEAR(result.length, 1.06, 1e-9);
  }
}

TEST(GridPaths, GiveUpWhereTheirCellsAreTooCoarseForADoor) {
  const Terrain rooms{Area{box(0, 0, 10, 4)}, {{box(5, -1, 5.2, 1.7)}, {box(5, 2.3, 5.2, 5)}}};
  EXPECT_EQ(PathPlanner(rooms, {.kind = jps, .cell = 1.0}).find({1, 1}, {9, 1}).status,
            PathStatus::gave_up);
  EXPECT_EQ(PathPlanner(rooms, {.kind = jps, .cell = 0.2}).find({1, 1}, {9, 1}).status,
            PathStatus::found);
  EXPECT_THAT(refusal([&] { PathPlanner({Area{box(0, 0, 9000, 9000)}}, {jps}); }),
              HasSubstr("Use larger cells"));
}

TEST(MapFile, ThatIsMalformedIsRefusedWithItsLine) {
  const TemporaryFolder folder;
  const auto fault = [&](const std::string& text) {
    return refusal([&] { area_of(load_cell_map(folder.write("a.map", text))); });
  };
  const std::string header = "type octile\nheight 2\nwidth 3\nmap\n";
  EXPECT_THAT(fault(header + "...\n..\n"), HasSubstr("a.map:6: this row has 2 cells"));
  EXPECT_THAT(fault(header + ".?.\n...\n"), HasSubstr(R"(a.map:5: column 2 holds "?")"));
  EXPECT_THAT(fault(header + "...\n"), HasSubstr("a.map:5: the map ends after 1 of its 2 rows"));
  EXPECT_THAT(fault(header + "...\n...\n...\n"),
              HasSubstr("a.map:7: this row is beyond the height"));
  EXPECT_THAT(fault(header + "@@@\n@T@\n"), HasSubstr("every cell is blocked"));
  EXPECT_THAT(fault("type octile\nheight -2\n"), HasSubstr(R"(a.map:2: the height "-2")"));
  EXPECT_THAT(fault("type octile\nheight 30000\nwidth 30000\nmap\n"),
              HasSubstr("a.map:4: 30000 by 30000 is more than"));
  EXPECT_THAT(fault("type octile\nwidth 3\nmap\n...\n"), HasSubstr("a.map:3: no height"));
  EXPECT_THAT(fault("...\n...\n"), HasSubstr("a.map:1:"));
}

}  // namespace
}  // namespace vrimmel::test
