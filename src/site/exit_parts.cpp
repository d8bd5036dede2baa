#include "site/exit_parts.hpp"

#include <algorithm>
#include <cmath>

namespace vrimmel {
namespace {

/// No body gets through a narrower gap between an exit and a wall, so it counts as none.
constexpr double kClosedGap = 0.3 * CoordinateFrame::kTicks;

/// A short piece of an exit's border, in ticks.
struct BorderPiece {
  Coordinates start;
  Coordinates end;
  Coordinates normal;  ///< Out of the exit.
  size_t edge;         ///< From 1. A corner is a piece of no length, with the edge 0.
  bool is_at_wall;

  double length() const { return norm(end - start); }
};

/// A stretch of the border through which people can enter.
struct Entrance {
  Coordinates start;
  Coordinates end;

  double width() const { return norm(end - start); }
  Coordinates normal() const { return left_of(start - end) * (1.0 / width()); }
};

class ExitInspector {
 public:
  ExitInspector(const Plan& plan, const Shape& part) : mesh_(plan.mesh()) {
    Ring ring = part.outlines().front().outer;
    double twice_area = 0.0;
    for (size_t i = 1; i < ring.size(); ++i)
      twice_area += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
    if (twice_area < 0.0) std::ranges::reverse(ring);
    ring.erase(
        std::ranges::unique(ring, [](Coordinates a, Coordinates b) { return a == b; }).begin(),
        ring.end());
    for (size_t edge = 1; edge < ring.size(); ++edge)
      divide(ring[edge > 1 ? edge - 2 : ring.size() - 2], ring[edge - 1], ring[edge], edge);
  }

  void describe(ExitGeometry& part) const {
    const std::vector<Entrance> entrances = find_entrances();
    if (entrances.empty()) return;
    const Entrance widest = *std::ranges::max_element(entrances, {}, &Entrance::width);
    const Entrance narrowest = *std::ranges::min_element(entrances, {}, &Entrance::width);
    const bool is_in_passage = std::ranges::all_of(
        entrances, [&](const Entrance& one) { return leads_into_passage(one); });
    // It closes a gap between two walls, unless it is a large area that happens to touch them.
    const bool closes_gap =
        entrances.size() > 1 && has_similar_wall_contacts() &&
        extent_along(left_of(narrowest.normal()), false) < 2.2 * narrowest.width();
    double width = is_in_passage ? widest.width() : std::min(narrowest.width(), neck());
    part.outward = -narrowest.normal();
    if (!is_in_passage && !closes_gap) {
      const std::optional<Coordinates> along = direction_of_wall();
      const double covered = along ? extent_along(*along, true) : 0.0;
      // A large area that brushes a pillar is no door.
      if (!along || covered < 0.5 * extent_along(*along, false)) return;
      width = entrances.size() > 1 ? std::max(covered, widest.width())
                                   : std::min(covered, widest.width());
      if (width == covered) part.outward = -left_of(*along);
    }
    part.width = width / CoordinateFrame::kTicks;
    part.is_in_passage = is_in_passage;
    if (entrances.size() > 1 && (is_in_passage || closes_gap)) part.middle = middle_of_walls();
  }

 private:
  void divide(Coordinates before, Coordinates start, Coordinates end, size_t edge) {
    constexpr double kPiece = 0.05 * CoordinateFrame::kTicks;
    constexpr double kMostPieces = 200.0;
    const auto normal_of = [](Coordinates from, Coordinates to) {
      return left_of(from - to) * (1.0 / norm(to - from));
    };
    const Coordinates normal = normal_of(start, end);
    // An exit that stands before a doorway touches the walls only with its corners.
    if (const Coordinates diagonal = normal + normal_of(before, start);
        cross(start - before, end - start) > 0.0 && norm(diagonal) > 0.1) {
      const Coordinates out = diagonal * (1.0 / norm(diagonal));
      border_.push_back({start, start, out, 0, !is_free(start, out, kClosedGap)});
    }
    const int count =
        static_cast<int>(std::min(std::ceil(norm(end - start) / kPiece), kMostPieces));
    for (int i = 0; i < count; ++i) {
      const auto at = [&](double share) { return start + (end - start) * ((i + share) / count); };
      border_.push_back({at(0.0), at(1.0), normal, edge, !is_free(at(0.5), normal, kClosedGap)});
    }
  }

  /// The stretches of the border that lie at walls.
  std::vector<std::vector<BorderPiece>> contacts() const {
    std::vector<std::vector<BorderPiece>> all;
    double since_wall = Bounds::kInfinity;
    const auto is_open = [](const BorderPiece& piece) {
      return !piece.is_at_wall && piece.edge != 0;
    };
    const size_t first = std::ranges::find_if(border_, is_open) - border_.begin();
    for (size_t i = 0; i < border_.size(); ++i) {
      const BorderPiece& piece = border_[(first + i) % border_.size()];
      if (piece.is_at_wall && since_wall > 0.0) all.emplace_back();
      if (piece.is_at_wall) all.back().push_back(piece);
      since_wall = piece.is_at_wall ? 0.0 : since_wall + piece.length();
    }
    return all;
  }

