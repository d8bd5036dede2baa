#include "measure/active_cells.hpp"

namespace vrimmel {

measuring::ActiveCellGrid mark_active_cells(
    const Bounds& plan, double stride, measuring::MeasurementBuffersOf<HostArray>& measurements) {
  using namespace measuring;
  constexpr size_t kMostCells = size_t{1} << 22U;
  const Point size = nearest_point(plan.size());
  ActiveCellGrid grid{nearest_point(plan.low), 13, 0};
  const auto cells_along = [&](int32_t ticks) {
    return (static_cast<size_t>(ticks) >> grid.shift) + 1;
  };
  while (cells_along(size.x) * cells_along(size.y) > kMostCells) ++grid.shift;
  grid.columns = static_cast<uint32_t>(cells_along(size.x));
  measurements.active_cell_mask.assign(cells_along(size.x) * cells_along(size.y), 0);

  const auto mark = [&](const Bounds& box, double metres, uint8_t flag) {
    const Coordinates margin{metres * CoordinateFrame::kTicks, metres * CoordinateFrame::kTicks};
    const Coordinates low = box.low - margin - plan.low;
    const Coordinates high = box.high + margin - plan.low;
    if (high.x < 0.0 || high.y < 0.0 || low.x > size.x || low.y > size.y) return;
    const auto cell_at = [&](double ticks, int32_t most) {
      return static_cast<size_t>(std::clamp<double>(ticks, 0.0, most)) >> grid.shift;
    };
    for (size_t row = cell_at(low.y, size.y); row <= cell_at(high.y, size.y); ++row) {
      for (size_t column = cell_at(low.x, size.x); column <= cell_at(high.x, size.x); ++column)
        measurements.active_cell_mask[row * grid.columns + column] |= flag;
    }
  };
  for (const Polygon& area : measurements.areas.polygons)
    mark({to_coordinates(area.box.low), to_coordinates(area.box.high)}, kSpeedSpan * stride,
         kTrailed);
  for (const MeasurementLine& line : measurements.lines) {
    for (uint32_t i = line.first_point + 1; i < line.end_point; ++i) {
      const Coordinates start = to_coordinates(measurements.line_points[i - 1]);
      const Coordinates span = to_coordinates(measurements.line_points[i]) - start;
      const size_t pieces =
          cells_along(static_cast<int32_t>(std::min<double>(norm(span), INT32_MAX)));
      for (size_t piece = 0; piece < pieces; ++piece) {
        Bounds box;
        for (const size_t end : {piece, piece + 1})
          box.include(start + span * (static_cast<double>(end) / static_cast<double>(pieces)));
        mark(box, stride + kClearOfLine, kTracked);
      }
    }
  }
  return grid;
}

}  // namespace vrimmel
