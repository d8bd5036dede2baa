#pragma once

#include "draw/look.hpp"

namespace vrimmel::viewer {

/// The time, the head count, the legend, the scale bar and the exits' names, in the current frame
/// of the Gui. The picture begins at the top left corner of its display.
void draw_captions(const Scenery& scenery, const Shot& shot, const Style& style, const Lens& lens,
                   const Pose* marked = nullptr);

}  // namespace vrimmel::viewer
