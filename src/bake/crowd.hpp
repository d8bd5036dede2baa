#pragma once

#include "routing/router.hpp"

namespace vrimmel {

/// From about this many people on, one map costs less than a path for each.
inline constexpr size_t kWorthAMap = 32;

double usual_radius(Model model);
std::vector<float> radii_of(std::span<const Agent> agents);

/// For a destination that is no point.
uint32_t add_common_goal(const Destination& goal, std::span<const Exit> exits, RouteClass kind,
                         Router& router);

// Faults, with their remedies.
std::string no_space_at(Position goal, float radius);
std::string no_way(const Destination& goal, const std::string& from, float radius, RouteClass kind);

/// Everybody in the scenario, by id, with a body, a place and a goal that they can reach. Throws
/// InputError for whoever cannot have one.
std::vector<Agent> make_crowd(const Scenario& scenario, Router& router,
                              std::vector<std::string>& warnings);

}  // namespace vrimmel
