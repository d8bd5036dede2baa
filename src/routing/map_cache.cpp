#include "routing/map_cache.hpp"

#include <algorithm>

#include "planning/goal_tree.hpp"

namespace vrimmel {
namespace {

/// Returns the index of the map's first region. A pool that has to grow makes room for `expected`
/// such maps.
uint32_t append_map(GoalMaps& pool, const GoalMaps& map, size_t expected) {
  // Doubling would hold up to three times the memory. The maps of one mesh differ little in size.
  const auto reserve_for = [expected](auto& all, const auto& more) {
    if (all.size() + more.size() > all.capacity())
      all.reserve(all.size() + more.size() * (expected + expected / 4));
  };
  reserve_for(pool.regions, map.regions);
  reserve_for(pool.cones, map.cones);
  reserve_for(pool.corners, map.corners);
  const uint32_t first_region = size_of(pool.regions);
  for (MapRegion region : map.regions) {
    region.first += pool.cones.size();
    pool.regions.push_back(region);
  }
  for (VisibilityCone cone : map.cones) {
    cone.corner += pool.corners.size();
    pool.cones.push_back(cone);
  }
  pool.corners.insert(pool.corners.end(), map.corners.begin(), map.corners.end());
  return first_region;
}

void append_links(GoalMaps& pool, const GoalTree& tree, const ClassMesh& mesh,
                  const RouteEnd& end) {
  std::map<int32_t, uint32_t> area_of;
  for (const uint32_t area : end.areas) {
    for (const int32_t triangle : mesh.areas[area]) area_of.emplace(triangle, area);
  }
  const uint32_t first = size_of(pool.links);
  for (const GoalTree::Branch& branch : tree.branches()) {
    pool.links.push_back(branch.next == kNoNode ? CornerLink{kNoIndex, area_of[branch.end]}
                                                : CornerLink{first + branch.next,
                                                             pool.links[first + branch.next].exit});
  }
}

}  // namespace

bool is_mostly_stale(const RouteIndex& built, const RouteIndex& wanted) {
  const auto live =
      std::ranges::count_if(built, [&](const auto& one) { return wanted.contains(one.first); });
  return 2 * live < std::ssize(built);
}

void MapCache::provide(RouteIndex& wanted, GoalMaps& maps) {
  if (is_mostly_stale(built_, wanted)) {
    built_.clear();
    maps = {};
  }
  std::vector<const RouteEnd*> missing;
  for (const auto& [end, first] : wanted) {
    if (!built_.contains(end)) missing.push_back(&end);
  }
  std::vector<std::optional<GoalTree>> trees(workers_.slots());
  const auto build = [&](size_t i, size_t slot) {
    const RouteEnd& end = *missing[i];
    const ClassMesh& mesh = meshes_.all().at(end.mesh);
    trees[slot] = end.areas.empty() ? map_to_point(mesh.mesh, end.point())
                                    : map_to_exits(mesh.mesh, mesh.triangles_of(end.areas));
  };
  workers_.in_order(missing.size(), build, [&](size_t i, size_t slot) {
    if (const std::optional<GoalTree> tree = std::exchange(trees[slot], std::nullopt)) {
      built_[*missing[i]] = append_map(maps, tree->map(), missing.size() - i);
      append_links(maps, *tree, meshes_.all().at(missing[i]->mesh), *missing[i]);
    }
  });
  for (auto& [end, first] : wanted) first = built_.at(end);
}

}  // namespace vrimmel
