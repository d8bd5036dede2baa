#include "bake/router.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bake/planners.hpp"
#include "passes/route.hpp"
#include "planning/mesh_planners.hpp"
#include "scenario/wording.hpp"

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

Router::Router(Layers& layers, std::vector<Shape> exits, const Workers& workers)
    : layers_(layers), workers_(workers), exits_(std::move(exits)) {}

const Shape& Router::room_for(RouteClass kind) {
  if (!rooms_.contains(kind))
    rooms_.emplace(kind, layers_[kind.layer].shape().grown(-kind.clearance));
  return rooms_.at(kind);
}

Router::Mesh& Router::mesh_for(RouteClass kind, bool with_exits) {
  const std::pair key(kind, with_exits);
  if (const auto found = meshes_.find(key); found != meshes_.end()) return found->second;
  const Shape& room = room_for(kind);
  std::vector<Shape> cuts;
  for (size_t i = 0; with_exits && i < exits_.size(); ++i) {
    // No centre can enter a strip along a wall, so such an exit is reached by touching it.
    constexpr double kSliver = 1e-4;  // m2
    const bool is_strip = room.within(exits_[i]).square_metres() < kSliver;
    cuts.push_back(is_strip
                       ? exits_[i].within(layers_[kind.layer].shape()).grown(kind.clearance + 0.005)
                       : exits_[i]);
  }
  RouteMesh mesh(room, cuts, layers_.costs());
  const uint32_t first = std::exchange(triangle_count_, triangle_count_ + mesh.triangles().size());
  return meshes_.emplace(key, Mesh{std::move(mesh), std::move(cuts), first}).first->second;
}

uint32_t Router::add_goal(const Goal& goal, const Target& target) {
  goals_.push_back(goal);
  targets_.push_back(target);
  return static_cast<uint32_t>(goals_.size() - 1);
}

uint32_t Router::add_unrouted(GoalKind kind, Vec2 direction, uint32_t layer) {
  return add_goal({kind, 0.0F, 0, 0, 0, 0, {0, 0}, direction, layer}, {});
}

uint32_t Router::add_routed(GoalKind goal, RouteClass kind, const Target& target) {
  return add_goal({goal,
                   kind.clearance,
                   target.mesh->first_triangle,
                   0,
                   0,
                   0,
                   target.point.point,
                   {},
                   kind.layer},
                  target);
}

uint32_t Router::add_exits(std::vector<uint32_t> exits, RouteClass kind) {
  std::ranges::sort(exits);
  const auto [known, is_new] = exit_goals_.try_emplace({exits, kind}, 0);
  if (!is_new) return known->second;

  Mesh& mesh = mesh_for(kind, true);
  known->second =
      add_routed(GoalKind::exits, kind, {&mesh, {}, static_cast<uint32_t>(exit_sets_.size())});
  ExitSet set{known->second, {}, std::vector<bool>(mesh.mesh.piece_count(), false)};
  for (const uint32_t exit : exits) {
    for (const int32_t triangle : mesh.mesh.triangles_in(mesh.exits[exit])) {
      set.triangles.push_back(triangle);
      set.reachable_pieces[mesh.mesh.piece_of(triangle)] = true;
    }
  }
  std::ranges::sort(set.triangles);
  set.triangles.erase(std::ranges::unique(set.triangles).begin(), set.triangles.end());
  exit_sets_.push_back(std::move(set));
  return known->second;
}

std::optional<uint32_t> Router::add_point(Place point, RouteClass kind, bool shared) {
  Mesh& mesh = mesh_for(kind, false);
  std::optional<Place> place = mesh.mesh.locate(point.point);
  // A goal against a wall or in a corner moves out to where a body fits.
  if (!place)
    place =
        nearest_in_sight(layers_[kind.layer], mesh.mesh, point, 3.0 * kind.clearance, any_place);
  if (!place) return std::nullopt;
  return add_routed(shared ? GoalKind::shared_point : GoalKind::own_point, kind,
                    {&mesh, *place, 0});
}

