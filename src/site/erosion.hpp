// Where the centre of a body can be.
#pragma once

#include "site/plan.hpp"

namespace vrimmel {

/// The plan eroded by `clearance` metres. It still reaches the seams that are wide enough.
Shape eroded_plan(const Plan& plan, double clearance, const Workers& workers = Workers::serial());

/// The seams of that shape, in the building's order. Those that it lacks have no length.
std::vector<Segment> eroded_seams(const Plan& plan, double clearance);

/// Narrow strips over all seams.
Shape strips_over_seams(const Plan& plan);

}  // namespace vrimmel
