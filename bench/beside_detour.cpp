// Times the planners beside Detour, on one thread, on every row of each map's .scen:
//   build/bin/vrimmel_beside_detour MAP...
// Every time runs from two positions to the turns of a path, and is the least of three rounds in
// which the planners take turns.
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <fmt/format.h>

#include <chrono>
#include <numeric>

#include "site/plan.hpp"
#include "vrimmel/paths.hpp"

namespace vrimmel {
namespace {

template <class Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Detour on the plan's own triangles, as one tile, with the largest pool of nodes that it takes.
class Detour {
 public:
  explicit Detour(const Plan& plan) {
    constexpr unsigned short kWall = 0x800f;
    const Navmesh& mesh = plan.mesh();
    if (mesh.vertices().size() >= 0xffff || mesh.triangles().size() >= 0x8000)
      throw InputError("the mesh is too large for one Detour tile");
    std::vector<unsigned short> vertices;
    for (const MeshVertex& vertex : mesh.vertices()) {
      const Position at = plan.position_of(vertex.at);
      vertices.insert(vertices.end(),
                      {static_cast<unsigned short>(at.x), 0, static_cast<unsigned short>(at.y)});
    }
    // Detour's polygons run clockwise in x and z.
    std::vector<unsigned short> polygons;
    for (int32_t i = 0; i < std::ssize(mesh.triangles()); ++i) {
      for (const int corner : {0, 2, 1}) polygons.push_back(mesh.vertex_at({i, corner}));
      for (const int edge : {2, 1, 0}) {
        const int32_t beyond = mesh.triangles()[i].across[edge];
        polygons.push_back(beyond == kNone ? kWall : beyond);
      }
    }
    const std::vector<unsigned short> flags(mesh.triangles().size(), 1);
    const std::vector<unsigned char> areas(flags.size(), 0);
    const Position high = plan.position_of(nearest_point(plan.bounds().high));

    dtNavMeshCreateParams tile{};
    tile.verts = vertices.data();
    tile.vertCount = static_cast<int>(mesh.vertices().size());
    tile.polys = polygons.data();
    tile.polyFlags = flags.data();
    tile.polyAreas = areas.data();
    tile.polyCount = static_cast<int>(flags.size());
    tile.nvp = 3;
    tile.bmax[0] = static_cast<float>(high.x);
    tile.bmax[1] = 1.0F;
    tile.bmax[2] = static_cast<float>(high.y);
    tile.cs = tile.ch = tile.walkableHeight = tile.walkableClimb = 1.0F;
    tile.buildBvTree = true;
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&tile, &data, &size) ||
        dtStatusFailed(mesh_.init(data, size, DT_TILE_FREE_DATA)) ||
        dtStatusFailed(query_.init(&mesh_, kMostNodes))) {
      throw InputError("Detour refused the mesh");
    }
  }

  /// NaN unless it finds a whole path.
  double length_of(const PathQuery& query) {
    const std::array<float, 3> start{static_cast<float>(query.start.x), 0.0F,
                                     static_cast<float>(query.start.y)};
    const std::array<float, 3> goal{static_cast<float>(query.goal.x), 0.0F,
                                    static_cast<float>(query.goal.y)};
    const std::array<float, 3> reach{0.01F, 1.0F, 0.01F};
    dtPolyRef first = 0;
    dtPolyRef last = 0;
    query_.findNearestPoly(start.data(), reach.data(), &filter_, &first, nullptr);
    query_.findNearestPoly(goal.data(), reach.data(), &filter_, &last, nullptr);
    int count = 0;
    if (query_.findPath(first, last, start.data(), goal.data(), &filter_, channel_.data(), &count,
                        kMostNodes) != DT_SUCCESS)
      return NAN;
    query_.findStraightPath(start.data(), goal.data(), channel_.data(), count, turns_.data(),
                            nullptr, nullptr, &count, kMostNodes);
    double length = 0.0;
    for (int i = 3; i < 3 * count; i += 3)
      length += norm({turns_[i] - turns_[i - 3], turns_[i + 2] - turns_[i - 1]});
    return length;
  }

 private:
  static constexpr int kMostNodes = 65'535;
  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
  std::vector<dtPolyRef> channel_ = std::vector<dtPolyRef>(kMostNodes);
  std::vector<float> turns_ = std::vector<float>(3 * kMostNodes);
};