uint32_t Router::add_choice(PlannerChoice choice) {
  choices_.push_back(std::move(choice));
  return static_cast<uint32_t>(choices_.size() - 1);
}

uint32_t Router::with_planner(uint32_t goal, uint32_t choice, std::vector<std::string>& warnings) {
  if (goals_[goal].kind == GoalKind::exits) {
    exit_sets_[targets_[goal].exit_set].has_paths = true;
    goal = add_goal(Goal(goals_[goal]), Target(targets_[goal]));
    goals_[goal].kind = GoalKind::own_exits;
  }
  targets_[goal].choice = choice;
  Mesh& mesh = *targets_[goal].mesh;
  if (std::unique_ptr<Planner>& planner = mesh.chosen[choice]; !planner) {
    const Footing footing{layers_, goals_[goal].layer, mesh.mesh,
                          goals_[goal].clearance + 2.0 * kMetresPerTick};
    planner = make_planner(choices_[choice].settings, footing, choices_[choice].origin, warnings);
  }
  return goal;
}

bool Router::leads_to(uint32_t goal, Place anchor) const {
  const Target& target = targets_[goal];
  const uint32_t piece = target.mesh->mesh.piece_of(anchor.triangle);
  return goals_[goal].is_exits() ? exit_sets_[target.exit_set].reachable_pieces[piece]
                                 : piece == target.mesh->mesh.piece_of(target.point.triangle);
}

std::optional<Place> Router::anchor_for(Place standing, uint32_t goal) const {
  constexpr double kDeepestNiche = 10.0;  // m
  const RouteMesh& mesh = targets_[goal].mesh->mesh;
  const Plan& plan = layers_[goals_[goal].layer];
  const auto leads_there = [&](Place place) { return leads_to(goal, place); };
  std::optional<Place> anchor = mesh.locate(standing.point);
  if (!anchor) {
    anchor = nearest_in_sight(plan, mesh, standing, kStrayed * goals_[goal].clearance, leads_there);
  }
  if (!anchor) anchor = nearest_in_sight(plan, mesh, standing, kDeepestNiche, any_place);
  return anchor && leads_there(*anchor) ? anchor : std::nullopt;
}

/// On the way to exits, that is where the shortest way enters the nearest.
Place Router::end_of_path(const Target& target, Place start) const {
  constexpr double kRounding = 0.001;  // m
  if (target.mesh->exits.empty()) return target.point;
  Route shortest;
  if (const auto& tree = exit_sets_[target.exit_set].tree) tree->find(start, shortest);
  if (shortest.turns.empty()) return start;
  for (const Place& place :
       target.mesh->mesh.places_near(nearest_point(shortest.turns.back().at), kRounding)) {
    if (target.mesh->mesh.piece_of(place.triangle) == target.mesh->mesh.piece_of(start.triangle))
      return place;
  }
  return start;
}

/// A chosen planner that gives up is an error at first. Later the exact one stands in for it, so
/// that nobody is stranded by a push.
void Router::plan_paths(std::span<const Agent* const> agents, bool is_first) {
  std::vector<std::vector<Corner>> found(agents.size());
  std::vector<std::string_view> gave_up(agents.size());
  workers_.for_ranges(agents.size(), 4, [&](size_t begin, size_t end) {
    Route route;
    for (size_t i = begin; i < end; ++i) {
      const Target& target = targets_[agents[i]->traits.goal];
      const Place start{agents[i]->anchor, agents[i]->progress.route_triangle};
      const Place goal = end_of_path(target, start);
      route.clear();
      if (target.choice != kNoNode)
        target.mesh->chosen.at(target.choice)->find(start, {&goal, 1}, route);
      gave_up[i] = route.reason;
      if (route.verdict != Verdict::found) target.mesh->exact->find(start, {&goal, 1}, route);
      if (route.verdict != Verdict::found)
        throw std::logic_error("no route leads on from an anchor");
      found[i] = OwnPaths::corners_of(target.mesh->mesh, route);
    }
  });
  for (size_t i = 0; i < agents.size(); ++i) {
    const uint32_t goal = agents[i]->traits.goal;
    if (is_first && !gave_up[i].empty()) {
      const PlannerChoice& choice = choices_[targets_[goal].choice];
      throw InputError(
          choice.origin,
          fmt::format("{}: {} gave up on the way from {}: {}. Change its settings, or choose "
                      "another planner",
                      choice.group, name_of(choice.settings.kind),
                      to_text(layers_[0].position_of(agents[i]->body.position)), gave_up[i]));
    }
    paths_.replace(goals_[goal], found[i]);
  }
}

