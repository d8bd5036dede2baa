// The options that may settle what a file leaves open, the likeliest first. Reader tries them.
#pragma once

#include "plans/features.hpp"
#include "plans/source.hpp"

namespace vrimmel::plans {

/// Whether a drawing's layer may hold the floor or the walls, unlike furniture, doors or lettering.
bool may_be_structure(const Feature& layer);

std::vector<PlanOptions> likely_selections(const Chosen& features, Format format, Purpose purpose);
std::vector<PlanOptions> likely_levels(const Chosen& features);

}  // namespace vrimmel::plans
