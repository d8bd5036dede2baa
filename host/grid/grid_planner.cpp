#include "grid/grid_planner.hpp"

#include "grid/coarse_grid.hpp"
#include "grid/grid_spaces.hpp"
#include "grid/joints.hpp"
#include "grid/jump_points.hpp"

namespace vrimmel {
namespace {

using Order = GridSearch::Order;
using Estimate = GridSearch::Estimate;

constexpr std::string_view kNoCell =
    "no free cell is near the start or the goal. Use smaller cells";

/// Adds a cell to a path, in place of the last if it goes on the same way.
void extend(std::vector<Point>& cells, Point cell) {
  if (!cells.empty() && cells.back() == cell) return;
  if (cells.size() >= 2 && side_of(cells.end()[-2], cells.back(), cell) == 0) cells.pop_back();
  cells.push_back(cell);
}

std::vector<Point>& empty_path() {
  thread_local std::vector<Point> cells;
  cells.clear();
  return cells;
}

/// Dijkstra's tree from the goal.
class GridField : public GoalField {
 public:
  GridField(const Joints& joints, const Moves& moves, Place goal, uint32_t goal_cell)
      : joints_(joints), moves_(moves), goal_(goal), goal_cell_(goal_cell) {
    const Grid& grid = joints.grid;
    const GridSpace<MovesWithin<AnyCell>> space{grid,           {moves, {}}, {},
                                                Estimate::zero, 0.0,         nullptr};
    Search& search = Search::of_this_thread();
    search.begin(grid.size(), {});
    search.run(space, goal_cell);
    onward_.resize(grid.size());
    for (uint32_t cell = 0; cell < grid.size(); ++cell)
      onward_[cell] = search.is_reached(cell) ? search.parent_of(cell) : kNoNode;
  }

  void find(Place start, Route& route) const override {
    const std::optional<uint32_t> first = joints_.cell_for(start);
    if (!first) return route.give_up(kNoCell);
    if (*first != goal_cell_ && onward_[*first] == kNoNode) return;
    std::vector<Point>& cells = empty_path();
    for (uint32_t cell = *first; cell != kNoNode; cell = onward_[cell]) {
      extend(cells, joints_.grid.cell_of(cell));
      moves_.from(cell, [&](uint32_t next, double cost) {
        route.cost += next == onward_[cell] ? cost : 0.0;
      });
    }
    route.verdict = Verdict::found;
    route.shortest = true;
    joints_.lay(start, cells, goal_, route);
  }

  size_t bytes() const override { return bytes_in(onward_); }

 private:
  Joints joints_;
  const Moves& moves_;
  Place goal_;
  uint32_t goal_cell_;
  std::vector<uint32_t> onward_;
};

class GridPlanner : public Planner {
 public:
  GridPlanner(const PlannerBasis& basis, Grid grid, const GridSearch& how)
      : Planner(basis),
        how_(how),
        grid_(std::move(grid)),
        joints_{grid_, basis.mesh},
        moves_(grid_, how.neighbours, how.clearance > 0.22 * grid_.cell()),
        pieces_(grid_.number_parts()) {
    if (how.order == Order::jumps) jumps_.emplace(grid_);
    if (how.block > 1) coarse_.emplace(grid_, moves_, how.block);
  }

  size_t worth_a_field() const override {
    if (!is_exact() || !basis().effort.is_full()) return kNever;
    if (jumps_) return 1000;
    return how_.order == Order::best_first && how_.estimate != Estimate::zero ? 16 : 4;
  }

  std::unique_ptr<GoalField> field_to(Place goal) const override {
    const std::optional<uint32_t> cell = joints_.cell_for(goal);
    return cell ? std::make_unique<GridField>(joints_, moves_, goal, *cell) : nullptr;
  }

  size_t bytes() const override {
    return grid_.bytes() + moves_.bytes() + bytes_in(pieces_) + (jumps_ ? jumps_->bytes() : 0) +
           (coarse_ ? coarse_->bytes() : 0);
  }

 private:
  bool is_exact() const {
    if (how_.order == Order::depth_first || coarse_) return false;
    if (how_.order == Order::breadth_first) return how_.neighbours == 4 && !grid_.has_costs();
    if (how_.estimate == Estimate::manhattan) return how_.neighbours == 4;
    return how_.estimate != Estimate::octile || how_.neighbours <= 8;
  }

  void search(Place start, Place goal, Route& route, Trace* trace) const override {
    search_any(start, {&goal, 1}, route, trace);
  }

