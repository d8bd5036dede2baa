#pragma once

#include <string>

#include "vrimmel/simulation.hpp"

namespace vrimmel {

/// An SVG of a crowd on its plan, coloured by group, with exits and doors in their state at that
/// time. Agents whose dots would coincide are drawn once, which bounds the SVG's size.
std::string draw_crowd(const RunDescription& run, const Snapshot& crowd);

}  // namespace vrimmel
