#include "simulation/route_tracer.hpp"

namespace vrimmel {
namespace {

/// A goal map gives only the next corner, so it is queried again from just beyond each corner.
template <class Visit>
void follow_map(const GoalMaps& maps, const Goal& goal, const RouteMesh& mesh, Place place,
                Visit visit) {
  constexpr float kBeyond = 0.01F;  // m
  const GoalMapView view{host_view(maps.regions), host_view(maps.cones), host_view(maps.corners)};
  for (float remaining = 1e30F;;) {
    const Leg leg = leg_on_map(view, goal, place);
    if (leg.remaining >= remaining) return;
    remaining = leg.remaining;
    const Point corner = shifted(place.point, leg.direction * leg.length);
    visit(corner);
    if (leg.remaining <= leg.length) return;
    const std::vector<Place> beyond =
        mesh.places_near(shifted(corner, leg.onward * kBeyond), kBeyond);
    if (beyond.empty()) return;
    place = beyond.front();
  }
}

}  // namespace

std::vector<Position> trace_route(const Engine& engine, const Agent& agent) {
  const Router& router = engine.router();
  const Goal& goal = router.goal(agent.params.goal);
  if (!goal.is_routed() || agent.nav.status != Status::walking) return {};

  std::vector<Position> route;
  const auto add = [&](Point point) { route.push_back(engine.plan().position_of(point)); };
  add(agent.body.position);
  if (goal.has_path()) {
    for (const Corner& corner : router.path_to(goal).subspan(agent.nav.corner)) add(corner.at);
  } else {
    follow_map(engine.maps(), goal, router.mesh_of(agent.params.goal),
               {agent.anchor, agent.nav.route_triangle}, add);
  }
  return route;
}

}  // namespace vrimmel
