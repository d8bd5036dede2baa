#include "bake/router.hpp"

#include <algorithm>
#include <utility>

#include "passes/route.hpp"
#include "planning/goal_map_builder.hpp"

namespace vrimmel {
namespace {

/// The shrunken plan rounds corners with chords, which cut inside the true arc by up to this.
constexpr float kClearancePerRadius = 1.05F;

/// The first of the places near `standing` that is in its sight and that `accept` takes.
template <class Accept>
std::optional<Place> nearest_in_sight(const Plan& plan, const Navmesh& mesh, Place standing,
                                      double metres, Accept accept) {
  for (const Place& place : mesh.places_near(standing.point, metres)) {
    if (accept(place) && in_sight(plan.mesh().view(), standing, place.point)) return place;
  }
  return std::nullopt;
}

bool any_place(Place /*place*/) {
  return true;
}

}  // namespace

RadiusClasses::RadiusClasses(std::vector<float> radii) {
  constexpr size_t kFewEnough = 4;
  constexpr float kClassWidth = 1.12F;
  std::ranges::sort(radii, std::greater<>());
  radii.erase(std::ranges::unique(radii).begin(), radii.end());
  for (const float radius : radii) {
    if (classes_.empty() || radii.size() <= kFewEnough || radius * kClassWidth < classes_.back()) {
      classes_.push_back(radius);
    }
  }
  std::ranges::reverse(classes_);
}

float RadiusClasses::clearance_for(float radius) const {
  return *std::ranges::lower_bound(classes_, radius) * kClearancePerRadius;
}

Router::Router(const Plan& plan, std::vector<Shape> exits, const Workers& workers)
    : plan_(plan), workers_(workers), exits_(std::move(exits)) {}

const Shape& Router::room_for(float clearance) {
  if (!rooms_.contains(clearance)) rooms_.emplace(clearance, plan_.shape().grown(-clearance));
  return rooms_.at(clearance);
}

const Router::Mesh& Router::mesh_for(float clearance, bool with_exits) {
  const std::pair key(clearance, with_exits);
  if (const auto found = meshes_.find(key); found != meshes_.end()) return found->second;
  const Shape& room = room_for(clearance);
  std::vector<Shape> cuts;
  for (size_t i = 0; with_exits && i < exits_.size(); ++i) {
    // No centre can enter a strip along a wall, so such an exit is reached by touching it.
    constexpr double kSliver = 1e-4;  // m2
    const bool is_strip = room.within(exits_[i]).square_metres() < kSliver;
    cuts.push_back(is_strip ? exits_[i].within(plan_.shape()).grown(clearance + 0.005) : exits_[i]);
  }
  RouteMesh mesh(room, cuts);
  const uint32_t first = std::exchange(triangle_count_, triangle_count_ + mesh.triangles().size());
  return meshes_.emplace(key, Mesh{std::move(mesh), std::move(cuts), first}).first->second;
}

uint32_t Router::add_unrouted(GoalKind kind, Vec2 direction) {
  goals_.push_back({kind, 0.0F, 0, 0, 0, {0, 0}, direction});
  targets_.emplace_back();
  return static_cast<uint32_t>(goals_.size() - 1);
}

uint32_t Router::add_routed(GoalKind kind, float clearance, const Target& target) {
  goals_.push_back({kind, clearance, target.mesh->first_triangle, 0, 0, target.point.point, {}});
  targets_.push_back(target);
  return static_cast<uint32_t>(goals_.size() - 1);
}

uint32_t Router::add_exits(std::vector<uint32_t> exits, float clearance) {
  std::ranges::sort(exits);
  const auto [known, is_new] = exit_goals_.try_emplace({exits, clearance}, 0);
  if (!is_new) return known->second;

  const Mesh& mesh = mesh_for(clearance, true);
  ExitSet& set = exit_sets_.emplace_back();
  set.reachable_pieces.assign(mesh.mesh.piece_count(), false);
  for (const uint32_t exit : exits) {
    for (const int32_t triangle : mesh.mesh.triangles_in(mesh.exits[exit])) {
      set.triangles.push_back(triangle);
      set.reachable_pieces[mesh.mesh.piece_of(triangle)] = true;
    }
  }
  std::ranges::sort(set.triangles);
  set.triangles.erase(std::ranges::unique(set.triangles).begin(), set.triangles.end());
  const auto index = static_cast<uint32_t>(exit_sets_.size() - 1);
  return known->second = add_routed(GoalKind::exits, clearance, {&mesh, {}, index});
}

std::optional<uint32_t> Router::add_point(Place point, float clearance, bool shared) {
  const Mesh& mesh = mesh_for(clearance, false);
  std::optional<Place> place = mesh.mesh.locate(point.point);
  // A goal against a wall or in a corner moves out to where a body fits.
  if (!place) place = nearest_in_sight(plan_, mesh.mesh, point, 3.0 * clearance, any_place);
  if (!place) return std::nullopt;
  return add_routed(shared ? GoalKind::shared_point : GoalKind::own_point, clearance,
                    {&mesh, *place, 0});
}

bool Router::leads_to(uint32_t goal, Place anchor) const {
  const Target& target = targets_[goal];
  const uint32_t piece = target.mesh->mesh.piece_of(anchor.triangle);
  return goals_[goal].kind == GoalKind::exits
             ? exit_sets_[target.exit_set].reachable_pieces[piece]
             : piece == target.mesh->mesh.piece_of(target.point.triangle);
}

std::optional<Place> Router::anchor_for(Place standing, uint32_t goal) const {
  constexpr double kDeepestNiche = 10.0;  // m
  const RouteMesh& mesh = targets_[goal].mesh->mesh;
  const auto leads_there = [&](Place place) { return leads_to(goal, place); };
  std::optional<Place> anchor = mesh.locate(standing.point);
  if (!anchor) {
    anchor =
        nearest_in_sight(plan_, mesh, standing, kStrayed * goals_[goal].clearance, leads_there);
  }
  if (!anchor) anchor = nearest_in_sight(plan_, mesh, standing, kDeepestNiche, any_place);
  return anchor && leads_there(*anchor) ? anchor : std::nullopt;
}

void Router::plan_paths(std::span<const Agent* const> agents) {
  std::vector<PathQuery> queries;
  for (const Agent* agent : agents) {
    const Target& target = targets_[agent->traits.goal];
    queries.push_back(
        {&target.mesh->mesh, {agent->anchor, agent->progress.route_triangle}, target.point});
  }
  const std::vector<Path> found = find_paths(queries, workers_);
  for (size_t i = 0; i < found.size(); ++i) {
    Goal& goal = goals_[agents[i]->traits.goal];
    corners_in_use_ += found[i].size() - goal.count;
    goal.first = static_cast<uint32_t>(paths_.size());
    goal.count = static_cast<uint32_t>(found[i].size());
    paths_.insert(paths_.end(), found[i].begin(), found[i].end());
  }
}

void Router::plan_routes(Scene& scene) {
  scene.route_meshes.resize(triangle_count_);
  for (const auto& [key, mesh] : meshes_) {
    std::ranges::copy(mesh.mesh.triangles(), scene.route_meshes.begin() + mesh.first_triangle);
  }

  std::vector<uint32_t> shared;
  for (uint32_t i = 0; i < goals_.size(); ++i) {
    if (goals_[i].is_routed() && goals_[i].kind != GoalKind::own_point) shared.push_back(i);
  }
  std::vector<GoalMaps> maps(shared.size());
  workers_.for_ranges(shared.size(), 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Target& target = targets_[shared[i]];
      maps[i] = goals_[shared[i]].kind == GoalKind::exits
                    ? map_to_exits(target.mesh->mesh, exit_sets_[target.exit_set].triangles)
                    : map_to_point(target.mesh->mesh, target.point);
    }
  });
  for (size_t i = 0; i < shared.size(); ++i) {
    goals_[shared[i]].first = append_map(scene.maps, std::exchange(maps[i], {}));
  }

  std::vector<const Agent*> own;
  const auto consider = [&](const Agent& agent) {
    if (goals_[agent.traits.goal].kind == GoalKind::own_point) own.push_back(&agent);
  };
  for (const Agent& agent : scene.agents) consider(agent);
  for (const Entrant& entrant : scene.entrants) consider(entrant.agent);
  plan_paths(own);
  scene.goals = goals_;
  scene.paths = paths_;
}

