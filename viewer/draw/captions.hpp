#pragma once

#include "draw/look.hpp"

namespace vrimmel::viewer {

/// Draws the time, agent count, legend, scale bar and exit names into the current ImGui frame. The
/// picture starts at the top left corner of ImGui's display.
void draw_captions(const Scenery& scenery, const Shot& shot, const Style& style,
                   const ViewProjection& lens, const Pose* marked = nullptr);

}  // namespace vrimmel::viewer
