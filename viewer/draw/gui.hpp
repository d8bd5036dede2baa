#pragma once

#include <imgui.h>

#include <glm/glm.hpp>

#include "playback/scenery.hpp"

namespace vrimmel::viewer {

/// Dear ImGui on the current GL context, with a font that covers the exit and group names.
class Gui {
 public:
  Gui(const Scenery& scenery, float font_size);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  static void begin_frame();
  /// Draws into the bound framebuffer.
  static void end_frame();

 private:
  ImVector<ImWchar> letters_;
};

inline ImVec2 to_im(glm::vec2 point) {
  return {point.x, point.y};
}

}  // namespace vrimmel::viewer
