#include "plans/dxf/doors.hpp"

#include <boost/geometry/algorithms/covered_by.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include "geometry/near_pairs.hpp"

namespace vrimmel::plans::dxf {
namespace {

/// A leaf may miss the hinge or the swing by this share of its length, for its thickness and frame.
constexpr double kLeafTolerance = 0.13;

class DoorFinder {
 public:
  explicit DoorFinder(const std::vector<Ring>& lines) {
    for (uint32_t i = 0; i < lines.size(); ++i) add_edges(lines[i], i, edges_);
    std::vector<Entry> entries;
    entries.reserve(edges_.size());
    for (size_t i = 0; i < edges_.size(); ++i) {
      const Coordinates middle = (edges_[i].start + edges_[i].end) * 0.5;
      entries.emplace_back(Place(middle.x, middle.y), i);
    }
    index_ = Index(entries);
    is_taken_.resize(edges_.size());
  }

  /// The edges whose middles lie around a swing. Far more than a door has means a solid tangle.
  std::vector<size_t> edges_near(const Swing& swing) const {
    constexpr size_t kMost = 2000;
    const double reach = 1.2 * norm(swing.ends[0] - swing.hinge);
    const boost::geometry::model::box<Place> box({swing.hinge.x - reach, swing.hinge.y - reach},
                                                 {swing.hinge.x + reach, swing.hinge.y + reach});
    std::vector<size_t> found;
    for (auto one = index_.qbegin(boost::geometry::index::intersects(box));
         one != index_.qend() && found.size() < kMost; ++one)
      found.push_back(one->second);
    return found;
  }

  /// How many edges run all the way from the hinge to that end. A leaf with a thickness has two.
  size_t leaves_to(Coordinates end, const Swing& swing, const std::vector<size_t>& near) const {
    const double tolerance = kLeafTolerance * norm(end - swing.hinge);
    return std::ranges::count_if(near, [&](size_t i) {
      const auto [a, b, owner] = edges_[i];
      return std::max(norm(a - swing.hinge), norm(b - end)) < tolerance ||
             std::max(norm(b - swing.hinge), norm(a - end)) < tolerance;
    });
  }

  void take(const Swing& swing, Coordinates tip, Coordinates latch,
            const std::vector<size_t>& near) {
    const double radius = norm(tip - swing.hinge);
    const Coordinates middle = (tip + latch) * 0.5 - swing.hinge;
    const auto is_on_arc = [&](Coordinates point) {
      const Coordinates out = point - swing.hinge;
      return std::abs(norm(out) - radius) < 1e-3 * radius &&
             dot(out, middle) > 0.999 * dot(middle, middle);
    };
    const auto is_on_leaf = [&](Coordinates point) {
      return norm(nearest_on_segment(swing.hinge, tip, point) - point) < kLeafTolerance * radius;
    };
    for (const size_t i : near) {
      const auto [a, b, owner] = edges_[i];
      // Short edges at the hinge are the jamb.
      const bool is_jamb = std::max(norm(a - swing.hinge), norm(b - swing.hinge)) < 0.5 * radius;
      if ((is_on_arc(a) && is_on_arc(b)) || (is_on_leaf(a) && is_on_leaf(b) && !is_jamb))
        is_taken_[i] = true;
    }
  }

  /// Splits the lines into the runs of edges that were taken, and the others.
  void divide(std::vector<Ring>& kept, std::vector<Ring>& taken) const {
    kept.clear();
    for (size_t i = 0; i < edges_.size(); ++i) {
      std::vector<Ring>& runs = is_taken_[i] ? taken : kept;
      if (i == 0 || edges_[i].owner != edges_[i - 1].owner || is_taken_[i] != is_taken_[i - 1])
        runs.push_back({edges_[i].start});
      runs.back().push_back(edges_[i].end);
    }
  }

 private:
  using Place = boost::geometry::model::point<double, 2, boost::geometry::cs::cartesian>;
  using Entry = std::pair<Place, size_t>;
  using Index = boost::geometry::index::rtree<Entry, boost::geometry::index::linear<16>>;

  std::vector<DrawnEdge> edges_;
  std::vector<bool> is_taken_;
  Index index_;
};

}  // namespace

Feature take_doors(Feature& layer, std::span<const Swing> swings, double metres_per_unit,
                   std::vector<double>& widths) {
  constexpr double kNarrowest = 0.4;  // m
  constexpr double kWidest = 2.5;     // m
  Feature symbols{.properties = layer.properties, .part = Part::door_symbol};
  if (swings.empty()) return symbols;
  DoorFinder finder(layer.lines);
  for (const Swing& swing : swings) {
    const std::vector<size_t> near = finder.edges_near(swing);
    const size_t to_first = finder.leaves_to(swing.ends[0], swing, near);
    const size_t to_second = finder.leaves_to(swing.ends[1], swing, near);
    // With as many lines on both radii, it is a quarter of a disc, as in a room's corner.
    if (to_first == to_second) continue;
    const Coordinates tip = swing.ends.at(to_first > to_second ? 0 : 1);
    const Coordinates latch = swing.ends.at(to_first > to_second ? 1 : 0);
    widths.push_back(norm(latch - swing.hinge));
    const double metres = widths.back() * metres_per_unit;
    if (metres < kNarrowest || metres > kWidest) continue;
    finder.take(swing, tip, latch, near);
    const bool swings_left = cross(latch - swing.hinge, tip - swing.hinge) > 0.0;
    symbols.doorways.push_back(swings_left ? Ring{swing.hinge, latch} : Ring{latch, swing.hinge});
  }
  if (!symbols.doorways.empty()) finder.divide(layer.lines, symbols.lines);
  return symbols;
}

std::optional<Ring> doorway_along(std::span<const Ring> lines, Coordinates along,
                                  double metres_per_unit) {
  if (!(norm(along) > 0.0)) return std::nullopt;
  along = along * (1.0 / norm(along));
  for (const Coordinates axis : {along, left_of(along)}) {
    Bounds box;
    for (const Ring& line : lines) {
      for (const Coordinates& point : line) box.include({dot(axis, point), cross(axis, point)});
    }
    const Coordinates metres = box.size() * metres_per_unit;
    if (box.empty() || metres.x < 0.6 || metres.x > 6.0 || metres.y > 0.5) continue;
    // A doorway is opened mostly to its right, so it runs along the left side.
    const Coordinates side = left_of(axis) * box.high.y;
    return Ring{axis * box.low.x + side, axis * box.high.x + side};
  }
  return std::nullopt;
}

}  // namespace vrimmel::plans::dxf
