#pragma once

#include "window/controls.hpp"

namespace vrimmel::viewer {

/// The panels lie to the right of the picture and below it.
class Panels {
 public:
  /// Sets up the Gui's style.
  explicit Panels(float scale);

  glm::ivec2 picture_size(glm::ivec2 window_size) const;

  /// Draws into the current ImGui frame.
  void draw(Controls& controls, glm::ivec2 window_size) const;

 private:
  glm::ivec2 thickness_;
};

}  // namespace vrimmel::viewer
