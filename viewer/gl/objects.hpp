// RAII wrappers of OpenGL 3.3 objects. Each needs a current context for its whole lifetime.
#pragma once

#include <epoxy/gl.h>

#include <glm/glm.hpp>
#include <span>
#include <string>
#include <string_view>

namespace vrimmel::viewer::gl {

/// Owns an OpenGL object name, which it creates and deletes with the given functions.
class Name {
 public:
  using Batch = void (*)(GLsizei, GLuint*);
  using ConstBatch = void (*)(GLsizei, const GLuint*);

  Name(Batch create, ConstBatch destroy) : destroy_(destroy) { create(1, &name_); }
  Name(const Name&) = delete;
  Name& operator=(const Name&) = delete;
  ~Name() { destroy_(1, &name_); }

  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
  ConstBatch destroy_;
};

struct VertexArray : Name {
  VertexArray() : Name(glGenVertexArrays, glDeleteVertexArrays) {}
};

struct Buffer : Name {
  Buffer() : Name(glGenBuffers, glDeleteBuffers) {}

  /// Leaves the buffer bound.
  template <class Range>
  void fill(GLenum target, const Range& values, GLenum use = GL_STREAM_DRAW) const {
    glBindBuffer(target, *this);
    glBufferData(target, static_cast<GLsizeiptr>(std::span(values).size_bytes()), std::data(values),
                 use);
  }
};

struct Texture : Name {
  /// Uses linear filtering, and clamps to the edge.
  Texture();
  /// `values` are floats of one channel, or null. Leaves the texture bound.
  void fill(GLenum format, glm::ivec2 size, const float* values = nullptr) const;
};

/// Points an attribute at floats in the bound buffer, or with `count` 0 at four bytes of colour.
void attribute(GLuint index, int count, size_t stride, size_t offset, GLuint divisor = 0);

class Program {
 public:
  /// `prelude` goes before both shaders.
  Program(std::string_view prelude, std::string_view vertex, std::string_view fragment);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { glDeleteProgram(name_); }

  void use() const { glUseProgram(name_); }
  // These need the program to be in use.
  void set(const char* uniform, float value) const;
  void set(const char* uniform, glm::vec2 value) const;
  void set(const char* uniform, glm::vec4 value) const;
  void set(const char* uniform, std::span<const glm::vec3> values) const;
  void set(const char* uniform, const glm::mat4& value) const;

 private:
  GLuint name_;
};

/// An offscreen framebuffer with colour and depth.
class Target {
 public:
  /// Throws std::runtime_error if the driver cannot make one so large.
  Target(glm::ivec2 size, int samples);

  glm::ivec2 size() const { return size_; }
  GLuint framebuffer() const { return framebuffer_; }
  void bind() const;

 private:
  glm::ivec2 size_;
  Name framebuffer_{glGenFramebuffers, glDeleteFramebuffers};
  Name colour_{glGenRenderbuffers, glDeleteRenderbuffers};
  Name depth_{glGenRenderbuffers, glDeleteRenderbuffers};
};

int integer(GLenum name);
std::string renderer_name();
bool is_software();

}  // namespace vrimmel::viewer::gl
