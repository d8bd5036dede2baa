#pragma once

#include <glm/glm.hpp>
#include <string>
#include <vector>

struct GLFWwindow;

namespace vrimmel::viewer {

/// An input event. Positions are in pixels.
struct Event {
  enum class Kind : std::uint8_t { key, letter, press, release, move, scroll };

  Kind kind;
  int code = 0;  ///< A GLFW key or button code, or a letter's code point.
  bool shift = false;
  glm::vec2 place{0.0F};
  float amount = 0.0F;
};

/// A window with a current OpenGL 3.3 context.
class Window {
 public:
  /// Throws InputError if there is no display, and std::runtime_error if it has no OpenGL.
  explicit Window(glm::ivec2 size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  GLFWwindow* handle() const { return handle_; }
  glm::ivec2 size() const;
  float content_scale() const;
  bool is_closed() const;

  void set_title(const std::string& title);

  /// Returns the pending events in order. Waits up to `seconds`, or until any thread calls wake().
  std::vector<Event> events(double seconds);
  static void wake();
  void show_frame() const;

 private:
  void listen();
  void note(Event event);

  GLFWwindow* handle_ = nullptr;
  std::string title_;
  std::vector<Event> events_;
  glm::vec2 pointer_{0.0F};
};

}  // namespace vrimmel::viewer
