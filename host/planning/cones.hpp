// Visibility cones on a convex mesh. Their rays are integer vectors, so every test is exact.
//
//        left ray   ______
//     root <======|  polygon \      A cone enters a polygon by one side, and leaves it
//        right ray |__________/     as one cone through each of the sides that it falls on.
//
// A Viewer receives what a cone meets:
//   bool wants(const PolygonSide&);             whether to look across that side
//   void pass(const Cone&);              a cone that goes on
//   void see(uint32_t vertex, Point);    a vertex that a path can turn at
#pragma once

#include <bit>

#include "planning/convex_mesh.hpp"

namespace vrimmel {

/// Never of zero width, and less than a straight angle.
struct Cone {
  Point right;
  Point left;
  uint32_t entry;  ///< The side of the polygon ahead that it comes through.
};

template <class Viewer>
void spread(const ConvexMesh& mesh, Point root, const Cone& cone, Viewer& viewer) {
  const PolygonSide* side = &mesh.side(mesh.side(cone.entry).next);
  Point right = cone.right;
  for (bool is_spent = false;;) {
    const PolygonSide& next = mesh.side(side->next);
    const Point ray = next.at - root;
    if (const int64_t past_right = exact_cross(cone.right, ray); past_right >= 0) {
      const int64_t past_left = exact_cross(cone.left, ray);
      if (past_right > 0 && !is_spent) {
        if (viewer.wants(*side)) viewer.pass({right, past_left < 0 ? ray : cone.left, side->twin});
        right = ray;
      }
      if (past_left > 0 || side->next == cone.entry) return;
      // More vertices may follow on the left ray itself.
      is_spent = past_left == 0;
      if (next.vertex != kNoNode) viewer.see(next.vertex, next.at);
    }
    side = &next;
  }
}

/// Emits cones in all directions from a root inside the polygon or on its outline.
template <class Viewer>
void emit_cones_all_round(const ConvexMesh& mesh, Point root, uint32_t polygon, Viewer& viewer) {
  for (uint32_t i = mesh.first_side(polygon); i < mesh.first_side(polygon + 1); ++i) {
    const PolygonSide& side = mesh.side(i);
    const Cone cone{side.at - root, mesh.side(side.next).at - root, side.twin};
    if (side.vertex != kNoNode) viewer.see(side.vertex, side.at);
    if (exact_cross(cone.right, cone.left) > 0 && viewer.wants(side)) viewer.pass(cone);
  }
}

/// Positive if a reflex vertex hit by `ray` hides an area (its shadow) on the ray's left, negative
/// if on its right, and zero if the ray runs into the wall or comes out of it.
inline int shadow_side(const MeshVertex& vertex, Point ray) {
  const int64_t before = exact_cross(ray, vertex.previous - vertex.at);
  const int64_t after = exact_cross(ray, vertex.next - vertex.at);
  if (before > 0 && after >= 0) return 1;
  return before <= 0 && after < 0 ? -1 : 0;
}

/// The ray that bounds the cones into a shadow, rotated just past `ray`. That keeps a line which
/// grazes corners on both of its sides, without a cone of zero width.
inline Point edge_of_shadow(Point ray, int hand) {
  const auto size = static_cast<uint32_t>(std::max(std::abs(ray.x), std::abs(ray.y)));
  const Point nudge{std::clamp(ray.y, -1, 1), -std::clamp(ray.x, -1, 1)};
  return ray * (1 << std::max(std::countl_zero(size) - 2, 0)) + nudge * hand;
}

/// Emits cones from a reflex vertex into the area that it hides from `ray`.
template <class Viewer>
void emit_cones_into_shadow(const ConvexMesh& mesh, uint32_t vertex, Point ray, Viewer& viewer) {
  const MeshVertex& corner = mesh.mesh().vertices()[vertex];
  const int hand = shadow_side(corner, ray);
  if (hand == 0) return;
  const Point limit = edge_of_shadow(ray, hand);

  // From the wall round to the ray, polygon by polygon and side by side.
  const std::span<const uint32_t> fan = mesh.fan_of(vertex);
  for (size_t i = 0; i < fan.size(); ++i) {
    const uint32_t out = fan[hand < 0 ? i : fan.size() - 1 - i];
    const auto onward = [&](uint32_t side) {
      return hand < 0 ? mesh.side(side).next : mesh.previous_side(side);
    };
    uint32_t near = onward(out);
    for (uint32_t far = onward(near);; near = std::exchange(far, onward(far))) {
      const PolygonSide& lit = mesh.side(near);
      if (lit.vertex != kNoNode) viewer.see(lit.vertex, lit.at);
      if (far == out) break;
      const Point first = lit.at - corner.at;
      const Point second = mesh.side(far).at - corner.at;
      const int64_t inside = exact_cross(limit, second) * hand;
      const Point last = inside > 0 ? second : limit;
      const PolygonSide& side = hand < 0 ? lit : mesh.side(far);
      if (exact_cross(second, first) != 0 && viewer.wants(side)) {
        viewer.pass(hand < 0 ? Cone{first, last, side.twin} : Cone{last, first, side.twin});
      }
      if (inside <= 0) return;
    }
  }
}

/// Expands cones from one root until walls end them all, and calls `see` for each visible vertex.
template <class See, class Enter>
class VisibilitySweep {
 public:
  /// `enter` is called with each cone and the polygon that it enters.
  VisibilitySweep(const ConvexMesh& mesh, See on_vertex, Enter on_cone)
      : mesh_(mesh), see_(on_vertex), enter_(on_cone) {}

  /// `root` must lie in `polygon`.
  void look(Point root, uint32_t polygon) {
    emit_cones_all_round(mesh_, root, polygon, *this);
    while (!open_.empty()) {
      const Cone cone = open_.back();
      open_.pop_back();
      enter_(cone, mesh_.side(cone.entry).polygon);
      spread(mesh_, root, cone, *this);
    }
  }

  static bool wants(const PolygonSide& side) { return side.twin != kNoNode; }
  void pass(const Cone& cone) { open_.push_back(cone); }
  void see(uint32_t vertex, Point at) { see_(vertex, at); }

 private:
  const ConvexMesh& mesh_;
  See see_;
  Enter enter_;
  std::vector<Cone> open_;
};

inline bool holds(const Cone& cone, Point ray) {
  return exact_cross(cone.right, ray) >= 0 && exact_cross(cone.left, ray) <= 0;
}

}  // namespace vrimmel
