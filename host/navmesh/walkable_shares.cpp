#include "navmesh/walkable_shares.hpp"

#include <algorithm>

namespace vrimmel {
namespace {

constexpr double kTileTicks = double{delays::kTileCells} * delays::kSpacingTicks;
/// Ground is measured in pixels of half the grid's spacing, as far out as a node's weights reach.
constexpr double kPixelTicks = 0.5 * delays::kSpacingTicks;
constexpr int kMarginPixels = 4;
constexpr int kPixels = 2 * delays::kTileCells + 2 * kMarginPixels;
constexpr int kScanlinesPerPixel = 3;

using Coverage = std::array<std::array<float, kPixels>, kPixels>;

void add_coverage(const Triangle& triangle, Coordinates low, Coverage& coverage) {
  constexpr double kLineGap = kPixelTicks / kScanlinesPerPixel;
  const auto& [a, b, c] = triangle.corner;
  const auto [south, north] = std::minmax({a.y, b.y, c.y});
  const int end =
      std::min(static_cast<int>((north - low.y) / kLineGap) + 1, kPixels * kScanlinesPerPixel);
  for (int line = std::max(static_cast<int>((south - low.y) / kLineGap), 0); line < end; ++line) {
    const auto [west, east] = span_at(triangle, low.y + (line + 0.5) * kLineGap);
    const double from = std::max((west - low.x) / kPixelTicks, 0.0);
    const double to = std::min((east - low.x) / kPixelTicks, double{kPixels});
    if (from >= to) continue;
    for (auto x = static_cast<int>(from); x < to; ++x) {
      const double covered = std::min(to, x + 1.0) - std::max<double>(from, x);
      coverage[line / kScanlinesPerPixel][x] += static_cast<float>(covered / kScanlinesPerPixel);
    }
  }
}

/// The mean of the pixels around a node along one axis, weighted as agents are.
template <class Pixel>
float mean_around(int node, Pixel pixel) {
  float sum = 0.0F;
  for (int i = 0; i < 2 * kMarginPixels; ++i)
    sum += 0.5F * delays::weight_at(0.5F * (static_cast<float>(i - kMarginPixels) + 0.5F)) *
           pixel(2 * node + i);
  return sum;
}

}  // namespace

delays::Layout delay_grid_over(const Bounds& plan) {
  // Nodes lie on even metres from the frame's origin, wherever the plan's border is.
  const auto first = [](double low) { return (std::floor(low / kTileTicks) - 1.0) * kTileTicks; };
  const Coordinates origin{first(plan.low.x), first(plan.low.y)};
  return {nearest_point(origin), static_cast<uint32_t>((plan.high.x - origin.x) / kTileTicks) + 2,
          static_cast<uint32_t>((plan.high.y - origin.y) / kTileTicks) + 2};
}

std::vector<uint32_t> walled_tiles_of(const Navmesh& mesh, const delays::Layout& layout) {
  std::vector<bool> is_walled(size_t{layout.columns} * layout.rows);
  for (const MeshVertex& vertex : mesh.vertices()) {
    if (!vertex.on_border) continue;
    const Coordinates along = to_coordinates(vertex.next - vertex.at);
    const int steps = static_cast<int>(norm(along) / delays::kSpacingTicks) + 1;
    for (int i = 0; i < steps; ++i) {
      const Point at = vertex.at + nearest_point(along * (static_cast<double>(i) / steps));
      delays::for_tiles_near(layout, delays::on_grid(layout, at),
                             [&](uint32_t tile, Point /*node*/) { is_walled[tile] = true; });
    }
  }
  std::vector<uint32_t> tiles;
  for (uint32_t tile = 0; tile < is_walled.size(); ++tile) {
    if (is_walled[tile]) tiles.push_back(tile);
  }
  return tiles;
}

void find_walkable_shares(const Navmesh& mesh, const delays::Layout& layout, uint32_t tile,
                          std::span<uint32_t> words) {
  using delays::kTileSide;
  const uint32_t tile_row = tile / layout.columns;
  const Coordinates low = to_coordinates(layout.origin) +
                          Coordinates{1.0 * (tile % layout.columns), 1.0 * tile_row} * kTileTicks -
                          Coordinates{1.0, 1.0} * (kMarginPixels * kPixelTicks);
  Coverage coverage{};
  for (const int32_t index :
       mesh.triangles_near({low, low + Coordinates{1.0, 1.0} * (kPixels * kPixelTicks)}))
    add_coverage(mesh.triangles()[index], low, coverage);
  for (int x = 0; x < kTileSide; ++x) {
    std::array<float, kPixels> column{};
    for (int row = 0; row < kPixels; ++row)
      column[row] = mean_around(x, [&](int i) { return coverage[row][i]; });
    for (int y = 0; y < kTileSide; ++y) {
      const float share = std::min(mean_around(y, [&](int i) { return column[i]; }), 1.0F);
      words[y * delays::kShareWordsPerRow + x / 4] |=
          static_cast<uint32_t>(std::lround(255.0F * share)) << (8 * (x % 4));
    }
  }
}

}  // namespace vrimmel
