#include "planning/goal_tree.hpp"

#include "planning/smoothing.hpp"

namespace vrimmel {
namespace {

/// Where an agent that heads for a corner reaches it. On an exit's edge, that is the nearest point.
Coordinates foot_on(const Corner& corner, Coordinates from) {
  const Coordinates at = to_coordinates(corner.at);
  if (corner.edge_normal == Point{0, 0}) return at;
  const Coordinates normal = to_coordinates(corner.edge_normal);
  return from + normal * (dot(normal, at - from) / dot(normal, normal));
}

}  // namespace

void GoalTree::find(Place start, Route& route) const {
  const MapRegion region = map_.regions[start.triangle];
  if (region.count == 0 && region.in_exit == 0) return;
  const Coordinates from = to_coordinates(start.point);
  route.verdict = Verdict::found;
  route.shortest = !mesh_->has_costs();
  route.turns.push_back({from});
  if (region.in_exit != 0) return;

  // Chooses as best_cone() does, but in double precision.
  uint32_t best = map_.cones[region.first].corner;
  route.cost = kNoWay;
  for (const VisibilityCone& sight : std::span(map_.cones).subspan(region.first, region.count)) {
    if (!is_visible(host_view(map_.corners), sight, start.point)) continue;
    const Corner& corner = map_.corners[sight.corner];
    const double cost = branches_[sight.corner].cost +
                        mesh_->cost_of(start.triangle) * norm(foot_on(corner, from) - from);
    if (cost >= route.cost) continue;
    route.cost = cost;
    best = sight.corner;
  }
  for (uint32_t corner = best; corner != kNoNode; corner = branches_[corner].next) {
    route.turns.push_back(
        {foot_on(map_.corners[corner], route.turns.back().at), branches_[corner].vertex});
  }
  if (mesh_->has_costs()) slide_crossings(*mesh_, start, route);
}

void GoalTree::warm_up(std::span<const Place> starts) const {
  thread_local std::vector<uint32_t> corners;
  corners.clear();
  for (const Place& start : starts) __builtin_prefetch(&map_.regions[start.triangle]);
  for (const Place& start : starts)
    __builtin_prefetch(map_.cones.data() + map_.regions[start.triangle].first);
  for (const Place& start : starts) {
    const MapRegion region = map_.regions[start.triangle];
    for (uint32_t i = 0; i < region.count; ++i)
      corners.push_back(map_.cones[region.first + i].corner);
  }
  // Farther on, routes have merged and their corners are in the cache.
  constexpr int kCornersAhead = 4;
  for (int ahead = 0; ahead < kCornersAhead; ++ahead) {
    for (const uint32_t corner : corners) {
      __builtin_prefetch(&map_.corners[corner]);
      __builtin_prefetch(&branches_[corner]);
    }
    for (uint32_t& corner : corners) corner = branches_[corner].next;
    std::erase(corners, kNoNode);
  }
}

size_t GoalTree::bytes() const {
  return bytes_in(map_.regions) + bytes_in(map_.cones) + bytes_in(map_.corners) +
         bytes_in(branches_) + bytes_in(vertex_costs_);
}

}  // namespace vrimmel
