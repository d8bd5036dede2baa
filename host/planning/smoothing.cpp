#include "planning/smoothing.hpp"

#include "planning/sight.hpp"

namespace vrimmel {
namespace {

/// Of a cost. Turns are rounded to ticks, so a bent line can seem cheaper than the straight one.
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

/// The ways along a border from one of its gates, as long as the edges there.
std::vector<Coordinates> ways_along_border(const RouteMesh& mesh, uint32_t gate) {
  std::vector<Coordinates> ways;
  for (const MeshCorner& edge : mesh.fan_of(gate)) {
    if (!mesh.is_border(edge)) continue;
    ways.push_back(
        to_coordinates(mesh.point_at({edge.triangle, next_of(edge.corner)}) - mesh.point_at(edge)));
  }
  return ways;
}

/// Moves a turn by ever smaller steps for as long as that pays, and returns its place.
Place slide(const RouteMesh& mesh, Place before, Turn& turn, Point after,
            std::span<const Coordinates> ways) {
  constexpr int kHalvings = 9;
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
  constexpr int kRounds = 4;  // Each crossing's best place depends on its neighbours'.
  take_shortcuts(mesh, start, route);
  std::vector<Turn>& turns = route.turns;
  std::vector<std::vector<Coordinates>> ways(turns.size());
  for (size_t i = 1; i + 1 < turns.size(); ++i) {
    if (turns[i].vertex != kNoNode) ways[i] = ways_along_border(mesh, turns[i].vertex);
  }
  for (int round = 0; round < kRounds; ++round) {
    Place before = start;
    for (size_t i = 1; i + 1 < turns.size(); ++i) {
      before = slide(mesh, before, turns[i], nearest_point(turns[i + 1].at), ways[i]);
    }
  }
  route.cost = std::min(route.cost, cost_along(mesh, start, turns));
  take_shortcuts(mesh, start, route);
}

}  // namespace vrimmel
