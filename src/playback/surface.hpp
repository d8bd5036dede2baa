#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

namespace vrimmel {

/// Triangles, counter-clockwise from outside. z is up.
struct Surface {
  struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
    float material = 0.0F;  ///< For a figure: a Material.
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;

  std::uint32_t next_index() const { return static_cast<std::uint32_t>(vertices.size()); }
  void add(const Surface& other) {
    for (const std::uint32_t index : other.indices) indices.push_back(next_index() + index);
    vertices.insert(vertices.end(), other.vertices.begin(), other.vertices.end());
  }
  void add_quad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    indices.insert(indices.end(), {a, b, c, a, c, d});
  }
};

}  // namespace vrimmel
