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
  exits,         ///< Leave the run on entering an exit.
  own_exits,     ///< The same for one agent, whose group has a planner.
  shared_point,  ///< Stay at a point.
  own_point,     ///< The same for one agent.
};

inline constexpr uint32_t kNoIndex = ~0U;

struct Goal {
  GoalKind kind = GoalKind::none;
  bool is_stop = false;    ///< An intermediate stop of a journey, which does not count as arrival.
  bool on_graph = false;   ///< It has cost tables on the portal graph, and no shortest path map.
  bool has_path = false;   ///< Its one agent follows a list of corners.
  float clearance = 0.0F;  ///< By how much the route mesh is shrunk.
  uint32_t mesh = 0;       ///< The route mesh's first triangle.
  uint32_t map = 0;        ///< The map's first region, or the first page of the cost tables.
  uint32_t first = 0;      ///< The path's first corner.
  uint32_t count = 0;      ///< The path's corners, the goal included.
  Point point = {0, 0};
  Vec2 direction = {0.0F, 0.0F};
  uint32_t access_class = 0;  ///< Selects the navmesh: there is one for each set of closed regions.
  /// For exits, where their list begins in World::exit_lists. For a point, its gathering.
  uint32_t destination = kNoIndex;
  uint32_t graph = 0;    ///< The route mesh's portal graph.
  int32_t triangle = 0;  ///< The one that holds `point`.

  VRIMMEL_HD bool is_routed() const { return kind >= GoalKind::exits; }
  VRIMMEL_HD bool is_point() const { return kind >= GoalKind::shared_point; }
  VRIMMEL_HD bool is_exits() const { return is_routed() && !is_point(); }
  VRIMMEL_HD bool has_map() const {
    return is_routed() && !on_graph && kind != GoalKind::own_point;
  }
};

/// Whether a goal can be reached, given what is closed.
enum class Access : uint8_t {
  open,
  later,  ///< Only after a door or an exit has opened.
  never,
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
template <class F>
struct LegOf {
  Pair<F> direction;
  F length;     ///< To the next corner.
  F remaining;  ///< To the goal.
  F passage;    ///< As in Corner.
  Pair<F> onward;
};

using Leg = LegOf<float>;

/// What a map, a path or the portal graph knows of the route from a place.
struct RouteEstimate {
  static constexpr float kUnreachable = 1e30F;

  float cost = kUnreachable;  ///< In metres of the ground that the place is on.
  float remaining = 0.0F;     ///< In metres, to the goal or to the first closed door.
  uint32_t first = kNoIndex;  ///< The corner or node that it leads to. There is none at the goal.
  uint32_t exit = 0;          ///< Tells apart the areas of a goal that has several.
  bool waits = false;         ///< It leads to a closed door or exit.

  VRIMMEL_HD bool is_found() const { return cost < kUnreachable; }
};

/// Nearer to a corner than this many metres, the direction to it is mostly rounding.
inline constexpr float kOnTheCorner = 0.005F;

VRIMMEL_HD Vec2 offset_to(const Corner& corner, Point from) {
  const Point normal = corner.edge_normal;
  if (normal == Point{0, 0}) return offset_between(from, corner.at);
  const float share = static_cast<float>(exact_dot(normal, corner.at - from)) /
                      static_cast<float>(exact_dot(normal, normal));
  return offset_between(Point{0, 0}, normal) * share;
}

/// The corner itself, or the nearest point of an exit's edge.
VRIMMEL_HD Point point_reached(const Corner& corner, Point from) {
  return corner.edge_normal == Point{0, 0} ? corner.at : shifted(from, offset_to(corner, from));
}

/// The leg to a corner at `offset`. The other arguments are as in Corner.
template <class F>
VRIMMEL_HD LegOf<F> leg_along(Pair<F> offset, Pair<F> onward, F remaining, F passage) {
  const F distance = length(offset);
  return {select(distance > kOnTheCorner, offset * (1.0F / distance), onward), distance,
          distance + remaining, passage, onward};
}

VRIMMEL_HD Leg leg_to(const Corner& corner, Point from) {
  return leg_along(offset_to(corner, from), corner.onward, corner.remaining, corner.passage);
}

}  // namespace vrimmel
