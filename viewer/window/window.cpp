#include "window/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <utility>

#include "vrimmel/errors.hpp"

namespace vrimmel::viewer {
namespace {

std::string last_error() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  return reason != nullptr ? reason : "no reason given";
}

Window& owner_of(GLFWwindow* handle) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

}  // namespace

Window::Window(glm::ivec2 size) {
  if (glfwInit() == GLFW_FALSE) {
    throw InputError(
        fmt::format("there is no display to open a window on ({}). Run this on a desktop or "
                    "through `ssh -X`, or use `vrimmel render`, which needs none",
                    last_error()));
  }
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  handle_ = glfwCreateWindow(size.x, size.y, "Vrimmel", nullptr, nullptr);
  if (handle_ == nullptr) {
    const std::string reason = last_error();
    glfwTerminate();
    throw std::runtime_error(
        fmt::format("the display gives no OpenGL 3.3 ({}). Install a driver, such as "
                    "Mesa's: apt-get install libglx-mesa0 libgl1-mesa-dri",
                    reason));
  }
  glfwMakeContextCurrent(handle_);
  glfwSwapInterval(1);
  listen();
}

Window::~Window() {
  glfwTerminate();
}

void Window::listen() {
  using Kind = Event::Kind;
  glfwSetWindowUserPointer(handle_, this);
  glfwSetKeyCallback(handle_,
                     [](GLFWwindow* handle, int key, int /*scancode*/, int action, int held) {
                       if (action != GLFW_RELEASE)
                         owner_of(handle).note({Kind::key, key, (held & GLFW_MOD_SHIFT) != 0});
                     });
  // Character events follow the keyboard layout, while key events go by physical position.
  glfwSetCharCallback(handle_, [](GLFWwindow* handle, unsigned letter) {
    owner_of(handle).note({Kind::letter, static_cast<int>(letter)});
  });
  glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int held) {
    owner_of(handle).note(
        {action == GLFW_PRESS ? Kind::press : Kind::release, button, (held & GLFW_MOD_SHIFT) != 0});
  });
  glfwSetCursorPosCallback(handle_, [](GLFWwindow* handle, double x, double y) {
    Window& window = owner_of(handle);
    int width = 0;
    glfwGetWindowSize(handle, &width, nullptr);
    window.pointer_ = glm::vec2(x, y) * static_cast<float>(window.size().x) /
                      static_cast<float>(std::max(width, 1));
    window.note({Kind::move});
  });
  glfwSetScrollCallback(handle_, [](GLFWwindow* handle, double /*across*/, double up) {
    owner_of(handle).note({.kind = Kind::scroll, .amount = static_cast<float>(up)});
  });
}

void Window::note(Event event) {
  event.place = pointer_;
  events_.push_back(event);
}

glm::ivec2 Window::size() const {
  glm::ivec2 size;
  glfwGetFramebufferSize(handle_, &size.x, &size.y);
  return size;
}

float Window::content_scale() const {
  float scale = 1.0F;
  glfwGetWindowContentScale(handle_, &scale, nullptr);
  return scale;
}

bool Window::is_closed() const {
  return glfwWindowShouldClose(handle_) == GLFW_TRUE;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_, title.c_str());
}

std::vector<Event> Window::events(double seconds) {
  if (seconds > 0.0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(events_, {});
}

void Window::wake() {
  glfwPostEmptyEvent();
}

void Window::show_frame() const {
  glfwSwapBuffers(handle_);
}

}  // namespace vrimmel::viewer
