#include "draw/sprites.hpp"

namespace vrimmel::viewer {
namespace {

constexpr std::string_view kSpriteVertex = R"(
layout(location = 0) in vec4 place;  // The middle, depth and radius.
layout(location = 1) in vec2 given_axis;
layout(location = 2) in vec4 colour;
uniform vec4 to_viewport;
uniform float zoom;
flat out vec4 shape;  // The axis, radius and the point's size.
flat out vec4 tint;
void main() {
#if defined(DOT) || defined(DISC)
  float reach = place.w;
#else
  float reach = place.w + max(abs(given_axis.x), abs(given_axis.y));
#endif
  gl_PointSize = 2.0 * reach * zoom + 1.0;
  gl_Position = vec4(place.xy * to_viewport.xy + to_viewport.zw, place.z, 1.0);
  shape = vec4(given_axis, place.w, gl_PointSize / zoom);
  tint = colour;
})";

// Each shape works out how much of a pixel it covers, so it needs no multisampling.
constexpr std::string_view kSpriteFragment = R"(
uniform vec4 trousers;
uniform vec4 head;
flat in vec4 shape;
flat in vec4 tint;
out vec4 result;
float cover(float outside) { return clamp(0.5 - outside, 0.0, 1.0); }
void main() {
  vec2 at = (gl_PointCoord - 0.5) * shape.w;
  vec2 axis = shape.xy;
  float radius = shape.z;
#if defined(DOT)
  result = vec4(tint.rgb, tint.a * cover(length(at) - radius));
#elif defined(DISC)
  float from_rim = length(at) - radius;
  float ahead = dot(at, axis);
  float aside = abs(at.x * axis.y - at.y * axis.x);
  float detail = clamp(0.25 * radius - 0.7, 0.0, 1.0);
  float arrow = cover(max(0.92 * aside + 0.39 * (ahead - 0.9 * radius), -0.8 * ahead - 0.6 * aside - 0.04 * radius));
  float rim = cover(-from_rim - max(0.1 * radius, 0.6));
  vec3 contrast = vec3(dot(tint.rgb, vec3(0.3, 0.59, 0.11)) > 0.7 ? 0.15 : 1.0);
  vec3 body = mix(tint.rgb * (1.0 - 0.3 * rim * detail), contrast, 0.9 * arrow * detail);
  result = vec4(body, tint.a * cover(from_rim));
#else
  float along = clamp(dot(at, axis) / max(dot(axis, axis), 1e-4), -1.0, 1.0);
#if defined(SHADOW)
  result = vec4(cover(0.5 * (length(at - axis * along) - radius)));
#else
  float chest = cover(length(at - axis * clamp(along, 0.2, 0.52)) - radius);
  float legs = cover(length(at - axis * clamp(along, -0.9, 0.0)) - 0.7 * radius);
  float face = cover(length(at - axis) - 0.55 * radius);
  vec3 body = mix(mix(trousers.rgb, tint.rgb, chest / max(max(chest, legs), 1e-4)), head.rgb, face);
  // The smallest are all shirt, like the dots beyond them.
  result = vec4(mix(tint.rgb, 0.86 * body, clamp(radius - 0.9, 0.0, 1.0)), max(max(chest, legs), face));
#endif
#endif
})";

}  // namespace

Sprites::Sprites()
    : programs_{{{"#define DOT", kSpriteVertex, kSpriteFragment},
                 {"#define DISC", kSpriteVertex, kSpriteFragment},
                 {"", kSpriteVertex, kSpriteFragment},
                 {"#define SHADOW", kSpriteVertex, kSpriteFragment}}} {
  glBindVertexArray(layout_);
  glBindBuffer(GL_ARRAY_BUFFER, buffer_);
  gl::attribute(0, 4, sizeof(Sprite), offsetof(Sprite, middle));
  gl::attribute(1, 2, sizeof(Sprite), offsetof(Sprite, axis));
  gl::attribute(2, 0, sizeof(Sprite), offsetof(Sprite, colour));
}

void Sprites::draw(Shape shape, std::span<const Sprite> sprites, const ViewProjection& lens) const {
  if (sprites.empty()) return;
  // GL clips a point by its centre, so extend the viewport beyond the picture.
  const glm::vec2 whole = lens.size() + 2.0F * kLongestReach;
  const int shrink = shape == Shape::shadow ? 2 : 1;
  const glm::ivec2 viewport = (glm::ivec2(whole) + shrink - 1) / shrink;
  glViewport(-kLongestReach / shrink, -kLongestReach / shrink, viewport.x, viewport.y);

  const gl::Program& program = programs_[static_cast<size_t>(shape)];
  program.use();
  program.set("to_viewport",
              glm::vec4(2.0F, -2.0F, -lens.size().x, lens.size().y) / glm::vec4(whole, whole));
  program.set("zoom", 1.0F / static_cast<float>(shrink));
  program.set("trousers", channels(palette::kTrousers));
  program.set("head", channels(palette::kHead));
  glBindVertexArray(layout_);
  buffer_.fill(GL_ARRAY_BUFFER, sprites);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(sprites.size()));
}

}  // namespace vrimmel::viewer
