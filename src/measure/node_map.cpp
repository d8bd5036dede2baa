#include "measure/node_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geometry/polygon_bands.hpp"
#include "vrimmel/errors.hpp"

namespace vrimmel {
namespace {

constexpr double kUsualNodes = 4e6;
constexpr double kMostNodes = 64e6;

double nodes_over(const Bounds& bounds, double metres) {
  const Coordinates cells = bounds.size() * (1.0 / (metres * CoordinateFrame::kTicks));
  return (cells.x + 3.0) * (cells.y + 3.0);
}

double spacing_for(const Measuring& measuring, const Bounds& bounds) {
  double metres = measuring.map_spacing.value_or(1.0);
  while (!measuring.map_spacing && nodes_over(bounds, metres) > kUsualNodes) metres *= 2.0;
  if (nodes_over(bounds, metres) <= kMostNodes) return metres;
  throw InputError(fmt::format(
      "measure.map_spacing = {} makes maps of {:.0f} million nodes, and they may have {:.0f} "
      "million. Give a wider spacing",
      metres, nodes_over(bounds, metres) / 1e6, kMostNodes / 1e6));
}

}  // namespace

NodeMap::NodeMap(const Measuring& measuring, const CoordinateFrame& frame,
                 const std::optional<Shape>& plan, const Bounds& bounds, double frames_per_second) {
  constexpr double kSamplesPerSecond = 2.0;
  grid_.frame_stride =
      static_cast<uint32_t>(std::max(1.0, std::round(frames_per_second / kSamplesPerSecond)));
  seconds_per_sample_ = grid_.frame_stride / frames_per_second;
  blank_.threshold = measuring.threshold;
  if (bounds.low.x > bounds.high.x) return;

  // Nodes lie at whole multiples of the spacing in the user's coordinates, whatever the frame.
  const double spacing = std::round(spacing_for(measuring, bounds) * CoordinateFrame::kTicks);
  const Coordinates zero = frame.to_ticks({0.0, 0.0});
  const auto first_node = [&](double low, double origin) {
    return origin + spacing * std::floor((low - origin) / spacing);
  };
  grid_.spacing = static_cast<int32_t>(spacing);
  grid_.first = nearest_point({first_node(bounds.low.x, zero.x), first_node(bounds.low.y, zero.y)});
  // One spare node, for a position that rounds onto the far side of the bounds.
  grid_.columns = static_cast<uint32_t>((bounds.high.x - grid_.first.x) / spacing + 2.01);
  grid_.rows = static_cast<uint32_t>((bounds.high.y - grid_.first.y) / spacing + 2.01);
  const Coordinates first = frame.to_metres(grid_.first);
  blank_ = {{first.x, first.y},
            spacing / CoordinateFrame::kTicks,
            grid_.columns,
            grid_.rows,
            measuring.threshold};
  open_shares_.assign(size_t{grid_.columns} * grid_.rows, plan ? 0.0F : 1.0F);
  if (plan) find_open_shares(*plan);
}

/// Integrates each node's walkable share along horizontal scanlines, eight per row of cells.
void NodeMap::find_open_shares(const Shape& plan) {
  constexpr int kLines = 8;
  const auto in_cells = [&](Point point) {
    return Coordinates{static_cast<double>(int64_t{point.x} - grid_.first.x) / grid_.spacing,
                       static_cast<double>(int64_t{point.y} - grid_.first.y) / grid_.spacing};
  };
  std::vector<std::vector<double>> borders(size_t{grid_.rows} * kLines);
  for (const RisingEdge& edge : rising_edges_of(plan)) {
    const Coordinates bottom = in_cells(edge.bottom);
    const Coordinates top = in_cells(edge.top);
    for (auto line = static_cast<size_t>(std::ceil(bottom.y * kLines - 0.5));
         static_cast<double>(line) + 0.5 < top.y * kLines; ++line) {
      const double y = (static_cast<double>(line) + 0.5) / kLines;
      borders[line].push_back(bottom.x + (top.x - bottom.x) * (y - bottom.y) / (top.y - bottom.y));
    }
  }
  for (size_t line = 0; line < borders.size(); ++line) {
    std::ranges::sort(borders[line]);
    const double upper = (static_cast<double>(line % kLines) + 0.5) / kLines;
    const auto add = [&](size_t column, double weight) {
      const size_t node = line / kLines * grid_.columns + column;
      open_shares_[node] += static_cast<float>(weight * (1.0 - upper) / kLines);
      open_shares_[node + grid_.columns] += static_cast<float>(weight * upper / kLines);
    };
    for (size_t i = 1; i < borders[line].size(); i += 2) {
      const double east = borders[line][i];
      for (double west = std::max(borders[line][i - 1], 0.0); west < east;) {
        const double cell = std::floor(west);
        const double end = std::min(east, cell + 1.0);
        const double right = 0.5 * (west + end) - cell;
        add(static_cast<size_t>(cell), (end - west) * (1.0 - right));
        add(static_cast<size_t>(cell) + 1, (end - west) * right);
        west = end;
      }
    }
  }
}

double NodeMap::weight_per_density(size_t node) const {
  // Dividing by a smaller share would report one agent in a corner as a crush.
  constexpr float kLeastShare = 0.5F;
  return std::max(open_shares_[node], kLeastShare) * blank_.spacing * blank_.spacing *
         measuring::kNodeParts * measuring::kNodeParts;
}

std::vector<measuring::Node> NodeMap::blank_nodes() const {
  std::vector<measuring::Node> nodes(open_shares_.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    nodes[i].threshold = static_cast<uint32_t>(
        std::min<double>(blank_.threshold * weight_per_density(i), UINT32_MAX));
  }
  return nodes;
}

DensityMaps NodeMap::read(std::span<const measuring::Node> nodes) const {
  DensityMaps maps = blank_;
  maps.peak_density.reserve(nodes.size());
  maps.time_above.reserve(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    maps.peak_density.push_back(static_cast<float>(nodes[i].peak / weight_per_density(i)));
    maps.time_above.push_back(static_cast<float>(nodes[i].frames_above * seconds_per_sample_));
  }
  return maps;
}

}  // namespace vrimmel
