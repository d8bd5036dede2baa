#include "render/headless_context.hpp"

#define EGL_NO_X11
#include <epoxy/egl.h>

#include <array>
#include <stdexcept>
#include <vector>

namespace vrimmel::viewer {
namespace {

/// The displays to try, in order: GPU devices, software devices, then Mesa's surfaceless platform.
std::vector<EGLDisplay> displays() {
  const auto has = [](const char* extension) {
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, extension);
  };
  std::vector<EGLDisplay> found;
  if (has("EGL_EXT_device_enumeration") && has("EGL_EXT_platform_device")) {
    std::array<EGLDeviceEXT, 32> devices{};
    EGLint count = 0;
    eglQueryDevicesEXT(devices.size(), devices.data(), &count);
    for (const bool software : {false, true}) {
      for (EGLint i = 0; i < count; ++i) {
        const char* extensions = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        if (software != (extensions != nullptr &&
                         epoxy_extension_in_string(extensions, "EGL_MESA_device_software")))
          continue;
        found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
      }
    }
  }
  if (has("EGL_MESA_platform_surfaceless")) {
    found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  }
  return found;
}

bool make_current_on(EGLDisplay display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE)
    return false;
  constexpr std::array<EGLint, 7> kCore33{EGL_CONTEXT_MAJOR_VERSION,
                                          3,
                                          EGL_CONTEXT_MINOR_VERSION,
                                          3,
                                          EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                          EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                          EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, kCore33.data());
  if (context != EGL_NO_CONTEXT &&
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE) {
    return true;
  }
  eglTerminate(display);
  return false;
}

}  // namespace

HeadlessContext::HeadlessContext() {
  for (EGLDisplay display : epoxy_has_egl() ? displays() : std::vector<EGLDisplay>{}) {
    if (!make_current_on(display)) continue;
    display_ = display;
    return;
  }
  throw std::runtime_error(
      "EGL has no driver that gives OpenGL 3.3. Install Mesa's, which needs no GPU: "
      "apt-get install libegl-mesa0 libgl1-mesa-dri");
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display_);
}

}  // namespace vrimmel::viewer
