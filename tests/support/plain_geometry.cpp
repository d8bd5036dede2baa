#include "support/plain_geometry.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace vrimmel::test {
namespace {

constexpr double kInfinity = Bounds::kInfinity;

Coordinates foot_on(const Line& line, Coordinates point) {
  const Coordinates span = line.b - line.a;
  if (dot(span, span) == 0.0) return line.a;
  return line.a + span * std::clamp(dot(point - line.a, span) / dot(span, span), 0.0, 1.0);
}

}  // namespace

std::vector<Line> lines_of(const std::vector<Outline>& outlines) {
  std::vector<Line> lines;
  const auto add = [&](const Ring& ring) {
    for (size_t i = 1; i < ring.size(); ++i) lines.push_back({ring[i - 1], ring[i]});
  };
  for (const Outline& outline : outlines) {
    add(outline.outer);
    for (const Ring& hole : outline.holes) add(hole);
  }
  return lines;
}

bool cross_properly(const Line& one, const Line& other) {
  const auto straddles = [](const Line& line, const Line& ends) {
    return cross(line.b - line.a, ends.a - line.a) * cross(line.b - line.a, ends.b - line.a) < 0.0;
  };
  return straddles(one, other) && straddles(other, one);
}

bool is_inside(const std::vector<Line>& border, Coordinates point) {
  bool inside = false;
  for (const auto& [a, b] : border) {
    if ((a.y > point.y) != (b.y > point.y) &&
        point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)) {
      inside = !inside;
    }
  }
  return inside;
}

double distance_to(const std::vector<Line>& lines, Coordinates point) {
  double least = kInfinity;
  for (const Line& line : lines) least = std::min(least, norm(foot_on(line, point) - point));
  return least;
}

VisibilityOracle::VisibilityOracle(std::vector<Line> border) : border_(std::move(border)) {}

bool VisibilityOracle::sees(Coordinates from, Coordinates to) const {
  // Between the corners that it touches, the line is either all inside or all outside.
  std::vector<double> touches{0.0, 1.0};
  for (const Line& wall : border_) {
    if (cross_properly({from, to}, wall)) return false;
    if (norm(foot_on({from, to}, wall.a) - wall.a) < 1e-6 && !(from == to)) {
      touches.push_back(norm(wall.a - from) / norm(to - from));
    }
  }
  std::ranges::sort(touches);
  for (size_t i = 1; i < touches.size(); ++i) {
    const Coordinates middle = from + (to - from) * (0.5 * (touches[i - 1] + touches[i]));
    if (!is_inside(border_, middle) && distance_to(border_, middle) > 1e-6) return false;
  }
  return true;
}

double VisibilityOracle::straight_to_goal(Coordinates from) const {
  double least = kInfinity;
  for (const Line& goal : goals_) {
    for (const Coordinates end : {goal.a, goal.b, foot_on(goal, from)}) {
      if (norm(end - from) < least && sees(from, end)) least = norm(end - from);
    }
  }
  return least;
}

void VisibilityOracle::aim_at(std::vector<Line> goals) {
  goals_ = std::move(goals);
  distances_.clear();
  for (const Line& wall : border_) distances_.push_back(straight_to_goal(wall.a));
  std::vector<bool> settled(border_.size(), false);
  for (size_t round = 0; round < border_.size(); ++round) {
    size_t next = std::ranges::find(settled, false) - settled.begin();
    for (size_t i = 0; i < border_.size(); ++i) {
      if (!settled[i] && distances_[i] < distances_[next]) next = i;
    }
    settled[next] = true;
    for (size_t i = 0; i < border_.size(); ++i) {
      const double by_next = distances_[next] + norm(border_[i].a - border_[next].a);
      if (by_next < distances_[i] && sees(border_[next].a, border_[i].a)) distances_[i] = by_next;
    }
  }
}

double VisibilityOracle::distance_from(Coordinates start) const {
  double least = straight_to_goal(start);
  for (size_t i = 0; i < border_.size(); ++i) {
    const double by_corner = distances_[i] + norm(border_[i].a - start);
    if (by_corner < least && sees(start, border_[i].a)) least = by_corner;
  }
  return least;
}

std::string box(double west, double south, double east, double north) {
  return fmt::format("POLYGON (({0} {1}, {2} {1}, {2} {3}, {0} {3}, {0} {1}))", west, south, east,
                     north);
}

std::vector<std::string> random_obstacles(Dice& dice, int count, double size) {
  std::vector<std::string> obstacles;
  for (int i = 0; i < count; ++i) {
    const Coordinates a{dice.between(0, size), dice.between(0, size)};
    const Coordinates along{dice.between(-4, 4), dice.between(-4, 4)};
    const int kind = dice.below(4);
    const Coordinates across =
        left_of(along) * ((kind == 0 ? 0.05 : dice.between(0.3, 2)) / norm(along));
    const Coordinates b = a + along;
    const Coordinates c = b + across;
    const Coordinates d = kind == 1 ? c : a + across;
    // Whole metres put many corners in line with each other.
    obstacles.push_back(kind == 2
                            ? box(std::round(a.x), std::round(a.y),
                                  std::round(a.x) + 1 + dice.below(2), std::round(a.y) + 1)
                            : fmt::format("POLYGON (({0} {1}, {2} {3}, {4} {5}, {6} {7}, {0} {1}))",
                                          a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y));
  }
  return obstacles;
}

}  // namespace vrimmel::test
