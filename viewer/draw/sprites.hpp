#pragma once

#include "draw/look.hpp"

namespace vrimmel::viewer {

/// A point sprite for an agent too small on screen to be drawn as a mesh. Units are pixels.
struct Sprite {
  glm::vec2 middle;
  float depth;
  float radius;
  /// For a disc, the unit heading. Otherwise the vector from the middle to the head.
  glm::vec2 axis;
  Rgba colour;
};

class Sprites {
 public:
  enum class Shape : std::uint8_t {
    dot,     ///< From afar.
    disc,    ///< From above, with a heading.
    pawn,    ///< Upright, with legs and a head.
    shadow,  ///< A soft capsule, for a mask of half the picture's size.
  };

  /// The largest distance that a sprite may extend from its middle, in pixels.
  static constexpr int kLongestReach = 128;

  Sprites();

  /// Leaves the viewport changed.
  void draw(Shape shape, std::span<const Sprite> sprites, const ViewProjection& lens) const;

 private:
  gl::VertexArray layout_;
  gl::Buffer buffer_;
  std::array<gl::Program, 4> programs_;
};

}  // namespace vrimmel::viewer
