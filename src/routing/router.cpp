#include "routing/router.hpp"

#include <algorithm>
#include <utility>

#include "passes/route.hpp"
#include "routing/planners.hpp"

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

RadiusClasses::RadiusClasses(std::vector<float> radii) {
  constexpr size_t kFewEnough = 4;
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

Shape reach_of(const Shape& area, const Shape& floor, const Shape& eroded, double clearance) {
  // No centre can enter a strip along a wall, so such an area is reached by touching it.
  constexpr double kSliver = 1e-4;  // m2
  const bool is_strip = eroded.within(area).square_metres() < kSliver;
  return is_strip ? area.within(floor).grown(clearance + 0.005) : area;
}

std::vector<uint32_t> exit_indices(std::span<const Exit> exits,
                                   const std::vector<std::string>& names) {
  std::vector<uint32_t> indices;
  indices.reserve(names.size());
  for (const std::string& name : names) {
    indices.push_back(std::ranges::find(exits, name, &Exit::name) - exits.begin());
  }
  return indices;
}

Router::Router(AccessClasses& access_classes, std::vector<Shape> areas, const Doors& doors,
               const Workers& workers)
    : access_classes_(access_classes),
      doors_(doors),
      workers_(workers),
      areas_(std::move(areas)),
      closures_(doors.all_open()) {}

const Shape& Router::eroded_area(RouteClass kind) {
  if (!eroded_areas_.contains(kind))
    eroded_areas_.emplace(kind, access_classes_[kind.access_class].shape().grown(-kind.clearance));
  return eroded_areas_.at(kind);
}

Router::Mesh Router::make_mesh(RouteClass kind, bool with_areas) {
  const Shape& eroded = eroded_area(kind);
  std::vector<Shape> areas;
  for (size_t i = 0; with_areas && i < areas_.size(); ++i)
    areas.push_back(
        reach_of(areas_[i], access_classes_[kind.access_class].shape(), eroded, kind.clearance));
  std::vector<Shape> cuts = areas;
  std::vector<Shape> leaves;
  for (size_t door = 0; door < closures_.doors.size(); ++door) {
    constexpr double kDoorstep = 0.3;  // m
    if (closures_.doors[door] == Access::open) continue;
    leaves.push_back(doors_.strip(door, 0.001).grown(kind.clearance));
    if (closures_.doors[door] == Access::later)
      cuts.push_back(doors_.strip(door, kind.clearance + kDoorstep));
  }
  RouteMesh mesh(leaves.empty() ? eroded : eroded.without(Shape::joining(leaves)), cuts,
                 access_classes_.costs());
  std::vector<Triangles> doorsteps;
  for (size_t i = areas.size(); i < cuts.size(); ++i)
    doorsteps.push_back(mesh.triangles_in(cuts[i]));
  return {kind, with_areas, std::move(mesh), std::move(areas), std::move(doorsteps)};
}

Router::Mesh& Router::mesh_for(RouteClass kind, bool with_areas) {
  const std::pair key(kind, with_areas);
  if (const auto found = meshes_.find(key); found != meshes_.end()) return found->second;
  return meshes_.emplace(key, make_mesh(kind, with_areas)).first->second;
}

uint32_t Router::add_goal(const Goal& goal, const Target& target) {
  goals_.push_back(goal);
  targets_.push_back(target);
  return static_cast<uint32_t>(goals_.size() - 1);
}

uint32_t Router::add_unrouted(GoalKind kind, Vec2 direction, uint32_t access_class) {
  return add_goal({kind, false, 0.0F, 0, 0, 0, 0, {0, 0}, direction, access_class, kNoGathering},
                  {});
}

uint32_t Router::add_routed(GoalKind goal, bool is_stop, const Target& target) {
  const RouteClass kind = target.mesh->kind;
  lacks_maps_ = lacks_maps_ || goal != GoalKind::own_point;
  return add_goal({goal,
                   is_stop,
                   kind.clearance,
                   0,
                   0,
                   0,
                   0,
                   target.point.point,
                   {},
                   kind.access_class,
                   kNoGathering},
                  target);
}

Access Router::access_to_area(uint32_t area) const {
  if (area < closures_.exits.size()) return closures_.exits[area];
  const auto line = lines_.find(area);
  for (size_t door = 0; line != lines_.end() && door < closures_.doors.size(); ++door) {
    const auto cuts = [leaf = doors_.line(door)](Point from, Point to) {
      return crosses(leaf.start, leaf.end, from, to);
    };
    if (closures_.doors[door] == Access::never &&
        std::ranges::adjacent_find(line->second, cuts) != line->second.end()) {
      return Access::never;
    }
  }
  return Access::open;
}

Detours Router::detours_of(const GoalSet& goal_set) const {
  std::vector<Aim> aims;
  const auto add = [&](uint32_t area) {
    const Access access = access_to_area(area);
    if (access == Access::never) return;
    std::ranges::copy(
        goal_set.mesh->mesh.triangles_in(goal_set.mesh->areas[area]),
        std::back_inserter(access == Access::open ? aims.back().open : aims.back().later));
  };
  aims.emplace_back();
  for (const uint32_t area : goal_set.areas) add(area);
  // With everything open, a goal that is out of reach is a fault in the scenario.
  if (goal_set.use == AreaUse::exit && closures_ != doors_.all_open()) {
    aims.emplace_back();
    for (uint32_t exit = 0; exit < closures_.exits.size(); ++exit) add(exit);
  }
  return find_detours(goal_set.mesh->mesh, aims, goal_set.mesh->doorsteps);
}

uint32_t Router::add_areas(std::vector<uint32_t> areas, RouteClass kind, AreaUse use) {
  std::ranges::sort(areas);
  const auto [known, is_new] = area_goals_.try_emplace({areas, kind, use}, 0);
  if (!is_new) return known->second;

  Mesh& mesh = mesh_for(kind, true);
  known->second = add_routed(GoalKind::exits, use == AreaUse::stop,
                             {&mesh, {}, static_cast<uint32_t>(goal_sets_.size())});
  GoalSet& goal_set = goal_sets_.emplace_back(GoalSet{&mesh, std::move(areas), use});
  goal_set.detours = detours_of(goal_set);
  return known->second;
}

uint32_t Router::goal_set_for_point(Mesh& mesh, Place point) {
  const auto [known, is_new] =
      point_goal_sets_.try_emplace({&mesh, mesh.mesh.piece_of(point.triangle)}, goal_sets_.size());
  if (is_new) {
    lacks_maps_ = lacks_maps_ || doors_.has_timetables();
    const Aim aim{{point.triangle}, {}};
    goal_sets_.push_back(
        {&mesh, {}, AreaUse::stop, find_detours(mesh.mesh, {&aim, 1}, mesh.doorsteps)});
    std::erase(goal_sets_.back().detours.ends, point.triangle);  // Each point has its own route.
  }
  return known->second;
}

/// A goal against a wall or in a corner moves out to where a body fits.
std::optional<Place> Router::nearest_fitting_place(const Mesh& mesh, Place point) const {
  if (const std::optional<Place> place = mesh.mesh.locate(point.point)) return place;
  return nearest_that(mesh.mesh, point.point, 3.0 * mesh.kind.clearance,
                      [&](Place near) { return sees(mesh, point, near.point); });
}

/// Locates a point goal on the current version of its mesh.
void Router::settle_point(uint32_t goal) {
  Target& target = targets_[goal];
  const RouteMesh& mesh = target.mesh->mesh;
  std::optional<Place> place = mesh.locate(target.wanted);
  if (!place) place = nearest_that(mesh, target.wanted, kDeepestNiche, [](Place) { return true; });
  target.point = place.value_or(Place{mesh.triangles().front().corner[0], 0});
  target.goal_set = goal_set_for_point(*target.mesh, target.point);
  goals_[goal].point = target.point.point;
}

std::optional<uint32_t> Router::add_point(Place point, RouteClass kind, PointUse use) {
  Mesh& mesh = mesh_for(kind, use.is_on_journey);
  const std::optional<Place> place = nearest_fitting_place(mesh, point);
  if (!place) return std::nullopt;
  return add_routed(use.is_shared ? GoalKind::shared_point : GoalKind::own_point, use.is_stop,
                    {&mesh, *place, goal_set_for_point(mesh, *place), kNoNode, place->point});
}

uint32_t Router::add_choice(PlannerChoice choice) {
  choices_.push_back(std::move(choice));
  return static_cast<uint32_t>(choices_.size() - 1);
}

void Router::make_chosen_planner(uint32_t goal, std::vector<std::string>& warnings) {
  Mesh& mesh = *targets_[goal].mesh;
  std::unique_ptr<Planner>& planner = mesh.chosen[targets_[goal].choice];
  if (planner) return;
  const PlannerChoice& choice = choices_[targets_[goal].choice];
  const PlannerGeometry footing{access_classes_, mesh.kind.access_class,
                                mesh.mesh,       mesh.kind.clearance + 2.0 * kMetresPerTick,
                                nullptr,         closed_doors_};
  planner = make_planner(choice.settings, footing, choice.origin, warnings);
}

uint32_t Router::with_planner(uint32_t goal, uint32_t choice, std::vector<std::string>& warnings) {
  if (goals_[goal].kind == GoalKind::exits) {
    goal_sets_[targets_[goal].goal_set].has_paths = true;
    goal = add_goal(Goal(goals_[goal]), Target(targets_[goal]));
    goals_[goal].kind = GoalKind::own_exits;
  }
  targets_[goal].choice = choice;
  make_chosen_planner(goal, warnings);
  return goal;
}

std::vector<Triangle> Router::ground_of(uint32_t goal, uint32_t piece) const {
  const RouteMesh& mesh = mesh_of(goal);
  std::vector<Triangle> ground;
  for (const int32_t triangle : goal_sets_[targets_[goal].goal_set].detours.ends) {
    if (mesh.piece_of(triangle) == piece) ground.push_back(mesh.triangles()[triangle]);
  }
  return ground;
}

Access Router::access_to(uint32_t goal, Place anchor) const {
  return goal_sets_[targets_[goal].goal_set]
      .detours.access[mesh_of(goal).piece_of(anchor.triangle)];
}

bool Router::leads_to(uint32_t goal, Place anchor) const {
  return access_to(goal, anchor) != Access::never;
}

bool Router::sees(const Mesh& mesh, Place standing, Point point) const {
  return in_sight(access_classes_[mesh.kind.access_class].mesh().view(), standing, point) &&
         std::ranges::none_of(closed_doors_, [&](Segment door) {
           return crosses(door.start, door.end, standing.point, point);
         });
}

std::optional<Place> Router::anchor_for(Place standing, uint32_t goal) const {
  const Mesh& mesh = *targets_[goal].mesh;
  const auto is_seen = [&](Place place) { return sees(mesh, standing, place.point); };
  std::optional<Place> anchor = mesh.mesh.locate(standing.point);
  if (!anchor) {
    anchor = nearest_that(mesh.mesh, standing.point, kOffNavmesh * goals_[goal].clearance,
                          [&](Place place) { return leads_to(goal, place) && is_seen(place); });
  }
  if (!anchor) anchor = nearest_that(mesh.mesh, standing.point, kDeepestNiche, is_seen);
  return anchor && leads_to(goal, *anchor) ? anchor : std::nullopt;
}

Place Router::standing_place(const Agent& agent) const {
  return {agent.body.position, agent.nav.triangle - access_classes_.first_triangle(
                                                        goals_[agent.params.goal].access_class)};
}

/// An agent that is shut in has no route, but still needs an anchor.
Place Router::any_anchor_for(const Agent& agent) const {
  const Place standing = standing_place(agent);
  if (const std::optional<Place> anchor = anchor_for(standing, agent.params.goal)) return *anchor;
  const Mesh& mesh = *targets_[agent.params.goal].mesh;
  const std::vector<Place> near = mesh.mesh.places_near(standing.point, kDeepestNiche);
  const auto seen =
      std::ranges::find_if(near, [&](Place place) { return sees(mesh, standing, place.point); });
  if (seen != near.end()) return *seen;
  return near.empty() ? Place{mesh.mesh.triangles().front().corner[0], 0} : near.front();
}

std::optional<Place> Router::late_anchor_for(const Agent& agent) const {
  if (closures_ == doors_.all_open() || mesh_of(agent.params.goal).triangles().empty())
    return anchor_for(standing_place(agent), agent.params.goal);
  return any_anchor_for(agent);
}

void Router::close(const Closures& closures, Scene& scene) {
  const bool doors_have_changed = std::exchange(closures_, closures).doors != closures.doors;
  closed_doors_.clear();
  for (size_t door = 0; door < closures.doors.size(); ++door) {
    if (closures.doors[door] != Access::open) closed_doors_.push_back(doors_.line(door));
  }
  for (auto& [key, mesh] : meshes_) {
    if (doors_have_changed) mesh = make_mesh(mesh.kind, mesh.has_areas);
    if (mesh.mesh.triangles().empty())
      throw InputError("the closed doors leave no room to stand in. Widen the plan");
  }

  // The goal sets of points are rebuilt, because the mesh's connected pieces may have changed.
  point_goal_sets_.clear();
  std::vector<GoalSet> before = std::exchange(goal_sets_, {});
  std::vector<uint32_t> renumbered(before.size());
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i].areas.empty()) continue;
    before[i].detours = detours_of(before[i]);
    renumbered[i] = static_cast<uint32_t>(goal_sets_.size());
    goal_sets_.push_back(std::move(before[i]));
  }
  for (uint32_t goal = 0; goal < goals_.size(); ++goal) {
    Target& target = targets_[goal];
    if (goals_[goal].is_exits()) target.goal_set = renumbered[target.goal_set];
    if (goals_[goal].is_point()) settle_point(goal);
    std::vector<std::string> given_already;
    if (target.choice != kNoNode) make_chosen_planner(goal, given_already);
  }

  for (Entrant& entrant : scene.entrants) {
    Agent& agent = entrant.agent;
    if (!goals_[agent.params.goal].is_routed()) continue;
    const Place anchor = any_anchor_for(agent);
    agent.anchor = anchor.point;
    agent.nav.route_triangle = anchor.triangle;
    agent.nav.wants_route = goals_[agent.params.goal].has_path() ? 1 : 0;
  }
  lay_out(scene);
  scene.goals = goals_;
  scene.paths = paths_.corners();
}

uint64_t Router::mesh_checksum() const {
  uint64_t sum = goals_.size();
  const auto add = [&](const Navmesh& mesh) {
    for (const Triangle& triangle : mesh.triangles()) {
      for (const Point corner : triangle.corner)
        sum = hash_with(sum, std::bit_cast<uint64_t>(corner));
    }
  };
  for (uint32_t access_class = 0; access_class < access_classes_.count(); ++access_class)
    add(access_classes_[access_class].mesh());
  for (const auto& [key, mesh] : meshes_) add(mesh.mesh);
  return sum;
}

}  // namespace vrimmel
