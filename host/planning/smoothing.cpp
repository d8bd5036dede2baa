#include "planning/smoothing.hpp"

#include "planning/sight.hpp"

namespace vrimmel {
namespace {

/// Relative cost tolerance. Turns are rounded to ticks, so a bent line can seem the cheaper.
constexpr double kRounding = 1e-9;

/// For each turn its place and the cost so far; empty if a leg leaves the mesh.
std::vector<Crossing> walk_along(const RouteMesh& mesh, Place start, std::span<const Turn> turns,
                                 std::vector<int32_t>* triangles = nullptr) {
  std::vector<Crossing> stops{{start, 0.0}};
  for (const Turn& turn : turns.subspan(1)) {
    const auto leg = cross_straight(mesh, stops.back().end, nearest_point(turn.at), triangles);
    if (!leg) return {};
    stops.push_back({leg->end, stops.back().cost + leg->cost});
  }
  return stops;
}

Coordinates span_of(const RouteMesh& mesh, MeshCorner edge) {
  return to_coordinates(mesh.point_at({edge.triangle, next_of(edge.corner)}) - mesh.point_at(edge));
}

/// The edges between cost regions that begin at a corner of the triangle.
std::vector<MeshCorner> borders_near(const RouteMesh& mesh, int32_t triangle) {
  std::vector<MeshCorner> borders;
  for (int corner = 0; corner < 3; ++corner) {
    const uint32_t vertex = mesh.vertex_at({triangle, corner});
    if (!mesh.is_cost_portal(vertex)) continue;
    for (const MeshCorner& edge : mesh.fan_of(vertex)) {
      if (mesh.is_border(edge)) borders.push_back(edge);
    }
  }
  return borders;
}

/// A turn, and the vectors of the cost-border edges that it lies on and may slide along.
struct Slider {
  Turn turn;
  std::vector<Coordinates> ways = {};
};

/// The turns of a route, and the points between them at which its legs cross a border.
std::vector<Slider> sliders_of(const RouteMesh& mesh, Place at, std::span<const Turn> turns) {
  std::vector<Slider> sliders{{turns.front()}};
  std::vector<int32_t> passed;
  for (const Turn& turn : turns.subspan(1)) {
    passed.clear();
    const auto leg = cross_straight(mesh, at, nearest_point(turn.at), &passed);
    if (!leg) return {};
    const Coordinates from = sliders.back().turn.at;
    for (size_t i = 1; i < passed.size(); ++i) {
      if (mesh.cost_of(passed[i - 1]) == mesh.cost_of(passed[i])) continue;
      // At a vertex the two need not share an edge, but a border begins there.
      for (const MeshCorner& edge : borders_near(mesh, passed[i - 1])) {
        const Coordinates span = span_of(mesh, edge);
        const Coordinates start = to_coordinates(mesh.point_at(edge));
        const double along = cross(from - start, turn.at - from) / cross(span, turn.at - from);
        const Coordinates point = start + span * along;
        // Two turns in one spot would hold each other in place.
        const double apart = 2.0 * norm(turn.at - from);
        if (!(along >= 0.0 && along <= 1.0) ||
            dot(point - sliders.back().turn.at, turn.at - from) < apart ||
            dot(turn.at - point, turn.at - from) < apart) {
          continue;
        }
        sliders.push_back({{to_coordinates(nearest_point(point))}, {span}});
      }
    }
    sliders.push_back({turn});
    for (const MeshCorner& edge : borders_near(mesh, leg->end.triangle)) {
      const Coordinates start = to_coordinates(mesh.point_at(edge));
      const Coordinates span = span_of(mesh, edge);
      if (norm(nearest_on_segment(start, start + span, turn.at) - turn.at) < 1.0)
        sliders.back().ways.push_back(span);
    }
    at = leg->end;
  }
  return sliders;
}

/// Moves a turn by ever smaller steps for as long as that pays, and returns its place.
Place slide(const RouteMesh& mesh, Place before, Turn& turn, Point after,
            std::span<const Coordinates> ways) {
  constexpr int kHalvings = 12;  // From half the spacing of cost portals to about a tick.
  const auto by_way_of = [&](Coordinates at) {
    const auto first = cross_straight(mesh, before, nearest_point(at));
    const auto second = first ? cross_straight(mesh, first->end, after) : std::nullopt;
    return first && second ? Crossing{first->end, first->cost + second->cost}
                           : Crossing{before, kNoWay};
  };
  Crossing best = by_way_of(turn.at);
  for (int halving = 1; halving <= kHalvings && !ways.empty(); ++halving) {
    for (const Coordinates& way : ways) {
      for (const double sign : {1.0, -1.0}) {
        const Crossing tried = by_way_of(turn.at + way * std::ldexp(sign, -halving));
        if (tried.cost >= best.cost * (1.0 - kRounding)) continue;
        best = tried;
        turn = {to_coordinates(tried.end.point)};
      }
    }
  }
  return best.end;
}

}  // namespace

double cost_along(const RouteMesh& mesh, Place start, std::span<const Turn> turns) {
  const std::vector<Crossing> stops = walk_along(mesh, start, turns);
  return stops.empty() ? kNoWay : stops.back().cost;
}

std::vector<int32_t> triangles_along(const RouteMesh& mesh, Place start,
                                     std::span<const Turn> turns) {
  std::vector<int32_t> triangles;
  walk_along(mesh, start, turns, &triangles);
  return triangles;
}

bool take_shortcuts(const RouteMesh& mesh, Place start, Route& route) {
  // Bounds the work on a long route: past this many misses in a row, a later hit is unlikely.
  constexpr size_t kMostMisses = 32;
  std::vector<Turn>& turns = route.turns;
  const std::vector<Crossing> stops = walk_along(mesh, start, turns);
  if (stops.empty()) return false;
  size_t kept = 1;
  double cost = 0.0;
  for (size_t from = 0; from + 1 < stops.size();) {
    size_t to = from + 1;
    double leg = stops[to].cost - stops[from].cost;
    for (size_t far = to + 1; far < stops.size() && far <= to + kMostMisses; ++far) {
      const auto straight = cross_straight(mesh, stops[from].end, stops[far].end.point);
      if (!straight || straight->cost > (stops[far].cost - stops[from].cost) * (1.0 + kRounding)) {
        continue;
      }
      to = far;
      leg = straight->cost;
    }
    cost += leg;
    turns[kept++] = turns[to];
    from = to;
  }
  if (kept == turns.size()) return false;
  turns.resize(kept);
  route.cost = cost;
  return true;
}

void slide_crossings(const RouteMesh& mesh, Place start, Route& route) {
  // Each crossing's best place depends on its neighbours', and on which turns are left.
  constexpr int kMostRounds = 6;
  take_shortcuts(mesh, start, route);
  for (int round = 0; round < kMostRounds; ++round) {
    std::vector<Slider> sliders = sliders_of(mesh, start, route.turns);
    if (sliders.empty()) return;
    Place before = start;
    for (size_t i = 1; i + 1 < sliders.size(); ++i) {
      before = slide(mesh, before, sliders[i].turn, nearest_point(sliders[i + 1].turn.at),
                     sliders[i].ways);
    }
    std::vector<Turn> turns;
    turns.reserve(sliders.size());
    for (const Slider& slider : sliders) turns.push_back(slider.turn);
    const double cost = cost_along(mesh, start, turns);
    if (cost > route.cost - 1.0) return;
    route.turns = std::move(turns);
    route.cost = cost;
    take_shortcuts(mesh, start, route);
  }
}

}  // namespace vrimmel
