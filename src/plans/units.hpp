// Which unit a file's coordinates are in, judged by the size of the plan and of its doors.
#pragma once

#include "plans/features.hpp"
#include "plans/source.hpp"

namespace vrimmel::plans {

/// Empty if the options give neither a scale nor a unit of length.
std::optional<double> metres_per_unit_in(const PlanOptions& options);

std::string name_of_unit(double metres);

/// As in "30 by 20".
std::string size_text(const Bounds& extent, double factor = 1.0);

/// One set of options for each unit of length, the likeliest first.
std::vector<PlanOptions> likely_units(const Features& features, const Bounds& extent);

/// Many CAD users never change the default unit. Throws Undecided if that of a drawing is not
/// plausible, and returns a warning if it is in doubt.
std::string check_drawing_unit(const Features& features, const Bounds& extent,
                               const Source& source);

}  // namespace vrimmel::plans
