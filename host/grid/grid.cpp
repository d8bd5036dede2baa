#include "grid/grid.hpp"

#include <array>

namespace vrimmel {
namespace {

constexpr std::array<Point, 4> kWays{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

/// Walks along the edges of cells with a free one on the left.
class BorderWalk {
 public:
  explicit BorderWalk(const Grid& grid)
      : grid_(grid), parts_(grid.number_parts()), walked_(grid.size(), 0) {}

  std::vector<Outline> outlines() {
    std::vector<Outline> found;
    for (uint32_t index = 0; index < grid_.size(); ++index) {
      if (!grid_.is_free(index) || grid_.is_free(index - grid_.stride()) || walked_[index] != 0)
        continue;
      // Parts are numbered in this order too, and the lowest edge of one is on its outer ring.
      if (parts_[index] == found.size()) {
        found.push_back({ring_from(grid_.cell_of(index)), {}});
      } else {
        found[parts_[index]].holes.push_back(ring_from(grid_.cell_of(index)));
      }
    }
    return found;
  }

 private:
  /// Traces the ring that starts eastward along the bottom edge of `first`.
  Ring ring_from(Point first) {
    constexpr std::array<Point, 4> kEnds{{{1, 0}, {1, 1}, {0, 1}, {0, 0}}};
    const uint32_t part = parts_[grid_.index_of(first)];
    const auto is_own = [&](Point cell) { return parts_[grid_.index_of(cell)] == part; };
    Ring ring;
    Point cell = first;
    size_t way = 0;
    do {
      if (way == 0) walked_[grid_.index_of(cell)] = 1;
      const size_t right = (way + 3) % 4;
      const Point ahead = cell + kWays[way];
      // Turning right first goes round each blocked cell at a pinch, so no ring touches itself.
      if (!is_own(ahead + kWays[right]) && is_own(ahead)) {
        cell = ahead;
        continue;
      }
      ring.push_back(grid_.corner_of(cell + kEnds[way]));
      if (is_own(ahead + kWays[right])) {
        cell = ahead + kWays[right];
        way = right;
      } else {
        way = (way + 1) % 4;
      }
    } while (!(cell == first) || way != 0);
    ring.push_back(ring.front());
    return ring;
  }

  const Grid& grid_;
  std::vector<uint32_t> parts_;
  std::vector<uint8_t> walked_;  ///< Whether the edge below a cell is on a ring yet.
};

}  // namespace

Point Grid::cell_at(Coordinates point) const {
  const auto index = [&](double offset, int32_t count) {
    return static_cast<int32_t>(
        std::clamp(std::floor(offset / cell_), -1.0, static_cast<double>(count)));
  };
  return {index(point.x - corner_.x, columns_), index(point.y - corner_.y, rows_)};
}

std::optional<uint32_t> Grid::free_cell_at(Coordinates point) const {
  for (const Coordinates nudge : {Coordinates{0, 0}, {-1, 1}, {1, -1}, {-1, -1}, {1, 1}}) {
    if (const uint32_t index = index_of(cell_at(point + nudge)); is_free(index)) return index;
  }
  return std::nullopt;
}

void Grid::open(uint32_t index, float cost) {
  free_[index] = 1;
  if (cost != 1.0F && !has_costs()) costs_.assign(free_.size(), 1.0F);
  if (has_costs()) costs_[index] = cost;
}

std::vector<uint32_t> Grid::number_parts(int32_t block) const {
  std::vector<uint32_t> parts(size(), kNoNode);
  std::vector<Point> open;
  uint32_t count = 0;
  for (uint32_t seed = 0; seed < size(); ++seed) {
    if (!is_free(seed) || parts[seed] != kNoNode) continue;
    parts[seed] = count;
    open.push_back(cell_of(seed));
    const Point low{open.back().x / block * block, open.back().y / block * block};
    while (!open.empty()) {
      const Point cell = open.back();
      open.pop_back();
      for (const Point way : kWays) {
        const Point next = cell + way;
        const uint32_t index = index_of(next);
        if (!is_free(index) || parts[index] != kNoNode || next.x < low.x || next.y < low.y ||
            next.x >= low.x + block || next.y >= low.y + block) {
          continue;
        }
        parts[index] = count;
        open.push_back(next);
      }
    }
    ++count;
  }
  return parts;
}

std::vector<Outline> outlines_of(const Grid& grid) {
  return BorderWalk(grid).outlines();
}

}  // namespace vrimmel