struct Runner {
  std::string name;
  std::function<double(const PathQuery&)> length_of;
  double build_seconds = 0.0;
  double seconds = Bounds::kInfinity;
  std::vector<double> lengths = {};
};

Runner runner_for(const std::string& name, const CellMap& map, PlannerKind kind, size_t expected) {
  std::shared_ptr<PathPlanner> planner;
  const double seconds = seconds_for([&] {
    planner = std::make_shared<PathPlanner>(Terrain{map}, PlannerSettings{kind}, Traveller{}, 1);
    planner->expect(expected);
  });
  return {name,
          [planner](const PathQuery& query) {
            const PathResult result = planner->find(query.start, query.goal);
            return result.status == PathStatus::found ? result.length : NAN;
          },
          seconds};
}

enum Row : uint8_t { kExact, kBare, kDetour, kVisibility, kChannel, kGrid, kJumps };

std::vector<Runner> race_on(const std::string& file) {
  const CellMap map = load_cell_map(file);
  const std::vector<PathQuery> queries = load_queries(file + ".scen", &map).queries;
  std::shared_ptr<Detour> detour;
  const double detour_seconds =
      seconds_for([&] { detour = std::make_shared<Detour>(Plan(area_of(map), {})); });
  std::vector<Runner> runners{
      runner_for("navmesh", map, PlannerKind::navmesh, 1'000'000),
      runner_for("navmesh, no landmarks", map, PlannerKind::navmesh, 0),
      {"Detour", [detour](const PathQuery& query) { return detour->length_of(query); },
       detour_seconds},
      runner_for("visibility", map, PlannerKind::visibility, 0),
      runner_for("navmesh-astar", map, PlannerKind::navmesh_astar, 0),
      runner_for("grid-astar", map, PlannerKind::grid_astar, 0),
      runner_for("jps", map, PlannerKind::jps, 0)};
  for (int round = 0; round < 3; ++round) {
    for (Runner& runner : runners) {
      runner.lengths.clear();
      runner.seconds = std::min(runner.seconds, seconds_for([&] {
                                  for (const PathQuery& query : queries)
                                    runner.lengths.push_back(runner.length_of(query));
                                }));
    }
  }
  return runners;
}

void print(const Runner& runner, const Runner& exact) {
  double sum = 0.0;
  double worst = 0.0;
  size_t failed = 0;
  for (size_t i = 0; i < runner.lengths.size(); ++i) {
    const double excess = exact.lengths[i] > 0.0 ? runner.lengths[i] / exact.lengths[i] - 1.0 : 0.0;
    failed += std::isnan(runner.lengths[i]) ? 1 : 0;
    if (std::isnan(excess)) continue;
    sum += excess;
    worst = std::max(worst, excess);
  }
  const auto count = static_cast<double>(runner.lengths.size());
  fmt::print(
      "  {:<22}{:>8.3f} s to build {:>9.1f} us a query   too long by {:>5.2f}%, at most {:>5.1f}%  "
      " {} not found\n",
      runner.name, runner.build_seconds, 1e6 * runner.seconds / count, 100.0 * sum / count,
      100.0 * worst, failed);
}

void compare(std::span<char*> files) {
  constexpr std::array<std::pair<Row, Row>, 3> kPairs{
      {{kExact, kDetour}, {kBare, kDetour}, {kJumps, kGrid}}};
  std::array<double, kPairs.size()> logarithms{};
  std::vector<Runner> runners;
  for (const char* file : files) {
    runners = race_on(file);
    fmt::print("{}: {} queries\n", std::filesystem::path(file).stem().string(),
               runners.front().lengths.size());
    for (const Runner& runner : runners) print(runner, runners[kExact]);
    for (size_t i = 0; i < kPairs.size(); ++i)
      logarithms[i] +=
          std::log(runners[kPairs[i].second].seconds / runners[kPairs[i].first].seconds);
  }
  for (size_t i = 0; i < kPairs.size(); ++i) {
    fmt::print("{}: {:.1f} times as fast as {}, as a geometric mean\n",
               runners[kPairs[i].first].name,
               std::exp(logarithms[i] / static_cast<double>(files.size())),
               runners[kPairs[i].second].name);
  }
}

}  // namespace
}  // namespace vrimmel

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw vrimmel::InputError("give Moving AI maps, each with its .scen beside it");
    vrimmel::compare({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
