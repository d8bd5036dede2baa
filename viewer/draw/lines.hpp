#pragma once

#include "draw/look.hpp"

namespace vrimmel::viewer {

/// Collects the lines of a layer, and draws them in one call.
class Lines {
 public:
  Lines();

  void add_navmesh(const Scenery& scenery);
  void add_wall_edges(const Scenery& scenery, float height, float opacity);
  void add_routes(const Shot& shot, const Scenery& scenery);
  void add_trails(const Shot& shot, Colouring colouring);

  /// Draws and clears the lines. `width` is in pixels at 720p, and grows with the picture.
  void draw(const ViewProjection& lens, float width);

 private:
  struct Vertex {
    glm::vec3 position;
    Rgba colour;
  };

  void add(glm::vec2 from, glm::vec2 to, Rgba colour, float height = 0.0F);

  std::vector<Vertex> vertices_;
  gl::VertexArray layout_;
  gl::Buffer buffer_;
  gl::Program program_;
};

}  // namespace vrimmel::viewer
