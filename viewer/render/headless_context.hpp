#pragma once

namespace vrimmel::viewer {

/// A current OpenGL 3.3 context that needs no display: on a GPU if EGL finds one, or else in
/// software.
class HeadlessContext {
 public:
  /// Throws std::runtime_error, with the remedy.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  void* display_ = nullptr;
};

}  // namespace vrimmel::viewer