  void search_nearest(Place start, std::span<const Place> goals, Route& route,
                      Trace* trace) const override {
    if (how_.estimate == Estimate::zero && !jumps_ && !coarse_)
      return search_any(start, goals, route, trace);
    Planner::search_nearest(start, goals, route, trace);
  }

  void search_any(Place start, std::span<const Place> goals, Route& route, Trace* trace) const {
    const std::optional<uint32_t> first = joints_.cell_for(start);
    if (!first) return route.give_up(kNoCell);
    std::vector<uint32_t> targets;
    bool all_have_cells = true;
    for (const Place& goal : goals) {
      const std::optional<uint32_t> cell = joints_.cell_for(goal);
      all_have_cells = all_have_cells && (cell || !are_connected(start, goal));
      // A depth-first search is meant to discover reachability itself, so it skips this test.
      if (cell && (how_.order == Order::depth_first || pieces_[*cell] == pieces_[*first]))
        targets.push_back(*cell);
    }
    if (targets.empty() && !all_have_cells) route.give_up(kNoCell);
    if (targets.empty()) return;
    std::ranges::sort(targets);
    if (trace != nullptr) trace->cell = grid_.cell();

    // The legs to and from the cell centres can change a cost by a few cells, up or down.
    const auto is_centred = [&](Place end) {
      return end.point == nearest_point(grid_.centre_of(grid_.cell_at(to_coordinates(end.point))));
    };
    const double leeway = is_centred(start) && std::ranges::all_of(goals, is_centred)
                              ? 0.0
                              : 8.0 * moves_.greatest_cost();
    Search& search = Search::of_this_thread();
    const uint32_t end = run(search, *first, targets, leeway, route, trace);
    route.conclude(search, end, is_exact() && all_have_cells);
    if (end == kNoNode) return;
    if (goals.size() == 1) return lay(search, start, end, goals.front(), route);

    Route other = route;
    route.cost = kNoWay;
    for (uint32_t i = 0; i < goals.size(); ++i) {
      const std::optional<uint32_t> cell = joints_.cell_for(goals[i]);
      if (!cell || !search.is_reached(*cell)) continue;
      lay(search, start, *cell, goals[i], other);
      other.goal = i;
      if (other.cost < route.cost) route = other;
    }
  }

  void lay(Search& search, Place start, uint32_t end, Place goal, Route& route) const {
    std::vector<Point>& cells = empty_path();
    for (const uint32_t node : search.path_to(end)) {
      const Point cell = grid_.cell_of(node);
      if (jumps_ && !cells.empty()) extend(cells, JumpSpace::bend_between(cells.back(), cell));
      extend(cells, cell);
    }
    route.turns.clear();
    route.cost = search.cost_of(end);
    joints_.lay(start, cells, goal, route);
  }

  uint32_t run(Search& search, uint32_t start, std::span<const uint32_t> goals, double leeway,
               Route& route, Trace* trace) const {
    thread_local std::vector<bool> corridor;
    if (coarse_) route.expanded = coarse_->find_corridor(start, goals.front(), corridor);
    Effort effort = basis().effort;
    effort.most_cost = effort.most_cost / grid_.cell() + leeway;
    search.begin(grid_.size(), effort);

    const auto space_of = [&]<class Steps>(Steps steps) {
      return GridSpace<Steps>{grid_, steps, goals, how_.estimate, moves_.least_cost(), trace};
    };
    if (jumps_)
      return search.run(space_of(JumpSpace(grid_, *jumps_, search, goals.front())), start);
    if (coarse_) {
      const auto in_corridor = [&coarse = *coarse_](uint32_t cell) -> bool {
        return corridor[coarse.part_of(cell)];
      };
      return search.run(space_of(MovesWithin<decltype(in_corridor)>{moves_, in_corridor}), start);
    }
    const auto space = space_of(MovesWithin<AnyCell>{moves_, {}});
    const bool looks_on = goals.size() > 1 && how_.order != Order::depth_first;
    uint32_t first = kNoNode;
    const PastFirstGoal<decltype(space)> onward{space, search, looks_on ? leeway : 0.0, first};
    if (how_.order == Order::best_first) {
      search.run(onward, start);
    } else {
      flood(search, onward, start, how_.order == Order::depth_first);
    }
    return first;
  }

  GridSearch how_;
  Grid grid_;
  Joints joints_;
  Moves moves_;
  std::vector<uint32_t> pieces_;
  std::optional<JumpTable> jumps_;
  std::optional<CoarseGrid> coarse_;
};

}  // namespace

std::unique_ptr<Planner> make_grid_planner(const PlannerBasis& basis, Grid grid,
                                           const GridSearch& how) {
  return std::make_unique<GridPlanner>(basis, std::move(grid), how);
}

}  // namespace vrimmel
