#include "routing/planners.hpp"

#include <fmt/format.h>

#include "graph/graph_planners.hpp"
#include "grid/grid_planner.hpp"
#include "grid/rasterise.hpp"
#include "planning/mesh_planners.hpp"
#include "planning/sight.hpp"
#include "scenario/messages.hpp"
#include "site/cells.hpp"

namespace vrimmel {
namespace {

PlannerBasis basis_of(const PlannerSettings& settings, const RouteMesh* eroded) {
  PlannerBasis basis{eroded, {}, settings.smooth};
  basis.effort.weight = settings.weight.value_or(1.0);
  if (settings.max_open) basis.effort.most_open = *settings.max_open;
  // The margin lets a path through that costs just the limit.
  if (settings.max_cost)
    basis.effort.most_cost = *settings.max_cost * CoordinateFrame::kTicks + 0.01;
  return basis;
}

ChannelNodes channel_nodes_of(const PlannerSettings& settings) {
  const MeshNodes kind = settings.nodes.value_or(settings.points_per_edge ? MeshNodes::edge_points
                                                                          : MeshNodes::midpoints);
  ChannelNodes nodes;
  nodes.at_centroids = kind == MeshNodes::centroids;
  nodes.at_vertices = kind == MeshNodes::vertices || kind == MeshNodes::mixed;
  if (kind == MeshNodes::centroids || kind == MeshNodes::vertices) nodes.per_edge = 0;
  if (kind == MeshNodes::edge_points) nodes.per_edge = settings.points_per_edge.value_or(3);
  if (settings.heuristic == Heuristic::zero) nodes.estimate = ChannelNodes::Estimate::zero;
  if (settings.heuristic == Heuristic::euclidean)
    nodes.estimate = ChannelNodes::Estimate::from_node;
  if (settings.heuristic == Heuristic::midpoint)
    nodes.estimate = ChannelNodes::Estimate::from_midpoint;
  return nodes;
}

GridSearch grid_search_of(const PlannerSettings& settings) {
  using Estimate = GridSearch::Estimate;
  static_assert(static_cast<int>(Estimate::euclidean) == static_cast<int>(Heuristic::euclidean));
  GridSearch how;
  if (settings.kind == PlannerKind::jps) how.order = GridSearch::Order::jumps;
  if (settings.kind == PlannerKind::grid_wave) how.order = GridSearch::Order::breadth_first;
  if (settings.kind == PlannerKind::grid_dfs) how.order = GridSearch::Order::depth_first;
  const bool floods =
      settings.kind == PlannerKind::grid_wave || settings.kind == PlannerKind::grid_dfs;
  how.neighbours = settings.neighbours.value_or(floods ? 4 : 8);
  if (how.neighbours != 8)
    how.estimate = how.neighbours == 4 ? Estimate::manhattan : Estimate::euclidean;
  if (floods || settings.kind == PlannerKind::grid_dijkstra) how.estimate = Estimate::zero;
  if (settings.heuristic) how.estimate = static_cast<Estimate>(*settings.heuristic);
  how.block = settings.coarse.value_or(1);
  return how;
}

std::unique_ptr<Planner> on_grid(const PlannerSettings& settings, Grid grid,
                                 const RouteMesh* eroded, double clearance, const Location& where) {
  if (settings.kind == PlannerKind::jps && grid.has_costs()) {
    throw InputError(where,
                     "jps needs all cells to cost the same, and these do not. Use grid-astar");
  }
  GridSearch how = grid_search_of(settings);
  how.clearance = clearance * CoordinateFrame::kTicks;
  return make_grid_planner(basis_of(settings, eroded), std::move(grid), how);
}

Grid grid_over(const PlannerGeometry& footing, std::optional<double> cell, const Location& where) {
  constexpr double kUsualCell = 0.25;  // m: a body gets through a door of 0.7 m however it lies.
  const Plan& plan = footing.access_classes[footing.access_class];
  const double metres = cell.value_or(footing.cells != nullptr ? footing.cells->scale : kUsualCell);
  try {
    Grid grid = rasterise(plan.mesh(), footing.eroded,
                          {plan.frame().to_ticks({0.0, 0.0}), metres * CoordinateFrame::kTicks,
                           footing.clearance * CoordinateFrame::kTicks, footing.closed_doors});
    if (footing.cells == nullptr) return grid;
    const Grid priced = grid_of(*footing.cells, plan.frame());
    for (uint32_t index = 0; priced.has_costs() && index < grid.size(); ++index) {
      if (!grid.is_free(index)) continue;
      const Point source = priced.cell_at(grid.centre_of(grid.cell_of(index)));
      grid.open(index, grid.cost_of(index) * priced.cost_of(priced.index_of(source)));
    }
    return grid;
  } catch (const ShapeError& error) {
    throw InputError(where, error.what());
  }
}

/// A link through a wall is an error. A link that only this body cannot take is left out.
std::vector<WaypointLink> links_of(const PlannerSettings& settings, const PlannerGeometry& footing,
                                   std::vector<std::string>& warnings) {
  const Plan& plan = footing.access_classes[0];
  std::optional<RouteMesh> whole;
  std::vector<WaypointLink> links;
  Location first_left_out;
  for (const GraphLink& link : settings.graph) {
    const Location where{settings.graph_file, link.line};
    const auto point_at = [&](Position position) {
      if (const std::optional<Place> place = plan.locate(position)) return place->point;
      throw InputError(
          where, fmt::format("the waypoint {} {}", to_text(position), plan.why_outside(position)));
    };
    const Point from = point_at(link.from);
    const Point to = point_at(link.to);
    const auto start_on = [&](const RouteMesh& mesh) {
      const std::optional<Place> start = mesh.locate(from);
      return start && cross_straight(mesh, *start, to) ? start : std::nullopt;
    };
    if (const std::optional<Place> start = start_on(footing.eroded)) {
      links.push_back({*start, to, link.cost, link.one_way});
      continue;
    }
    if (!whole) first_left_out = where;
    if (!start_on(whole ? *whole : whole.emplace(plan.shape()))) {
      throw InputError(
          where, fmt::format("the link from {} to {} crosses a wall. Add a waypoint between them",
                             to_text(link.from), to_text(link.to)));
    }
  }
  if (whole) {
    warnings.emplace_back(
        InputError(first_left_out,
                   fmt::format("{} of the {} links are left out, the first being this: they pass "
                               "within {:.3g} m of a wall or enter a closed region",
                               settings.graph.size() - links.size(), settings.graph.size(),
                               footing.clearance))
            .what());
  }
  return links;
}

}  // namespace

std::unique_ptr<Planner> make_planner(const PlannerSettings& settings,
                                      const PlannerGeometry& footing, const Location& where,
                                      std::vector<std::string>& warnings) {
  const PlannerBasis basis = basis_of(settings, &footing.eroded);
  const bool estimates = settings.heuristic != Heuristic::zero;
  switch (settings.kind) {
    case PlannerKind::navmesh:
      return make_interval_planner(basis);
    case PlannerKind::navmesh_astar:
      return make_channel_planner(basis, channel_nodes_of(settings));
    case PlannerKind::goal_map:
      return make_goal_map_planner(basis);
    case PlannerKind::visibility:
      return make_visibility_planner(basis, estimates);
    case PlannerKind::waypoints:
      return make_waypoint_planner(basis, links_of(settings, footing, warnings), estimates);
    default:
      return on_grid(settings, grid_over(footing, settings.cell, where), &footing.eroded,
                     footing.clearance, where);
  }
}

std::unique_ptr<Planner> make_planner(const PlannerSettings& settings, const CellMap& cells,
                                      const CoordinateFrame& frame) {
  return on_grid(settings, grid_of(cells, frame), nullptr, 0.0, cells.origin);
}

}  // namespace vrimmel
