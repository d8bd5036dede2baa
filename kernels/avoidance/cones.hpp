// Velocity obstacles as cones, and the velocity outside them that is nearest the preferred one.
//
// VO (Fiorini and Shiller, 1998) has its apex at the neighbour's velocity. RVO (van den Berg, Lin
// and Manocha, 2008) moves it halfway to the agent's. HRVO (Snape, van den Berg, Guy and Manocha,
// 2011) keeps RVO's leg on the passing side and VO's on the other, which makes changing sides
// costly.
#pragma once

#include "avoidance/agent_plane.hpp"
#include "avoidance/linear_program.hpp"

namespace vrimmel {

/// A velocity is outside the cone if it lies in any one of these: its two sides, and the cut
/// across its tip that ignores collisions beyond the horizon.
template <class F>
using Cone = std::array<HalfPlane<F>, 3>;

/// `effort` is the agent's share of the avoidance: 1 for VO. `rate` is 1 / horizon.
template <class F>
VRIMMEL_HD Cone<F> cone_of(const Encounter<F>& pair, F effort, bool is_hybrid, F rate,
                           F parting_rate) {
  const Pair<F> apex = pair.own_velocity + (pair.other_velocity - pair.own_velocity) * effort;
  const auto through = [](Pair<F> normal, Pair<F> point) {
    return HalfPlane<F>{normal, dot(normal, point)};
  };
  const auto passes_left = cross(pair.offset, pair.own_velocity - apex) > 0.0F;
  const auto hybrid = MaskOf<F>(is_hybrid);
  const F gap = length(pair.offset) - pair.joint_radius;
  const auto apart = gap > 0.0F;

  Cone<F> cone{through(tangent_normal(pair.offset, pair.joint_radius, F(1.0F)),
                       select(hybrid && passes_left, pair.other_velocity, apex)),
               through(tangent_normal(pair.offset, pair.joint_radius, F(-1.0F)),
                       select(hybrid && !passes_left, pair.other_velocity, apex)),
               through(-unit(pair.offset), apex)};
  cone[2].least = cone[2].least - gap * effort * select(apart, rate, parting_rate);
  // Overlapping agents have no cone, and only need to separate.
  for (int side = 0; side < 2; ++side) {
    cone[side] = {select(apart, cone[side].normal, cone[2].normal),
                  select(apart, cone[side].least, cone[2].least)};
  }
  return cone;
}

/// The side of the cone that a velocity is farthest outside of, or least inside.
template <class F>
VRIMMEL_HD HalfPlane<F> easiest_side(const Cone<F>& cone, Pair<F> velocity) {
  HalfPlane<F> easiest = cone[0];
  for (int side = 1; side < 3; ++side) {
    const auto easier = violation(cone[side], velocity) < violation(easiest, velocity);
    easiest = {select(easier, cone[side].normal, easiest.normal),
               select(easier, cone[side].least, easiest.least)};
  }
  return easiest;
}

/// The free velocities are not convex, but the best lies on the border of a cone or of a wall's
/// half-plane. So each border is searched for its free point nearest to the preferred velocity.
template <class Walls, class F, size_t MostCones>
class ConeSearch {
 public:
  using Cones = std::array<Cone<F>, MostCones>;

  VRIMMEL_HD ConeSearch(const Walls& walls, const Cones& cones, Pair<F> wanted)
      : walls_(walls), cones_(cones), wanted_(wanted) {}

  /// `best` must satisfy the walls. Cones are added nearest first. If one leaves no free velocity,
  /// it and all farther ones are ignored, and the result is marked infeasible.
  VRIMMEL_HD Choice<F> run(Choice<F> best, int count) const {
    for (int last = 0; last < count; ++last) {
      const auto is_inside = best.feasible && violation(easiest_side(cones_[last], best.velocity),
                                                        best.velocity) > kSlack;
      if (!any(is_inside)) continue;
      Candidate found{best.velocity, F(kFar)};
      for (int line = 0; line < 3 * (last + 1) + walls_.hard_count; ++line) {
        const bool is_wall = line >= 3 * (last + 1);
        search(is_wall ? walls_.planes[line - 3 * (last + 1)] : cones_[line / 3][line % 3], last,
               is_inside, found);
      }
      best.velocity = select(is_inside, found.velocity, best.velocity);
      best.feasible = best.feasible && (!is_inside || found.cost < kFar);
    }
    return best;
  }

 private:
  static constexpr float kSlack =
      1e-5F;  // m/s; rounding must not put a border inside its own cone.
  static constexpr float kFar = 1e8F;

  struct Candidate {
    Pair<F> velocity;
    F cost;
  };

  VRIMMEL_HD void search(const HalfPlane<F>& border, int last, MaskOf<F> wanted,
                         Candidate& best) const {
    BorderInterval<F> open(border, walls_.speed_limit);
    for (int i = 0; i < walls_.hard_count; ++i)
      open.clip({walls_.planes[i].normal, walls_.planes[i].least - kSlack});
    const F start = clamped(dot(open.direction, wanted_), open.low, open.high);
    wanted = wanted && open.remains() && cost_of(open.at(start)) < best.cost;
    if (!any(wanted)) return;

    // Finds the interval that each cone covers, then grows their union outward from `start`.
    std::array<Pair<F>, MostCones> covered;
    for (int i = 0; i <= last; ++i) {
      BorderInterval<F> inside = open;
      inside.low = -kFar;
      inside.high = kFar;
      for (const HalfPlane<F>& side : cones_[i]) inside.clip({-side.normal, kSlack - side.least});
      covered[i] =
          select(inside.exists, Pair<F>{inside.low, inside.high}, Pair<F>{F(kFar), F(-kFar)});
    }
    F low = start;
    F high = start;
    for (auto grew = wanted; any(grew);) {
      const Pair<F> before{low, high};
      for (int i = 0; i <= last; ++i) {
        low = select(covered[i].x < low && low < covered[i].y, covered[i].x, low);
        high = select(covered[i].x < high && high < covered[i].y, covered[i].y, high);
      }
      grew = wanted && !(before == Pair<F>{low, high});
    }
    for (const F place : {low, high}) {
      const Pair<F> velocity = open.at(place);
      const auto is_better =
          wanted && place >= open.low && place <= open.high && cost_of(velocity) < best.cost;
      best = {select(is_better, velocity, best.velocity),
              select(is_better, cost_of(velocity), best.cost)};
    }
  }

  VRIMMEL_HD F cost_of(Pair<F> velocity) const {
    return dot(velocity - wanted_, velocity - wanted_);
  }

  const Walls& walls_;
  const Cones& cones_;
  Pair<F> wanted_;
};

}  // namespace vrimmel
