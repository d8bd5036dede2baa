// The selected agent. Both functions draw into the current ImGui frame.
#pragma once

#include "window/controls.hpp"

namespace vrimmel::viewer {

/// Draws a ring around the agent, its route, and lines to its neighbours.
void mark_selection(const Controls& controls, const ViewProjection& lens);

/// Shows the agent's state, and its half-planes in velocity space, in the current panel.
void describe_selection(Controls& controls);

}  // namespace vrimmel::viewer
