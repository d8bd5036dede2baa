// Binds people to goals during a run.
#pragma once

#include <functional>

#include "routing/router.hpp"

namespace vrimmel {

/// Turns a fault with one of several people, counted from 0, into the error to throw.
using RowError = std::function<InputError(size_t row, const std::string& fault)>;

/// Gives each agent a goal and an anchor, on the layer that `access_classes` has for them. `goals`
/// has one for all or one for each. It adds goals to the router, also if it throws InputError.
void bind_to_goals(std::span<Agent> agents, std::span<const uint32_t> access_classes,
                   std::span<const Destination> goals, std::span<const Exit> exits, Router& router,
                   const RowError& row_error);

}  // namespace vrimmel
