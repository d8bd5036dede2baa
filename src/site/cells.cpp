#include "site/cells.hpp"

#include <fmt/format.h>

#include "geometry/wkt.hpp"
#include "scenario/limits.hpp"

namespace vrimmel {

CoordinateFrame frame_of(const CellMap& map) {
  const auto refuse = [&](const std::string& fault) { return InputError(map.origin, fault); };
  if (map.columns == 0 || map.costs.size() % map.columns != 0) {
    throw refuse(fmt::format("{} cells do not fill rows of {}. Give whole rows", map.costs.size(),
                             map.columns));
  }
  if (const auto fault = range_fault("scale", map.scale, kCellRange)) throw refuse(*fault);
  const size_t rows = map.costs.size() / map.columns;
  const size_t across = std::max<size_t>(map.columns, rows);
  if (across > Grid::kMostAcross || map.costs.size() > Grid::kMostCells ||
      static_cast<double>(across) * map.scale > CoordinateFrame::kMaxExtent) {
    throw refuse(
        fmt::format("it has {} by {} cells of {} m, and may have {} cells, {} across, within {} "
                    "km. Use a smaller map or scale",
                    map.columns, rows, map.scale, Grid::kMostCells, Grid::kMostAcross,
                    CoordinateFrame::kMaxExtent / 1000));
  }
  bool has_free = false;
  for (const float cost : map.costs) {
    if (cost == CellMap::kBlocked) continue;
    has_free = true;
    if (const auto fault = range_fault("a cell's cost", cost, kCostRange)) throw refuse(*fault);
  }
  if (!has_free)
    throw refuse(R"(every cell is blocked. Free ones are "." in a map, and white in an image)");
  return CoordinateFrame(
      {{0.0, 0.0}, {map.columns * map.scale, static_cast<double>(rows) * map.scale}});
}

Grid grid_of(const CellMap& map, const CoordinateFrame& frame) {
  const auto columns = static_cast<int32_t>(map.columns);
  const auto rows = static_cast<int32_t>(map.costs.size() / map.columns);
  Grid grid(columns, rows, frame.to_ticks({0.0, 0.0}), map.scale * CoordinateFrame::kTicks);
  for (int32_t i = 0; i < std::ssize(map.costs); ++i) {
    if (map.costs[i] != CellMap::kBlocked)
      grid.open(grid.index_of({i % columns, i / columns}), map.costs[i]);
  }
  return grid;
}

Area area_of(const CellMap& map) {
  const CoordinateFrame frame = frame_of(map);
  return {write_wkt(outlines_of(grid_of(map, frame)), frame), map.origin};
}

}  // namespace vrimmel
