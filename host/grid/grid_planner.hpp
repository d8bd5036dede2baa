#pragma once

#include "grid/grid.hpp"
#include "planning/planner.hpp"

namespace vrimmel {

struct GridSearch {
  enum class Order : uint8_t { breadth_first, depth_first, best_first, jumps };
  enum class Estimate : uint8_t { zero, manhattan, octile, euclidean };

  Order order = Order::best_first;
  Estimate estimate = Estimate::octile;
  int neighbours = 8;      ///< 4, 8 or 16. Jumps need 8, and a grid without costs.
  double clearance = 0.0;  ///< The agent clearance that the grid was rasterised for, in ticks.
  int32_t block = 1;       ///< Above 1, best-first search is coarse-to-fine, on blocks this wide.
};

/// Routes run from the start through the centres of cells to the goal.
std::unique_ptr<Planner> make_grid_planner(const PlannerBasis& basis, Grid grid,
                                           const GridSearch& how);

}  // namespace vrimmel
