#include "bake/entries.hpp"

#include <algorithm>
#include <map>

#include "navmesh/navmesh.hpp"

namespace vrimmel {
namespace {

Vec2 first_direction(const Scene& scene, const Agent& agent) {
  const Goal& goal = scene.goals[agent.traits.goal];
  if (!goal.is_routed()) return goal.direction;
  if (goal.has_path()) return leg_to(scene.paths[goal.first], agent.anchor).direction;
  const GoalMapView maps{host_view(scene.maps.regions), host_view(scene.maps.sightlines),
                         host_view(scene.maps.corners)};
  return leg_on_map(maps, goal, {agent.anchor, agent.progress.route_triangle}).direction;
}

void queue_on_shared_spots(Scene& scene) {
  // Those before the latest few in a cell are waited for through them.
  constexpr size_t kLatest = 8;
  const double cell_size = 2.0 * scene.settings.greatest_radius * Frame::kTicks;
  std::map<std::pair<int32_t, int32_t>, std::vector<uint32_t>> latest_in_cell;
  for (uint32_t index = 0; index < scene.entrants.size(); ++index) {
    Entrant& entrant = scene.entrants[index];
    const Place place{entrant.agent.body.position, entrant.agent.progress.triangle};
    const Point cell = nearest_point(
        {std::floor(place.point.x / cell_size), std::floor(place.point.y / cell_size)});
    entrant.first_ahead = static_cast<uint32_t>(scene.entrants_ahead.size());
    for (int32_t around = 0; around < 9; ++around) {
      const auto found = latest_in_cell.find({cell.x + around % 3 - 1, cell.y + around / 3 - 1});
      if (found == latest_in_cell.end()) continue;
      for (const uint32_t earlier : found->second) {
        const Agent& other = scene.entrants[earlier].agent;
        if (distance_between(place.point, other.body.position) <
                entrant.agent.traits.radius + other.traits.radius &&
            in_sight(host_view(scene.plan), place, other.body.position)) {
          scene.entrants_ahead.push_back(earlier);
        }
      }
    }
    entrant.ahead_count = static_cast<uint32_t>(scene.entrants_ahead.size()) - entrant.first_ahead;

    std::vector<uint32_t>& latest = latest_in_cell[{cell.x, cell.y}];
    if (latest.size() == kLatest) latest.erase(latest.begin());
    latest.push_back(index);
  }
}

}  // namespace

void schedule_entries(Scene& scene) {
  std::ranges::stable_sort(scene.entrants, {}, &Entrant::step);
  queue_on_shared_spots(scene);
  for (Entrant& entrant : scene.entrants) {
    const Traits& traits = entrant.agent.traits;
    const auto& minds = scene.program.minds;
    const float cruise =
        minds.empty() ? traits.speed : minds[static_cast<size_t>(traits.id) - 1].cruise;
    entrant.agent.body.velocity =
        first_direction(scene, entrant.agent) * std::min(cruise, traits.speed);
  }
}

}  // namespace vrimmel
