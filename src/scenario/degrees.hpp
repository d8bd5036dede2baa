#pragma once

#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// On a plan that has a place on the Earth, converts the groups' starts and point goals that were
/// written as longitude and latitude, and adds a warning. Such a point lands on the plan when it
/// is converted, which one in metres does only by a chance of about one in a million.
void convert_points_in_degrees(Scenario& scenario);

}  // namespace vrimmel
