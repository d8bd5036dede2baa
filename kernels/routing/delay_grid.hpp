// The delay that the crowd causes, on a grid. Only the tiles that have a crowd in them get memory.
#pragma once

#include "core/point.hpp"
#include "core/view.hpp"

namespace vrimmel::delays {

inline constexpr int32_t kSpacingTicks = 20000;
inline constexpr float kSpacing = kSpacingTicks * kMetresPerTick;  // m
inline constexpr int kTileShift = 4;
inline constexpr int32_t kTileCells = 1 << kTileShift;
/// Adjacent tiles both have the nodes on their border, so an interpolation reads only one tile.
inline constexpr int32_t kTileSide = kTileCells + 1;
inline constexpr int32_t kTileNodes = kTileSide * kTileSide;
/// Fewer agents than this delay nobody by much.
inline constexpr uint32_t kFewestInTile = 8;
/// Per metre. With less all along a route, no detour saves enough.
inline constexpr float kNoticeableDelay = 0.03F;
/// The walkable share of a node's surroundings is a byte. A tile's row takes this many words.
inline constexpr int32_t kShareWordsPerRow = (kTileSide + 3) / 4;

struct Layout {
  Point origin;  ///< At least a tile's width from the plan, as is the grid's far side.
  uint32_t columns;
  uint32_t rows;
};

struct Tile {
  uint32_t agents;     ///< Counted up to kFewestInTile, or a little over.
  uint32_t number;     ///< Its place in the list of crowded tiles, from 1. Otherwise 0.
  uint32_t has_delay;  ///< Some node's delay is over kNoticeableDelay.
};

template <template <class> class Array>
struct GridOf {
  Array<Tile> tiles;              ///< All zero between uses.
  Array<uint32_t> crowded_tiles;  ///< Their number, and then their indices in any order.
  Array<uint32_t> heads;          ///< By crowded tile and node: the weighted number of agents.
  Array<uint32_t> slowness;  ///< The same sum, with each agent weighted by how much it is held up.
  Array<const uint32_t> walled_tiles;     ///< The indices of the tiles near walls, sorted.
  Array<const uint32_t> walkable_shares;  ///< For each of those.
};

/// An agent's weight at a node `offset` cells away along one axis. Over the nodes it sums to one.
VRIMMEL_HD float weight_at(float offset) {
  return 0.5F - 0.25F * magnitude(offset);
}

/// The extra time that a metre takes at a density, in metres of free walking. It is roughly the
/// slowness of the pedestrian model.
VRIMMEL_HD float delay_at_density(float per_square_metre) {
  const float excess = clamped(per_square_metre - 0.5F, 0.0F, 5.5F);
  return 1.33F * excess * excess;
}

/// The same from the agents that are held up. A small dense crowd, as before a narrow door, is
/// blurred to a low density, but this still shows it. In a large crowd it is the lower of the two.
VRIMMEL_HD float delay_at_slowness(float per_square_metre) {
  return lesser(0.6F * per_square_metre - 0.2F, 10.0F);
}

/// A point as the node before it and its offset from that node, in cells.
struct GridPoint {
  Point node;
  Vec2 offset;
};

VRIMMEL_HD GridPoint on_grid(const Layout& layout, Point point) {
  const auto x = static_cast<uint32_t>(point.x) - static_cast<uint32_t>(layout.origin.x);
  const auto y = static_cast<uint32_t>(point.y) - static_cast<uint32_t>(layout.origin.y);
  return {{static_cast<int32_t>(x / kSpacingTicks), static_cast<int32_t>(y / kSpacingTicks)},
          Vec2{static_cast<float>(x % kSpacingTicks), static_cast<float>(y % kSpacingTicks)} *
              (1.0F / kSpacingTicks)};
}

/// Calls `visit(tile, node)` for each tile on which an agent at `at` has weight, with the agent's
/// node counted from that tile's first.
template <class Visit>
VRIMMEL_HD void for_tiles_near(const Layout& layout, const GridPoint& at, Visit&& visit) {
  for (int32_t y = (at.node.y - 2) / kTileCells; y <= (at.node.y + 2) / kTileCells; ++y) {
    for (int32_t x = (at.node.x - 2) / kTileCells; x <= (at.node.x + 2) / kTileCells; ++x)
      visit(y * layout.columns + x, at.node - Point{x, y} * kTileCells);
  }
}

/// Whether there is any delay within a tile's width of a point.
VRIMMEL_HD bool has_delay_near(const Layout& layout, View<const Tile> tiles, Point point) {
  const Point node = on_grid(layout, point).node;
  const uint32_t first = (node.y / kTileCells - 1) * layout.columns + node.x / kTileCells - 1;
  uint32_t any = 0;
  VRIMMEL_UNROLL
  for (uint32_t around = 0; around < 9; ++around)
    any |= tiles[first + around / 3 * layout.columns + around % 3].has_delay;
  return any != 0;
}

/// The values at the corners of a cell, row by row.
template <class F>
struct CellCorners {
  Pair<F> low;
  Pair<F> high;
};

/// These two have wide forms in host/cpu/delay_lanes.hpp.
VRIMMEL_HD int32_t number_of(View<const Tile> tiles, int32_t index) {
  return static_cast<int32_t>(tiles[static_cast<uint32_t>(index)].number);
}

VRIMMEL_HD CellCorners<float> corners_from(View<const float> delays, int32_t node) {
  const View<const float> near = delays.from(static_cast<uint32_t>(node));
  return {{near[0], near[1]}, {near[kTileSide], near[kTileSide + 1]}};
}

/// Reads the delay per metre around one point.
class Sampler {
 public:
  VRIMMEL_HD Sampler(const Layout& layout, View<const Tile> tiles, View<const float> delays,
                     Point centre)
      : tiles_(tiles), delays_(delays), columns_(layout.columns) {
    // Offsets from a node far to the south-west are positive, so truncation rounds them down.
    constexpr int32_t kMargin = 256;
    const GridPoint at = on_grid(layout, centre);
    node_ = at.node - Point{kMargin, kMargin};
    offset_ = at.offset + Vec2{kMargin, kMargin};
  }

  /// `metres` is from the centre, and less than 500 m long.
  template <class F>
  VRIMMEL_HD F at(Pair<F> metres) const {
    using I = decltype(truncated(metres.x));
    const Pair<F> cells = Pair<F>{offset_.x, offset_.y} + metres * F(1.0F / kSpacing);
    const Pair<I> whole{truncated(cells.x), truncated(cells.y)};
    const Pair<I> node = Pair<I>{node_.x, node_.y} + whole;
    const I number =
        number_of(tiles_, times_plus(node.y >> kTileShift, columns_, node.x >> kTileShift));
    const auto is_crowded = !(number == 0);
    if (!any(is_crowded)) return 0.0F;
    const I in_tile = times_plus(node.y & (kTileCells - 1), kTileSide, node.x & (kTileCells - 1));
    const CellCorners<F> near =
        corners_from(delays_, only(is_crowded, times_plus(number - 1, kTileNodes, in_tile)));
    const F right = cells.x - to_float(whole.x);
    const F low = near.low.x + (near.low.y - near.low.x) * right;
    const F high = near.high.x + (near.high.y - near.high.x) * right;
    return only(is_crowded, low + (high - low) * (cells.y - to_float(whole.y)));
  }

 private:
  View<const Tile> tiles_;
  View<const float> delays_;
  uint32_t columns_;
  Point node_{};
  Vec2 offset_{};
};

}  // namespace vrimmel::delays
