// Reading and checking a building's floors and connectors.
#pragma once

#include "scenario/load_shapes.hpp"

namespace vrimmel {

/// Reads `[geometry]` or the floors, which come before all other shapes.
void read_plan(const Entry& root, ShapeReader& shapes, Scenario& scenario);

/// Reads a group's speeds on stairs and ramps.
void read_slope_speeds(const Entry& table, Group& group);

/// Checks all that needs no geometry. Throws InputError.
void validate_floors(const Scenario& scenario);

}  // namespace vrimmel