void Router::build_maps(Scene& scene) {
  std::vector<uint32_t> shared;
  for (uint32_t i = 0; i < goals_.size(); ++i) {
    if (goals_[i].is_routed() && !goals_[i].has_path()) shared.push_back(i);
  }
  std::vector<std::optional<GoalTree>> trees(workers_.slots());
  const auto build = [&](size_t i, size_t slot) {
    const Target& target = targets_[shared[i]];
    trees[slot] = goals_[shared[i]].is_exits()
                      ? map_to_exits(target.mesh->mesh, exit_sets_[target.exit_set].triangles)
                      : map_to_point(target.mesh->mesh, target.point);
  };
  workers_.in_order(shared.size(), build, [&](size_t i, size_t slot) {
    Goal& goal = goals_[shared[i]];
    if (const std::optional<GoalTree>& tree = trees[slot])
      goal.map = append_map(scene.maps, tree->map(), shared.size() - i);
    if (!goal.is_exits()) return;
    ExitSet& set = exit_sets_[targets_[shared[i]].exit_set];
    if (set.has_paths) set.tree = std::move(trees[slot]);
  });
  for (uint32_t i = 0; i < goals_.size(); ++i) {
    if (goals_[i].is_exits()) goals_[i].map = goals_[exit_sets_[targets_[i].exit_set].goal].map;
  }
}

void Router::plan_routes(Scene& scene) {
  scene.route_meshes.resize(triangle_count_);
  for (const auto& [key, mesh] : meshes_) {
    std::ranges::copy(mesh.mesh.triangles(), scene.route_meshes.begin() + mesh.first_triangle);
  }
  build_maps(scene);

  std::vector<const Agent*> own;
  const auto consider = [&](const Agent& agent) {
    if (!goals_[agent.traits.goal].has_path()) return;
    own.push_back(&agent);
    const Target& target = targets_[agent.traits.goal];
    Mesh& mesh = *target.mesh;
    if (!mesh.exact) mesh.exact = make_interval_planner({&mesh.mesh, {}});
    // Only now: preprocessing may change which of two equal paths is found.
    (target.choice == kNoNode ? mesh.exact : mesh.chosen.at(target.choice))->expect(1);
  };
  for (const Agent& agent : scene.agents) consider(agent);
  for (const Entrant& entrant : scene.entrants) consider(entrant.agent);
  plan_paths(own, true);
  scene.goals = goals_;
  scene.paths = paths_.corners();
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
    const int32_t triangle =
        agent.progress.triangle - layers_.first_triangle(goals_[agent.traits.goal].layer);
    const Place anchor = anchor_for({agent.body.position, triangle}, agent.traits.goal)
                             .value_or(Place{agent.anchor, agent.progress.route_triangle});
    agent.anchor = anchor.point;
    agent.progress.route_triangle = anchor.triangle;
    if (goals_[agent.traits.goal].has_path()) own.push_back(&agent);
  }
  const size_t unchanged = paths_.corners().size();
  plan_paths(own, false);
  const bool compacted = paths_.compact(goals_);
  backend.update_paths(paths_.corners(), compacted ? 0 : unchanged);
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
