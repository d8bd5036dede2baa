// The person who was clicked on. Both functions draw into the current frame of the Gui.
#pragma once

#include "window/controls.hpp"

namespace vrimmel::viewer {

/// A ring around them in the picture, with their route and lines to their neighbours.
void mark_selection(const Controls& controls, const Lens& lens);

/// Their state, and their half-planes among all velocities, in the current panel.
void describe_selection(Controls& controls);

}  // namespace vrimmel::viewer
