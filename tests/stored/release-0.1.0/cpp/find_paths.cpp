// Shortest paths round a pillar, with no crowd.
#include <iostream>

#include <vrimmel/paths.hpp>

int main() try {
  using namespace vrimmel;
  const Terrain room{Area{"POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0))"},
                     {{"POLYGON ((4 4, 6 4, 6 6, 4 6, 4 4))"}}};
  PathPlanner planner(room, {}, {.radius = 0.25});
  const std::vector<PathQuery> queries{{{1, 5}, {9, 5}}, {{1, 1}, {9, 9}}, {{1, 1}, {5, 5}}};
  for (const PathResult& path : planner.find_all(queries))
    std::cout << name_of(path.status) << ": " << path.length << " m\n";
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
