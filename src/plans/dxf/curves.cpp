#include "plans/dxf/curves.hpp"

#include <array>
#include <numbers>

namespace vrimmel::plans {
namespace {

constexpr double kTurn = 2.0 * std::numbers::pi;
constexpr unsigned kHighestDegree = 15;

/// De Boor's algorithm, for `t` within the span that begins at knot `span`.
Coordinates point_on(const Spline& spline, size_t span, double t) {
  struct Weighted {
    Coordinates point;
    double weight;
  };
  std::array<Weighted, kHighestDegree + 1> row{};
  const size_t first = span - spline.degree;
  for (size_t i = 0; i <= spline.degree; ++i) {
    const double weight = spline.weights.empty() ? 1.0 : spline.weights[first + i];
    row.at(i) = {spline.controls[first + i] * weight, weight};
  }
  for (size_t round = 1; round <= spline.degree; ++round) {
    for (size_t i = spline.degree; i >= round; --i) {
      const double from = spline.knots[first + i];
      const double share = (t - from) / (spline.knots[span + 1 + i - round] - from);
      row.at(i) = {row.at(i - 1).point * (1.0 - share) + row.at(i).point * share,
                   row.at(i - 1).weight * (1.0 - share) + row.at(i).weight * share};
    }
  }
  return row.at(spline.degree).point * (1.0 / row.at(spline.degree).weight);
}

}  // namespace

bool Spline::is_whole() const {
  return degree >= 1 && degree <= kHighestDegree && controls.size() > degree &&
         knots.size() == controls.size() + degree + 1 && std::ranges::is_sorted(knots) &&
         (weights.empty() || weights.size() == controls.size()) &&
         std::ranges::all_of(weights, [](double weight) { return weight > 1e-9; });
}

void PolylineBuilder::line_to(Coordinates point) {
  budget_.spend(1);
  line_.push_back(point);
}

void PolylineBuilder::bulge_to(Coordinates point, double bulge) {
  const Coordinates from = line_.empty() ? point : line_.back();
  const Coordinates chord = point - from;
  if (0.5 * std::abs(bulge) * norm(chord) < 0.01 * tolerance_) return line_to(point);
  const Coordinates centre = from + chord * 0.5 + left_of(chord) * (0.25 * (1.0 / bulge - bulge));
  line_.pop_back();
  const size_t start = line_.size();
  draw(Arc{centre, from - centre, left_of(from - centre), 0.0, 4.0 * std::atan(bulge)});
  // Restore the exact end points, so that a closed line stays closed.
  line_[start] = from;
  line_.back() = point;
}

void PolylineBuilder::draw(const Arc& arc) {
  constexpr double kFewestPerTurn = 32.0;
  constexpr double kMostPerTurn = 1024.0;
  arcs_.push_back(arc);
  const double radius = std::max(norm(arc.major), norm(arc.minor));
  // A chord over the angle a lies up to r a^2 / 8 inside its arc.
  const double wanted = kTurn * std::sqrt(radius / (8.0 * tolerance_));
  const double per_turn = wanted < kMostPerTurn ? std::max(wanted, kFewestPerTurn) : kMostPerTurn;
  const double turns = std::min(std::abs(arc.sweep) / kTurn, 1.0);
  const int pieces = std::max(1, static_cast<int>(std::ceil(per_turn * turns - 1e-9)));
  const size_t start = line_.size();
  for (int i = 0; i <= pieces; ++i) {
    const double t = arc.start + arc.sweep * i / pieces;
    line_to(arc.centre + arc.major * std::cos(t) + arc.minor * std::sin(t));
  }
  if (turns > 1.0 - 1e-6) line_.back() = line_[start];
}

void PolylineBuilder::draw(const Spline& spline) {
  constexpr int kMostPieces = 128;  // Between two knots.
  bool has_begun = false;
  for (size_t span = spline.degree; span < spline.controls.size(); ++span) {
    const double from = spline.knots[span];
    const double length = spline.knots[span + 1] - from;
    if (length < 1e-30) continue;
    const auto at = [&](double share) { return point_on(spline, span, from + share * length); };
    const auto is_fine = [&](int pieces) {
      for (int i = 0; i < pieces; ++i) {
        const Coordinates middle = at((i + 0.5) / pieces);
        const Coordinates foot =
            nearest_on_segment(at(1.0 * i / pieces), at((i + 1.0) / pieces), middle);
        if (norm(foot - middle) > tolerance_) return false;
      }
      return true;
    };
    int pieces = static_cast<int>(spline.degree);  // Fewer could miss an inflection.
    while (pieces < kMostPieces && !is_fine(pieces)) pieces *= 2;
    if (!std::exchange(has_begun, true)) line_to(at(0.0));
    for (int i = 1; i <= pieces; ++i) line_to(at(1.0 * i / pieces));
  }
}

}  // namespace vrimmel::plans
