// A mesh's triangles merged into convex polygons (Hertel and Mehlhorn 1983), laid out for
// expanding visibility cones.
#pragma once

#include "planning/route_mesh.hpp"
#include "search/search.hpp"

namespace vrimmel {

/// An edge of a polygon, which lies to its left.
struct PolygonSide {
  Point at;  ///< Where it begins.
  uint32_t next;
  uint32_t twin;    ///< kNoNode where sight ends: at a wall, or where the cost changes.
  uint32_t vertex;  ///< At `at`; kNoNode unless a shortest path can turn there.
  uint32_t polygon;
  /// The polygons to which a path may lead across it: a range of numbers that wraps around.
  uint32_t first_beyond;
  uint32_t count_beyond;

  /// False for a wall, and for the only way into a dead end that the goal is not in.
  bool leads_to(uint32_t goal_polygon) const { return goal_polygon - first_beyond < count_beyond; }
};

/// Vertices keep the numbers that they have in the mesh, which must outlive this.
class ConvexMesh {
 public:
  explicit ConvexMesh(const RouteMesh& mesh);

  const RouteMesh& mesh() const { return mesh_; }
  const PolygonSide& side(uint32_t index) const { return sides_[index]; }
  uint32_t first_side(uint32_t polygon) const { return first_sides_[polygon]; }
  uint32_t previous_side(uint32_t index) const {
    const uint32_t polygon = sides_[index].polygon;
    return (index == first_sides_[polygon] ? first_sides_[polygon + 1] : index) - 1;
  }
  float cost_of(uint32_t polygon) const { return costs_[polygon]; }
  uint32_t polygon_of(int32_t triangle) const { return polygons_[triangle]; }

  /// The sides that begin at a vertex, counter-clockwise.
  std::span<const uint32_t> fan_of(uint32_t vertex) const {
    return std::span(fans_).subspan(first_of_fan_[vertex],
                                    first_of_fan_[vertex + 1] - first_of_fan_[vertex]);
  }

  /// Lists the polygons that contain a place: several if it is on an edge or a vertex.
  void polygons_holding(Place place, std::vector<uint32_t>& polygons) const;
  Ring outline_of(uint32_t polygon) const;
  size_t bytes() const;

 private:
  const RouteMesh& mesh_;
  std::vector<PolygonSide> sides_;
  std::vector<uint32_t> first_sides_;
  std::vector<float> costs_;
  std::vector<uint32_t> polygons_;
  std::vector<uint32_t> fans_;
  std::vector<uint32_t> first_of_fan_;
};

}  // namespace vrimmel
