// Which planner finds paths, and how. docs/paths.md says which to pick.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vrimmel/errors.hpp"
#include "vrimmel/position.hpp"

namespace vrimmel {

enum class PlannerKind : std::uint8_t {
  navmesh,        ///< Exact, at any angle.
  navmesh_astar,  ///< A channel of triangles, then the funnel algorithm.
  goal_map,       ///< Exact: one search outward from the goal.
  visibility,     ///< Exact: the graph of corners that see each other.
  waypoints,      ///< A graph that is given.
  grid_astar,
  jps,  ///< Jump point search: the lengths of grid_astar, for 8 neighbours and equal costs.
  grid_dijkstra,
  grid_wave,  ///< Breadth first: the fewest moves.
  grid_dfs,   ///< Depth first: some path, if there is one.
};

/// With `zero`, a graph search is Dijkstra's algorithm. `midpoint` and `closest_point` are for
/// navmesh_astar, and measure from a node's edge.
enum class Heuristic : std::uint8_t { zero, manhattan, octile, euclidean, midpoint, closest_point };

/// Where navmesh_astar places its search nodes. `mixed` is vertices and midpoints.
enum class MeshNodes : std::uint8_t { centroids, midpoints, edge_points, vertices, mixed };

/// A straight link between two waypoints. Links that share an end are joined there.
struct GraphLink {
  Position from;
  Position to;
  double cost = 1.0;  ///< Multiplies what the ground along it costs.
  bool one_way = false;
  std::uint32_t line = 0;  ///< Line number in PlannerSettings::graph_file.
};

/// A setting that does not apply to the chosen planner is an error, not ignored.
struct PlannerSettings {
  PlannerKind kind = PlannerKind::navmesh;
  std::optional<Heuristic> heuristic = {};  ///< By default the best admissible one.
  std::optional<double> weight = {};        ///< On the heuristic; default 1. More: faster, inexact.
  std::optional<int> max_open = {};         ///< Open list limit; the worst nodes are dropped.
  std::optional<double> max_cost = {};      ///< Gives up on paths that cost more metres.
  bool smooth = false;                      ///< Shortcuts the path by line of sight.

  std::optional<MeshNodes> nodes = {};      ///< Midpoints by default.
  std::optional<int> points_per_edge = {};  ///< For edge_points; default 3.

  std::optional<double> cell = {};     ///< Cell size in metres. Default: a map's own, or 0.25.
  std::optional<int> neighbours = {};  ///< 4, 8 or 16. Default 8, but 4 for grid_wave and grid_dfs.
  std::optional<int> coarse = {};      ///< First searches blocks this many cells wide.

  std::vector<GraphLink> graph = {};
  std::string graph_file = {};  ///< Where the graph was read, for messages.
};

/// The names used on the command line and in scenarios, in the order of each enumeration.
std::span<const std::string_view> planner_names();
std::span<const std::string_view> heuristic_names();
std::span<const std::string_view> mesh_node_names();
std::string_view name_of(PlannerKind kind);

bool is_on_grid(PlannerKind kind);

/// Reads a table of from_x, from_y, to_x, to_y and, if wanted, cost and one_way. Throws InputError.
std::vector<GraphLink> load_graph(const std::filesystem::path& file, const Location& named_at = {});

/// Throws InputError, at `where`, for a value out of range or of no use to the planner.
void validate(const PlannerSettings& settings, const Location& where = {});

}  // namespace vrimmel
