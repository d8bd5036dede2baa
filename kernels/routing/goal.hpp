// An agent's goal, and the next leg toward it, which every kind of route provides.
//
// Routes lie on a route mesh: the navmesh eroded by the agent's radius, so that any line in it has
// clearance. Agents move on the full navmesh and may stand outside the route mesh, so each has an
// anchor, the nearest point on the route mesh, from which its route is looked up.
#pragma once

#include "mesh/walk.hpp"

namespace vrimmel {

enum class GoalKind : uint8_t {
  none,
  direction,     ///< Walk in a fixed direction for ever.
  exits,         ///< Follow a shared map, and leave the run on entering an exit.
  own_exits,     ///< Follow a per-agent path, and leave the run on entering an exit.
  shared_point,  ///< Follow a shared map, and stay at its end.
  own_point,     ///< Follow a per-agent path, and stay at its end.
};

struct Goal {
  GoalKind kind;
  bool is_stop;     ///< An intermediate stop of a journey, which does not count as arrival.
  float clearance;  ///< By how much the route mesh is shrunk.
  uint32_t mesh;    ///< The route mesh's first triangle.
  uint32_t map;     ///< The map's first region.
  uint32_t first;   ///< The path's first corner.
  uint32_t count;   ///< The path's corners, the goal included.
  Point point;
  Vec2 direction;
  uint32_t access_class;  ///< Selects the navmesh: there is one for each set of closed regions.
  /// For exits, where their list begins in World::exit_lists. For a point, its gathering.
  uint32_t destination;

  VRIMMEL_HD bool is_routed() const { return kind >= GoalKind::exits; }
  VRIMMEL_HD bool is_point() const { return kind >= GoalKind::shared_point; }
  VRIMMEL_HD bool is_exits() const { return is_routed() && !is_point(); }
  VRIMMEL_HD bool has_path() const {
    return kind == GoalKind::own_exits || kind == GoalKind::own_point;
  }
};

/// Somewhere to head for in a straight line: a corner of the route mesh, or the goal.
struct alignas(16) Corner {
  Point at;
  /// For the edge of an exit through `at`, a normal that points out of the exit; otherwise zero.
  Point edge_normal;
  Vec2 onward;  ///< The direction of the next leg; zero at a point goal.
  float remaining;
  /// How wide the route mesh is here, signed: positive when the route turns left around the
  /// corner, negative when right, and zero at a cost portal or the goal.
  float passage;

  VRIMMEL_FIELDS(at, edge_normal, onward, remaining, passage)
};

/// The part of a route that lies straight ahead.
struct Leg {
  Vec2 direction;
  float length;     ///< To the next corner.
  float remaining;  ///< To the goal.
  float passage;    ///< As in Corner.
  Vec2 onward;
};

VRIMMEL_HD Vec2 offset_to(const Corner& corner, Point from) {
  const Point normal = corner.edge_normal;
  if (normal == Point{0, 0}) return offset_between(from, corner.at);
  const float share = static_cast<float>(exact_dot(normal, corner.at - from)) /
                      static_cast<float>(exact_dot(normal, normal));
  return offset_between(Point{0, 0}, normal) * share;
}

VRIMMEL_HD Leg leg_to(const Corner& corner, Point from) {
  constexpr float kOnTheCorner = 0.005F;  // Nearer, the direction to it is mostly rounding.
  const Vec2 offset = offset_to(corner, from);
  const float distance = length(offset);
  return {distance > kOnTheCorner ? offset * (1.0F / distance) : corner.onward, distance,
          distance + corner.remaining, corner.passage, corner.onward};
}

}  // namespace vrimmel