  /// The least distance between two consecutive wall contacts.
  double neck() const {
    const std::vector<std::vector<BorderPiece>> all = contacts();
    double least = Bounds::kInfinity;
    for (size_t i = 1; i < all.size(); ++i) {
      for (const BorderPiece& one : all[i - 1]) {
        for (const BorderPiece& other : all[i]) {
          const double distance =
              std::min(norm(one.start - other.end), norm(one.end - other.start));
          if (distance > kClosedGap) least = std::min(least, distance);
        }
      }
    }
    return least;
  }

  /// Whether the wall contacts are alike in length: true of door jambs, not of a wall and a pillar.
  bool has_similar_wall_contacts() const {
    constexpr double kJamb = 0.5 * CoordinateFrame::kTicks;
    Bounds lengths;
    for (const std::vector<BorderPiece>& contact : contacts())
      lengths.include({norm(contact.back().end - contact.front().start), 0.0});
    return lengths.high.x < 3.0 * std::max(lengths.low.x, kJamb);
  }

  Coordinates middle_of_walls() const {
    Bounds bounds;
    for (const BorderPiece& piece : border_) {
      if (piece.is_at_wall) bounds.include((piece.start + piece.end) * 0.5);
    }
    return (bounds.low + bounds.high) * 0.5;
  }

  /// Whether a straight walk of `distance` ticks, starting just behind `from`, meets no wall.
  bool is_free(Coordinates from, Coordinates direction, double distance) const {
    constexpr double kRounding = 3.0;  // Ticks.
    const std::optional<Place> place = mesh_.locate(nearest_point(from - direction * kRounding));
    return place && in_sight(mesh_.view(), *place, nearest_point(from + direction * distance));
  }

  /// Empty if the exit touches no wall.
  std::vector<Entrance> find_entrances() const {
    std::vector<Entrance> entrances;
    const size_t first =
        std::ranges::find(border_, true, &BorderPiece::is_at_wall) - border_.begin();
    bool is_open = false;
    for (size_t i = 0; first < border_.size() && i < border_.size(); ++i) {
      const BorderPiece& piece = border_[(first + i) % border_.size()];
      if (!piece.is_at_wall && !is_open) entrances.push_back({piece.start, piece.end});
      is_open = !piece.is_at_wall;
      if (is_open) entrances.back().end = piece.end;
    }
    std::erase_if(entrances, [](const Entrance& one) { return one.width() < 0.5 * kClosedGap; });
    return entrances;
  }

  /// The direction of the exit's longest edge at a wall. A curved or traced wall has no long edge,
  /// so its end-to-end direction is used.
  std::optional<Coordinates> direction_of_wall() const {
    std::vector<double> lengths(border_.back().edge + 1);
    std::vector<BorderPiece> at_wall;
    Coordinates whole{0.0, 0.0};
    for (const BorderPiece& piece : border_) {
      if (!piece.is_at_wall || piece.edge == 0) continue;
      lengths[piece.edge] += piece.length();
      whole = whole + (piece.end - piece.start);
      at_wall.push_back(piece);
    }
    if (at_wall.empty()) return std::nullopt;
    const BorderPiece longest = *std::ranges::max_element(
        at_wall, {}, [&](const BorderPiece& piece) { return lengths[piece.edge]; });
    return lengths[longest.edge] < 0.25 * norm(whole) ? whole * (1.0 / norm(whole))
                                                      : left_of(longest.normal);
  }

  double extent_along(Coordinates direction, bool only_at_wall) const {
    Bounds range;
    for (const BorderPiece& piece : border_) {
      if (only_at_wall && (!piece.is_at_wall || piece.edge == 0)) continue;
      range.include({dot(piece.start, direction), 0.0});
      range.include({dot(piece.end, direction), 0.0});
    }
    return range.size().x;
  }

  /// Whether walls continue from both ends of the entrance, far enough for a crowd to queue there.
  bool leads_into_passage(const Entrance& entrance) const {
    constexpr double kDepth = 0.9 * CoordinateFrame::kTicks;
    constexpr double kSlack = 0.1 * CoordinateFrame::kTicks;
    const Coordinates middle = (entrance.start + entrance.end) * 0.5;
    const Coordinates aside = left_of(entrance.normal());
    const auto is_narrow_at = [&](double depth) {
      const Coordinates at = middle + entrance.normal() * depth;
      const double reach = 0.5 * entrance.width() + kSlack;
      return !is_free(at, aside, reach) && !is_free(at, -aside, reach);
    };
    return is_narrow_at(0.5 * kDepth) && is_narrow_at(kDepth);
  }

  const Navmesh& mesh_;
  std::vector<BorderPiece> border_;  ///< Counter-clockwise.
};

}  // namespace

std::vector<ExitGeometry> exit_geometries(const Plan& plan, std::span<const Shape> exits) {
  std::vector<ExitGeometry> parts;
  for (uint32_t exit = 0; exit < exits.size(); ++exit) {
    for (const Shape& piece : exits[exit].within(plan.shape()).pieces())
      ExitInspector(plan, piece).describe(parts.emplace_back(ExitGeometry{exit, piece}));
  }
  return parts;
}

std::vector<Ring> rings_of(const Shape& shape) {
  std::vector<Ring> rings;
  for (const Outline& outline : shape.outlines()) {
    rings.push_back(outline.outer);
    rings.insert(rings.end(), outline.holes.begin(), outline.holes.end());
  }
  return rings;
}

}  // namespace vrimmel
