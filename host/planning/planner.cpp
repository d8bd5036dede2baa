#include "planning/planner.hpp"

#include "planning/smoothing.hpp"

namespace vrimmel {
namespace {

constexpr std::string_view kTooCostly = "every way costs more than the limit";

/// Removes collinear turns, but always keeps the start and the goal.
void drop_straight_turns(std::vector<Turn>& turns) {
  constexpr double kRounding = 1e-12;
  size_t kept = 1;
  for (size_t i = 1; i + 1 < turns.size(); ++i) {
    const Coordinates in = turns[i].at - turns[kept - 1].at;
    const Coordinates out = turns[i + 1].at - turns[i].at;
    if (std::abs(cross(in, out)) > kRounding * dot(in, out)) turns[kept++] = turns[i];
  }
  const Turn goal = turns.back();
  turns.resize(kept);
  turns.push_back(goal);
}

}  // namespace

void Route::clear() {
  std::vector<Turn> memory = std::move(turns);
  memory.clear();
  *this = {};
  turns = std::move(memory);
}

void Route::give_up(std::string_view why) {
  verdict = Verdict::gave_up;
  reason = why;
  shortest = false;
  turns.clear();
}

void Route::conclude(const Search& search, uint32_t end, bool is_exact) {
  expanded += search.expanded();
  if (end != kNoNode) {
    verdict = Verdict::found;
    cost = search.cost_of(end);
    shortest = is_exact && search.frontier().proves_optimal(cost);
  } else if (search.frontier().has_forgotten()) {
    give_up("the open list was too short");
  } else if (search.frontier().was_cut_off()) {
    give_up(is_exact ? kTooCostly : "it found no way within the cost limit");
  }
}

bool Route::keep_better(Route& other) {
  const auto is_sure = [](const Route& route) {
    return route.shortest || route.verdict == Verdict::unreachable || route.reason == kTooCostly;
  };
  const bool is_better = other.verdict == Verdict::found
                             ? verdict != Verdict::found || other.cost < cost
                             : verdict != Verdict::found && !is_sure(other);
  const bool takes = is_better || verdict == Verdict::unreachable;
  if (takes) std::swap(*this, other);
  expanded += other.expanded;
  shortest = shortest && is_sure(other);
  return takes;
}

bool Planner::are_connected(Place start, Place goal) const {
  return basis_.mesh == nullptr ||
         mesh().piece_of(start.triangle) == mesh().piece_of(goal.triangle);
}

void Planner::find(Place start, std::span<const Place> goals, Route& route, Trace* trace) const {
  route.clear();
  if (std::ranges::none_of(goals, [&](Place goal) { return are_connected(start, goal); })) return;
  if (goals.size() == 1) {
    search(start, goals.front(), route, trace);
  } else {
    search_nearest(start, goals, route, trace);
  }
  finish(start, route);
}

void Planner::find(Place start, Place goal, const GoalField& field, Route& route) const {
  route.clear();
  if (!are_connected(start, goal)) return;
  field.find(start, route);
  finish(start, route);
}

void Planner::search_nearest(Place start, std::span<const Place> goals, Route& route,
                             Trace* trace) const {
  Route other;
  for (uint32_t i = 0; i < goals.size(); ++i) {
    if (!are_connected(start, goals[i])) continue;
    other.clear();
    Trace seen;
    search(start, goals[i], other, trace != nullptr ? &seen : nullptr);
    other.goal = i;
    const bool is_better = route.keep_better(other);
    if (trace == nullptr) continue;
    trace->expanded.insert(trace->expanded.end(), seen.expanded.begin(), seen.expanded.end());
    trace->cell = std::max(trace->cell, seen.cell);
    if (is_better) trace->channel = std::move(seen.channel);
  }
}

void Planner::finish(Place start, Route& route) const {
  if (route.verdict == Verdict::unreachable && basis_.mesh != nullptr) {
    route.give_up("the plan has a way, but this planner's grid or graph has none");
  }
  if (route.verdict != Verdict::found) return;
  drop_straight_turns(route.turns);
  // A smoothed route is no longer a path of the planner's graph, so it is not proven shortest.
  if (basis_.smooth && take_shortcuts(mesh(), start, route)) route.shortest = false;
  if (route.cost > basis_.effort.most_cost)
    route.give_up("the way it found costs more than the limit");
}

}  // namespace vrimmel
