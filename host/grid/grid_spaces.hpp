// Adapts a grid to Search, and adds breadth-first and depth-first search, which need no heap.
#pragma once

#include "grid/grid_planner.hpp"
#include "grid/moves.hpp"

namespace vrimmel {

/// `Steps` has expand(cell, step).
template <class Steps>
struct GridSpace {
  const Grid& grid;
  Steps steps;
  std::span<const uint32_t> goals;  ///< Sorted. With several, the estimate must be zero.
  GridSearch::Estimate kind;
  double least_cost;
  Trace* trace;
  Point goal = goals.empty() ? Point{} : grid.cell_of(goals.front());

  bool is_goal(uint32_t cell) const {
    return goals.size() == 1 ? cell == goals.front() : std::ranges::binary_search(goals, cell);
  }

  double estimate(uint32_t cell) const {
    if (kind == GridSearch::Estimate::zero) return 0.0;
    const Point way = goal - grid.cell_of(cell);
    if (kind == GridSearch::Estimate::octile) return least_cost * octile_length(way);
    return least_cost * (kind == GridSearch::Estimate::manhattan ? std::abs(way.x) + std::abs(way.y)
                                                                 : norm(to_coordinates(way)));
  }

  template <class Step>
  void expand(uint32_t cell, Step step) const {
    if (trace != nullptr) trace->add(grid.centre_of(grid.cell_of(cell)));
    steps.expand(cell, step);
  }
};

/// Goes on after the first goal, until costs have risen by `leeway`.
template <class Space>
struct PastFirstGoal {
  const Space& space;
  const Search& search;
  double leeway;
  uint32_t& first;  ///< kNoNode until there is one.

  bool is_goal(uint32_t cell) const {
    if (first == kNoNode && space.is_goal(cell)) first = cell;
    return first != kNoNode && search.cost_of(cell) >= search.cost_of(first) + leeway;
  }
  double estimate(uint32_t cell) const { return space.estimate(cell); }
  template <class Step>
  void expand(uint32_t cell, Step step) const {
    space.expand(cell, step);
  }
};

/// Every move to a cell that `admits` takes.
template <class Admits>
struct MovesWithin {
  const Moves& moves;
  Admits admits;

  template <class Step>
  void expand(uint32_t cell, Step step) const {
    moves.from(cell, [&](uint32_t next, double cost) {
      if (admits(next)) step(next, cost);
    });
  }
};

struct AnyCell {
  bool operator()(uint32_t /*cell*/) const { return true; }
};

/// Breadth-first (Lee 1961) or, with `newest_first`, depth-first search. Returns the first goal.
template <class Space>
uint32_t flood(Search& search, const Space& space, uint32_t start, bool newest_first) {
  thread_local std::vector<uint32_t> waiting;
  waiting.assign(1, start);
  search.label(start, 0.0, kNoNode);
  for (size_t oldest = 0; oldest < waiting.size();) {
    const uint32_t cell = newest_first ? waiting.back() : waiting[oldest++];
    if (newest_first) waiting.pop_back();
    if (space.is_goal(cell)) return cell;
    search.count_expansion();
    space.expand(cell, [&](uint32_t next, double cost) {
      if (search.is_reached(next)) return;
      search.label(next, search.cost_of(cell) + cost, cell);
      waiting.push_back(next);
    });
  }
  return kNoNode;
}

}  // namespace vrimmel
