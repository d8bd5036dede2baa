#include "gl/objects.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <stdexcept>

namespace vrimmel::viewer::gl {

Texture::Texture() : Name(glGenTextures, glDeleteTextures) {
  glBindTexture(GL_TEXTURE_2D, *this);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void Texture::fill(GLenum format, glm::ivec2 size, const float* values) const {
  glBindTexture(GL_TEXTURE_2D, *this);
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.x, size.y, 0, GL_RED, GL_FLOAT,
               values);
}

void attribute(GLuint index, int count, size_t stride, size_t offset, GLuint divisor) {
  const bool is_colour = count == 0;
  glEnableVertexAttribArray(index);
  glVertexAttribPointer(index, is_colour ? 4 : count, is_colour ? GL_UNSIGNED_BYTE : GL_FLOAT,
                        is_colour ? GL_TRUE : GL_FALSE, static_cast<GLsizei>(stride),
                        std::bit_cast<const void*>(offset));
  glVertexAttribDivisor(index, divisor);
}

Program::Program(std::string_view prelude, std::string_view vertex, std::string_view fragment)
    : name_(glCreateProgram()) {
  std::string log;
  std::array<char, 2048> part{};
  for (const auto& [kind, body] :
       {std::pair(GL_VERTEX_SHADER, vertex), {GL_FRAGMENT_SHADER, fragment}}) {
    const std::string source = fmt::format("#version 330 core\n{}\n{}", prelude, body);
    const char* const letters = source.c_str();
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &letters, nullptr);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, part.size(), nullptr, part.data());
    log += part.data();
    glAttachShader(name_, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(name_);
  GLint linked = 0;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked != 0) return;
  glGetProgramInfoLog(name_, part.size(), nullptr, part.data());
  glDeleteProgram(name_);
  throw std::runtime_error(
      fmt::format("{} refused a shader: {}{}", renderer_name(), log, part.data()));
}

void Program::set(const char* uniform, float value) const {
  glUniform1f(glGetUniformLocation(name_, uniform), value);
}

void Program::set(const char* uniform, glm::vec2 value) const {
  glUniform2f(glGetUniformLocation(name_, uniform), value.x, value.y);
}

void Program::set(const char* uniform, glm::vec4 value) const {
  glUniform4fv(glGetUniformLocation(name_, uniform), 1, &value.x);
}

void Program::set(const char* uniform, std::span<const glm::vec3> values) const {
  glUniform3fv(glGetUniformLocation(name_, uniform), static_cast<GLsizei>(values.size()),
               &values.front().x);
}

void Program::set(const char* uniform, const glm::mat4& value) const {
  glUniformMatrix4fv(glGetUniformLocation(name_, uniform), 1, GL_FALSE, &value[0].x);
}

Target::Target(glm::ivec2 size, int samples) : size_(size) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  const auto attach = [&](GLuint buffer, GLenum format, GLenum place) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER,
                                     samples > 1 ? std::min(samples, integer(GL_MAX_SAMPLES)) : 0,
                                     format, size.x, size.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, buffer);
  };
  attach(colour_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
  attach(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error(
        fmt::format("{} cannot draw {}x{} pixels. Use a smaller --size, or --antialias 1",
                    renderer_name(), size.x, size.y));
  }
}

void Target::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, size_.x, size_.y);
}

int integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

std::string renderer_name() {
  return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

bool is_software() {
  return renderer_name().starts_with("llvmpipe") || renderer_name().starts_with("softpipe");
}

}  // namespace vrimmel::viewer::gl
