#pragma once

#include <filesystem>

#include "stage/camera.hpp"

namespace vrimmel::viewer {

/// A camera that moves smoothly through keyframes, and never overshoots one.
class CameraTrack {
 public:
  /// `start` supplies the values that the first keyframe omits. Throws InputError.
  CameraTrack(const std::filesystem::path& file, const Camera& start, const Scenery& scenery);

  Camera at(double time) const;

 private:
  struct Key {
    double time;
    Camera camera;
  };

  template <class Read>
  float blend(size_t next, double time, Read read) const;

  std::vector<Key> keys_;
};

}  // namespace vrimmel::viewer
