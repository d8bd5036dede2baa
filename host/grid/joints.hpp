#pragma once

#include "grid/moves.hpp"
#include "planning/planner.hpp"
#include "planning/sight.hpp"

namespace vrimmel {

/// Joins places, which may lie anywhere, to the centres of cells.
struct Joints {
  const Grid& grid;
  const RouteMesh* mesh;

  bool sees(Place from, Coordinates to) const {
    return mesh == nullptr || cross_straight(*mesh, from, nearest_point(to));
  }

  /// The place's own cell or, if that is blocked or hidden, the nearest visible free cell.
  std::optional<uint32_t> cell_for(Place place) const {
    constexpr int32_t kReach = 4;
    const Coordinates at = to_coordinates(place.point);
    std::optional<uint32_t> nearest = grid.free_cell_at(at);
    if (nearest && sees(place, grid.centre_of(grid.cell_of(*nearest)))) return nearest;
    nearest.reset();
    double least = kNoWay;
    for (int32_t y = -kReach; y <= kReach; ++y) {
      for (int32_t x = -kReach; x <= kReach; ++x) {
        const Point cell = grid.cell_at(at) + Point{x, y};
        const double distance = norm(grid.centre_of(cell) - at);
        if (!grid.has(cell) || !grid.is_free(grid.index_of(cell)) || distance >= least ||
            !sees(place, grid.centre_of(cell)))
          continue;
        least = distance;
        nearest = grid.index_of(cell);
      }
    }
    return nearest;
  }

  /// Returns what joining an end adds to the cost. `cell` moves one step on where that is possible,
  /// so that a route does not begin by going back to a centre.
  double join(Place end, Point& cell, Point onward) const {
    const Coordinates at = to_coordinates(end.point);
    const double rate = grid.cost_of(grid.index_of(cell));
    const Point way = onward - cell;
    const Point next = cell + sign_of(way);
    if (end.point == nearest_point(grid.centre_of(cell)) || cross(way, sign_of(way)) != 0 ||
        !sees(end, grid.centre_of(next))) {
      return rate * norm(grid.centre_of(cell) - at);
    }
    const double saved = norm(grid.centre_of(next) - grid.centre_of(std::exchange(cell, next)));
    return 0.5 * (rate + grid.cost_of(grid.index_of(next))) *
           (norm(grid.centre_of(next) - at) - saved);
  }

  /// Writes the route's turns and cost. On entry, `route.cost` is that of `cells`, in cell widths.
  void lay(Place start, std::vector<Point>& cells, Place goal, Route& route) const {
    route.turns.push_back({to_coordinates(start.point)});
    const Point way = cells.back() - cells.front();
    if (cells.size() <= 2 && way == sign_of(way) && sees(start, to_coordinates(goal.point))) {
      const double rates = double{grid.cost_of(grid.index_of(cells.front()))} +
                           grid.cost_of(grid.index_of(cells.back()));
      route.cost = 0.5 * rates * norm(to_coordinates(goal.point - start.point));
    } else {
      const size_t inner = cells.size() > 1 ? 1 : 0;
      route.cost = route.cost * grid.cell() + join(start, cells.front(), cells[inner]);
      route.cost += join(goal, cells.back(), cells[cells.size() - 1 - inner]);
      for (const Point& cell : cells) route.turns.push_back({grid.centre_of(cell)});
    }
    route.turns.push_back({to_coordinates(goal.point)});
  }
};

}  // namespace vrimmel
