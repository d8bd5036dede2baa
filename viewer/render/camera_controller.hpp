#pragma once

#include "stage/camera_track.hpp"
#include "stage/stage.hpp"

namespace vrimmel::viewer {

/// Holds, orbits, follows or tracks through a film's shots, which come in order.
class CameraController {
 public:
  /// Throws InputError.
  CameraController(const cli::RenderOptions& options, const Scenery& scenery, glm::ivec2 size);

  Camera frame(const Shot& shot);

  /// Throws InputError if somebody was to be followed, and was in no shot.
  void require_subject() const;

 private:
  Camera start_;
  std::optional<CameraTrack> track_;
  bool orbits_;
  double rate_;
  std::uint64_t shots_ = 0;
  std::optional<std::uint32_t> subject_;
  std::optional<glm::vec2> followed_;
};

}  // namespace vrimmel::viewer
