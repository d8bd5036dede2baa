#include <fmt/format.h>

#include <tuple>

#include "bake/crowd.hpp"
#include "bake/members.hpp"

namespace vrimmel {
namespace {

/// Goal maps give the same routes as the exact navmesh planners, and are cheaper to follow.
bool needs_own_paths(const Group& group) {
  if (!group.planner) return false;
  const PlannerSettings& planner = *group.planner;
  const bool is_limited = planner.weight || planner.max_open || planner.max_cost;
  return is_limited ||
         (planner.kind != PlannerKind::navmesh && planner.kind != PlannerKind::goal_map);
}

class GoalGiver {
 public:
  GoalGiver(std::span<const Exit> exits, Router& router, std::vector<std::string>& warnings)
      : exits_(exits), router_(router), warnings_(warnings) {}

  void give(std::span<const Members> crowd) {
    for (const Members& members : crowd) count_point_goals(members);
    for (const Members& members : crowd) give_goals(members);
    for (const Members& members : crowd) give_planners(members);
  }

 private:
  struct PointGoal {
    size_t people = 0;
    std::optional<uint32_t> shared;
  };

  static InputError goal_error(const Members& members, size_t row, const std::string& message) {
    const bool is_own = !members.group.starts.empty() && members.group.starts[row].goal;
    return is_own ? members.messages.error_in_row(row, message) : members.error("goal", message);
  }

  static bool has_point_goals(const Members& members) {
    return std::holds_alternative<Position>(*members.part.goal) ||
           std::ranges::any_of(members.group.starts,
                               [](const Start& start) { return start.goal.has_value(); });
  }

  void count_point_goals(const Members& members) {
    if (!has_point_goals(members)) return;
    const uint32_t level = members.goal_level();
    for (size_t row = 0; row < members.agents.size(); ++row) {
      const std::optional<Position> point = members.point_goal(row);
      if (!point) continue;
      if (!members.plan.locate(*point, level)) {
        throw goal_error(
            members, row,
            fmt::format("the goal {} {}", to_text(*point),
                        router_.access_classes().why_outside(members.access_class, *point, level)));
      }
      PointGoal& goal = point_goals_[{point->x, point->y, level, members.class_of(row),
                                      !members.group.journey.empty()}];
      if (!needs_own_paths(members.group)) ++goal.people;
    }
  }

  uint32_t goal_at(const Members& members, size_t row, Position point, uint32_t level) {
    const Agent& agent = members.agents[row];
    const bool is_on_journey = !members.group.journey.empty();
    PointGoal& known =
        point_goals_.at({point.x, point.y, level, members.class_of(row), is_on_journey});
    const bool wants_map =
        members.group.planner && members.group.planner->kind == PlannerKind::goal_map;
    if (known.shared && !needs_own_paths(members.group)) return *known.shared;
    const bool shared =
        !needs_own_paths(members.group) && (wants_map || known.people >= kMinAgentsForGoalMap);
    const auto goal = router_.goals().add_point(members.plan.locate(point, level).value_or(Place{}),
                                                members.class_of(row), {shared, is_on_journey});
    if (!goal) throw goal_error(members, row, no_space_at(point, agent.params.radius));
    if (shared) known.shared = goal;
    return *goal;
  }

  void give_goals(const Members& members) {
    std::map<RouteClass, uint32_t> common;
    const uint32_t level = has_point_goals(members) ? members.goal_level() : 0;
    for (size_t row = 0; row < members.agents.size(); ++row) {
      Agent& agent = members.agents[row];
      if (const std::optional<Position> point = members.point_goal(row)) {
        agent.params.goal = goal_at(members, row, *point, level);
        continue;
      }
      const auto [known, is_new] = common.try_emplace(members.class_of(row), 0);
      if (is_new)
        known->second = add_common_goal(*members.part.goal, exits_, known->first, router_);
      agent.params.goal = known->second;
    }
  }

  void give_planners(const Members& members) {
    const std::optional<PlannerSettings>& settings = members.group.planner;
    if (!settings || !needs_own_paths(members.group)) return;
    if (members.part.first == 0 && settings->kind == PlannerKind::grid_dfs && !settings->smooth) {
      warnings_.emplace_back(members.messages
                                 .error("planner",
                                        "the paths of grid-dfs can wind through every cell. Add "
                                        "smooth = true, or choose another planner")
                                 .what());
    }
    if (members.part.first == 0) {
      planner_ = router_.replanner().add_planner(
          {*settings, members.messages.name(), members.messages.origin("planner")});
    }
    for (Agent& agent : members.agents) {
      if (!router_.goals()[agent.params.goal].is_routed()) continue;
      agent.params.goal = router_.goals().with_planner(agent.params.goal, planner_);
      router_.replanner().prepare(agent.params.goal, warnings_);
    }
  }

  std::span<const Exit> exits_;
  Router& router_;
  std::vector<std::string>& warnings_;
  std::map<std::tuple<double, double, uint32_t, RouteClass, bool>, PointGoal> point_goals_;
  uint32_t planner_ = 0;  ///< That of the group in hand.
};

}  // namespace

void give_goals(std::span<const Members> crowd, std::span<const Exit> exits, Router& router,
                std::vector<std::string>& warnings) {
  GoalGiver(exits, router, warnings).give(crowd);
}

}  // namespace vrimmel
