#include "grid/rasterise.hpp"

#include <fmt/format.h>

namespace vrimmel {
namespace {

Grid blocked_grid_over(const Navmesh& plan, const Raster& raster) {
  Bounds bounds;
  for (const MeshVertex& vertex : plan.vertices()) bounds.include(to_coordinates(vertex.at));
  if (plan.vertices().empty()) bounds.include({0.0, 0.0});
  const Coordinates offset = (bounds.low - raster.through) * (1.0 / raster.cell);
  const Coordinates corner =
      raster.through + Coordinates{std::floor(offset.x), std::floor(offset.y)} * raster.cell;
  const double columns = std::ceil((bounds.high.x - corner.x) / raster.cell);
  const double rows = std::ceil((bounds.high.y - corner.y) / raster.cell);
  if (std::max(columns, rows) > Grid::kMostAcross || columns * rows > Grid::kMostCells) {
    throw ShapeError(fmt::format(
        "cells of {:g} m make a grid of {} by {}, and it may have {} cells, {} across. Use larger "
        "cells, or a navmesh",
        raster.cell / CoordinateFrame::kTicks, columns, rows, Grid::kMostCells, Grid::kMostAcross));
  }
  return {static_cast<int32_t>(columns), static_cast<int32_t>(rows), corner, raster.cell};
}

/// Visits at least the cells whose centre is within `reach`, in x and in y, of a convex outline.
template <class Visit>
void for_cells_near(const Grid& grid, std::span<const Point> outline, double reach, Visit visit) {
  Bounds bounds;
  for (const Point& point : outline) bounds.include(to_coordinates(point));
  const Coordinates margin{reach, reach};
  for (int32_t row = grid.cell_at(bounds.low - margin).y;
       row <= grid.cell_at(bounds.high + margin).y; ++row) {
    const double level = grid.centre_of({0, row}).y;
    Bounds band;
    for (size_t i = 0; i < outline.size(); ++i) {
      const Coordinates a = to_coordinates(outline[i]);
      const Coordinates span = to_coordinates(outline[(i + 1) % outline.size()]) - a;
      if (std::max(a.y, a.y + span.y) < level - reach ||
          std::min(a.y, a.y + span.y) > level + reach)
        continue;
      for (const double y : {level - reach, level + reach}) {
        band.include(span.y == 0.0 ? a : a + span * std::clamp((y - a.y) / span.y, 0.0, 1.0));
      }
    }
    for (int32_t column = grid.cell_at(band.low - margin).x;
         column <= grid.cell_at(band.high + margin).x; ++column) {
      if (grid.has({column, row})) visit(Point{column, row});
    }
  }
}

void open_triangle(Grid& grid, const Triangle& triangle, float cost) {
  for_cells_near(grid, triangle.corner, 1.0, [&](Point cell) {
    if (holds(triangle, nearest_point(grid.centre_of(cell)))) grid.open(grid.index_of(cell), cost);
  });
}

/// A free cell has neither a square nor a disc around its centre entered by a wall. The squares of
/// two neighbours cover a body that moves between them, and so do their discs.
void block_along(Grid& grid, Point start, Point end, double clearance) {
  const double half = std::max(clearance, 0.5 * grid.cell() - 1.0);  // A tick is for rounding.
  const double radius = std::hypot(std::max(clearance, 0.5 * grid.cell()), 0.5 * grid.cell());
  const Coordinates span = to_coordinates(end - start);
  for_cells_near(grid, {{start, end}}, half, [&](Point cell) {
    const Coordinates a = to_coordinates(start) - grid.centre_of(cell);
    const Coordinates b = a + span;
    const bool meets_square =
        std::min(a.x, b.x) < half && std::max(a.x, b.x) > -half && std::min(a.y, b.y) < half &&
        std::max(a.y, b.y) > -half &&
        std::abs(cross(span, a)) < half * (std::abs(span.x) + std::abs(span.y));
    if (meets_square && norm(nearest_on_segment(a, b, {0.0, 0.0})) < radius)
      grid.block(grid.index_of(cell));
  });
}

}  // namespace

Grid rasterise(const Navmesh& plan, const RouteMesh& eroded, const Raster& raster) {
  Grid grid = blocked_grid_over(plan, raster);
  for (int32_t i = 0; i < std::ssize(eroded.triangles()); ++i)
    open_triangle(grid, eroded.triangles()[i], eroded.cost_of(i));
  for (const MeshVertex& vertex : plan.vertices()) {
    if (vertex.on_border) block_along(grid, vertex.at, vertex.next, raster.clearance);
  }
  // A barrier has no thickness, and may run just between two rows of cells.
  for (const auto [start, end] : raster.barriers)
    block_along(grid, start, end, std::max(raster.clearance, 0.5 * raster.cell + 1.0));
  return grid;
}

}  // namespace vrimmel
