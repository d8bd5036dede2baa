// A validate function throws InputError, and a fault is a message with its remedy.
#pragma once

#include <span>

#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// Validates the doors, the exits, the stops and the measurements.
void validate_venue(const Scenario& scenario);

/// Validates a group's source, journey and exit choice.
void validate_journey_of(const Scenario& scenario, size_t index);

std::optional<std::string> window_fault(const std::optional<Window>& window);

/// What is wrong with a direction, or with a list of exits' names.
std::optional<std::string> goal_fault(std::span<const Exit> exits, const Destination& goal);

}  // namespace vrimmel
