#include "routing/anchors.hpp"

#include <algorithm>

#include "passes/aim.hpp"

namespace vrimmel {
namespace {

constexpr double kDeepestNiche = 10.0;  // m

template <class Accept>
std::optional<Place> nearest_that(const Navmesh& mesh, Point point, double metres, Accept accept) {
  for (const Place& place : mesh.places_near(point, metres)) {
    if (accept(place)) return place;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Place> nearest_fitting_place(const Plan& plan, const RouteMesh& mesh, float clearance,
                                           Place point) {
  if (const std::optional<Place> place = mesh.locate(point.point)) return place;
  return nearest_that(mesh, point.point, 3.0 * clearance,
                      [&](Place near) { return in_sight(plan.mesh().view(), point, near.point); });
}

Place nearest_place(const RouteMesh& mesh, Point point) {
  std::optional<Place> place = mesh.locate(point);
  if (!place) place = nearest_that(mesh, point, kDeepestNiche, [](Place) { return true; });
  return place.value_or(Place{mesh.triangles().front().corner[0], 0});
}

bool Anchors::sees(uint32_t goal, Place standing, Point point) const {
  return in_sight(access_classes_[goals_[goal].access_class].mesh().view(), standing, point) &&
         std::ranges::none_of(closed_doors_, [&](Segment door) {
           return crosses(door.start, door.end, standing.point, point);
         });
}

Place Anchors::standing_place(const Agent& agent) const {
  return {agent.body.position, agent.nav.triangle - access_classes_.first_triangle(
                                                        goals_[agent.params.goal].access_class)};
}

std::optional<Place> Anchors::find(Place standing, uint32_t goal) const {
  const RouteMesh& mesh = goals_.mesh_of(goal).mesh;
  const auto is_seen = [&](Place place) { return sees(goal, standing, place.point); };
  std::optional<Place> anchor = mesh.locate(standing.point);
  if (!anchor) {
    anchor =
        nearest_that(mesh, standing.point, kOffNavmesh * goals_[goal].clearance,
                     [&](Place place) { return goals_.leads_to(goal, place) && is_seen(place); });
  }
  if (!anchor) anchor = nearest_that(mesh, standing.point, kDeepestNiche, is_seen);
  return anchor && goals_.leads_to(goal, *anchor) ? anchor : std::nullopt;
}

std::optional<Place> Anchors::find(const Agent& agent) const {
  return find(standing_place(agent), agent.params.goal);
}

std::optional<Place> Anchors::find_on(const RouteMesh& mesh, const Agent& agent) const {
  const Place standing = standing_place(agent);
  if (const std::optional<Place> place = mesh.locate(standing.point)) return place;
  return nearest_that(mesh, standing.point, kDeepestNiche,
                      [&](Place place) { return sees(agent.params.goal, standing, place.point); });
}

}  // namespace vrimmel