/// Drops the paths that have been replaced, once they are most of the pool.
bool Router::compact_paths() {
  if (paths_.size() <= 2 * corners_in_use_) return false;
  std::vector<Corner> kept;
  kept.reserve(corners_in_use_);
  for (Goal& goal : goals_) {
    if (goal.kind != GoalKind::own_point) continue;
    const auto first = paths_.begin() + std::exchange(goal.first, kept.size());
    kept.insert(kept.end(), first, first + goal.count);
  }
  paths_ = std::move(kept);
  return true;
}

void Router::replan(Backend& backend) {
  std::vector<RouteRequest> requests = backend.route_requests();
  if (requests.empty()) return;
  std::ranges::sort(requests, {},
                    [](const RouteRequest& request) { return request.agent.traits.id; });

  std::vector<const Agent*> own;
  for (RouteRequest& request : requests) {
    Agent& agent = request.agent;
    // Somebody squeezed into a pocket with no way out keeps their anchor, and heads back to it.
    const Place anchor =
        anchor_for({agent.body.position, agent.progress.triangle}, agent.traits.goal)
            .value_or(Place{agent.anchor, agent.progress.route_triangle});
    agent.anchor = anchor.point;
    agent.progress.route_triangle = anchor.triangle;
    if (goals_[agent.traits.goal].kind == GoalKind::own_point) own.push_back(&agent);
  }
  const size_t unchanged = paths_.size();
  plan_paths(own);
  const bool compacted = compact_paths();
  backend.update_paths(paths_, compacted ? 0 : unchanged);
  if (compacted) backend.update_goals(goals_);

  std::vector<RouteUpdate> updates;
  updates.reserve(requests.size());
  for (const auto& [slot, agent] : requests) {
    const Goal& goal = goals_[agent.traits.goal];
    updates.push_back(
        {slot, {agent.anchor, agent.progress.route_triangle}, goal.first, goal.count});
  }
  backend.update_routes(updates);
}

}  // namespace vrimmel
