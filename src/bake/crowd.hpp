#pragma once

#include "bake/parties.hpp"
#include "routing/router.hpp"

namespace vrimmel {

/// From about this many agents on, one shared goal map costs less than a path per agent.
inline constexpr size_t kMinAgentsForGoalMap = 32;

double usual_radius(Model model);
std::vector<float> radii_of(std::span<const Agent> agents);

/// Adds a goal for any destination other than a point, and returns its index.
uint32_t add_common_goal(const Destination& goal, std::span<const Exit> exits, RouteClass kind,
                         Router& router);

// Error messages, with their remedies.
std::string no_space_at(Position goal, float radius);
std::string unreachable_message(const Destination& goal, const std::string& from, float radius,
                                RouteClass kind);

/// All the scenario's agents in id order, each with a body, a position and a reachable goal. Throws
/// InputError if an agent cannot be given these.
std::vector<Agent> make_crowd(const Scenario& scenario, const Parties& parties, Router& router,
                              std::vector<std::string>& warnings);

}  // namespace vrimmel
