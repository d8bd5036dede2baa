// What the steps of making a crowd share.
#pragma once

#include "bake/parties.hpp"
#include "routing/router.hpp"
#include "scenario/messages.hpp"
#include "scenario/trips.hpp"

namespace vrimmel {

/// The agents of one part of a group.
struct Members {
  const Group& group;
  GroupPart part;
  GroupMessages messages;
  std::span<Agent> agents;
  uint32_t access_class;
  const Plan& plan;  ///< The plan of that access class.
  const RadiusClasses& classes;

  std::optional<Position> point_goal(size_t row) const {
    if (!group.starts.empty() && group.starts[row].goal) return group.starts[row].goal;
    const auto* point = std::get_if<Position>(part.goal);
    return point != nullptr ? std::optional(*point) : std::nullopt;
  }
  InputError error(std::string_view key, const std::string& message) const {
    return part.trip != nullptr ? messages.error_in_trip(*part.trip, message)
                                : messages.error(key, message);
  }
  /// These throw InputError if the group names no floor that there is.
  uint32_t level() const {
    return plan.level_named(group.floor, messages.name(), messages.origin("floor"));
  }
  uint32_t goal_level() const {
    if (group.goal_floor.empty()) return level();
    return plan.level_named(group.goal_floor, messages.name(), messages.origin("goal_floor"));
  }
  RouteClass class_of(size_t row) const {
    return {access_class, classes.clearance_for(agents[row].params.radius)};
  }
  const char* area_word() const { return part.trip != nullptr ? "origin" : "area"; }
};

/// Gives each agent its goal and its planner. Throws InputError.
void give_goals(std::span<const Members> crowd, std::span<const Exit> exits, Router& router,
                std::vector<std::string>& warnings);

/// Gives each agent a start from which it can reach its goal. Throws InputError.
void place_agents(std::span<const Members> crowd, const Scenario& scenario, const Parties& parties,
                  Router& router, std::vector<std::string>& warnings);

}  // namespace vrimmel
