// Adds and drops goals during a run. The state after an edit depends only on the goals that are
// kept, so a run resumed with those goals continues identically.
#include <algorithm>
#include <set>

#include "routing/router.hpp"

namespace vrimmel {

std::optional<RouteClass> Router::class_near(uint32_t access_class, float radius) const {
  const float least = radius * kClearancePerRadius;
  const auto next = meshes_.lower_bound({{access_class, least}, false});
  if (next == meshes_.end()) return std::nullopt;
  const RouteClass kind = next->first.first;
  const bool is_near = kind.access_class == access_class && kind.clearance <= least * kClassWidth;
  return is_near ? std::optional(kind) : std::nullopt;
}

std::optional<uint32_t> Router::add_late_point(Place point, RouteClass kind, bool is_shared) {
  // Either mesh of the class will do, so none is made if there is one.
  const bool has_areas = meshes_.contains({kind, true}) && !meshes_.contains({kind, false});
  const std::optional<Place> place = nearest_fitting_place(mesh_for(kind, has_areas), point);
  if (!place) return std::nullopt;
  return recreate_goal(
      {is_shared ? GoalKind::shared_point : GoalKind::own_point, kind, has_areas, place->point});
}

LateGoal Router::describe_goal(uint32_t index) const {
  const Goal& goal = goals_[index];
  LateGoal recipe{goal.kind, {goal.access_class, goal.clearance}};
  recipe.direction = goal.direction;
  if (!goal.is_routed()) return recipe;
  const Target& target = targets_[index];
  recipe.has_areas = target.mesh->has_areas;
  recipe.point = target.wanted;
  recipe.exits = goal_sets_[target.goal_set].areas;
  return recipe;
}

uint32_t Router::recreate_goal(const LateGoal& recipe) {
  if (recipe.kind < GoalKind::exits)
    return add_unrouted(recipe.kind, recipe.direction, recipe.route.access_class);
  if (recipe.kind == GoalKind::exits) return add_areas(recipe.exits, recipe.route, AreaUse::exit);
  const uint32_t goal =
      add_routed(recipe.kind, false,
                 {&mesh_for(recipe.route, recipe.has_areas), {}, 0, kNoNode, recipe.point});
  settle_point(goal);
  return goal;
}

std::vector<uint32_t> Router::keep_goals(const std::vector<bool>& kept) {
  std::vector<uint32_t> renumbered(goals_.size(), kNoNode);
  uint32_t count = 0;
  for (uint32_t goal = 0; goal < goals_.size(); ++goal) {
    if (!kept[goal]) {
      paths_.replace(goals_[goal], {});
      continue;
    }
    goals_[count] = goals_[goal];
    targets_[count] = targets_[goal];
    renumbered[goal] = count++;
  }
  goals_.resize(count);
  targets_.resize(count);
  std::erase_if(area_goals_, [&](const auto& known) { return !kept[known.second]; });
  for (auto& [key, goal] : area_goals_) goal = renumbered[goal];
  drop_unused_goal_sets();
  return renumbered;
}

void Router::drop_unused_goal_sets() {
  std::vector<uint32_t> renumbered(goal_sets_.size(), kNoNode);
  std::vector<GoalSet> before = std::exchange(goal_sets_, {});
  std::set<const Mesh*> in_use;
  for (Target& target : targets_) {
    if (target.mesh == nullptr) continue;
    uint32_t& goal_set = renumbered[target.goal_set];
    if (goal_set == kNoNode) {
      goal_set = static_cast<uint32_t>(goal_sets_.size());
      goal_sets_.push_back(std::move(before[target.goal_set]));
      in_use.insert(target.mesh);
    }
    target.goal_set = goal_set;
  }
  std::erase_if(point_goal_sets_,
                [&](const auto& known) { return renumbered[known.second] == kNoNode; });
  for (auto& [key, goal_set] : point_goal_sets_) goal_set = renumbered[goal_set];
  std::erase_if(meshes_, [&](const auto& mesh) { return !in_use.contains(&mesh.second); });
}

void Router::publish(std::span<const Agent* const> newly_bound, Scene& scene) {
  lay_out_meshes(scene);
  if (lacks_maps_) build_maps(scene);
  for (uint32_t i = 0; i < goals_.size(); ++i) {
    if (goals_[i].is_routed() && goals_[i].kind != GoalKind::shared_point)
      goals_[i].map = goal_sets_[targets_[i].goal_set].map;
  }
  std::vector<const Agent*> own;
  std::ranges::copy_if(newly_bound, std::back_inserter(own),
                       [&](const Agent* agent) { return goals_[agent->params.goal].has_path(); });
  plan_paths(own, false);
  paths_.compact(goals_);
  scene.goals = goals_;
  scene.paths = paths_.corners();
}

void Router::forget_preprocessing() {
  for (auto& [key, mesh] : meshes_) {
    mesh.exact.reset();
    mesh.chosen.clear();
  }
}

}  // namespace vrimmel
