// Assigns goals to agents during a run.
#pragma once

#include <functional>

#include "routing/router.hpp"

namespace vrimmel {

/// Builds the error to throw for the agent at index `row` of an edit's list.
using RowError = std::function<InputError(size_t row, const std::string& fault)>;

/// Gives each agent a goal and an anchor in its entry of `access_classes`. `goals` holds one for
/// all or one per agent, and `floor` is that of those that are points. Goals added to the router
/// stay there even if this throws InputError.
void assign_goals(std::span<Agent> agents, std::span<const uint32_t> access_classes,
                  std::span<const Destination> goals, std::string_view floor,
                  std::span<const Exit> exits, Router& router, const RowError& row_error);

}  // namespace vrimmel
