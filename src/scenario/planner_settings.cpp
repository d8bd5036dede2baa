#include "vrimmel/planner_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "files/table.hpp"
#include "files/text_file.hpp"
#include "scenario/check_keys.hpp"

namespace vrimmel {
namespace {

using enum PlannerKind;
using Fault = std::optional<std::string>;

constexpr std::array<std::string_view, 10> kPlannerNames{
    "navmesh",    "navmesh-astar", "goal-map",      "visibility", "waypoints",
    "grid-astar", "jps",           "grid-dijkstra", "grid-wave",  "grid-dfs"};
constexpr std::array<std::string_view, 6> kHeuristicNames{
    "zero", "manhattan", "octile", "euclidean", "midpoint", "closest-point"};
constexpr std::array<std::string_view, 5> kMeshNodeNames{"centroids", "midpoints", "edge-points",
                                                         "vertices", "mixed"};

struct Use {
  std::string_view setting;
  bool is_given;
  std::vector<PlannerKind> by;
};

Fault use_fault(const PlannerSettings& settings) {
  const std::vector<PlannerKind> guided{navmesh_astar, visibility, waypoints, grid_astar, jps};
  const std::array<Use, 10> uses{{
      {"heuristic", settings.heuristic.has_value(), guided},
      {"weight",
       settings.weight.has_value(),
       {navmesh, navmesh_astar, visibility, waypoints, grid_astar, jps}},
      {"max_open",
       settings.max_open.has_value(),
       {navmesh, navmesh_astar, visibility, waypoints, grid_astar, jps, grid_dijkstra}},
      {"nodes", settings.nodes.has_value(), {navmesh_astar}},
      {"points_per_edge", settings.points_per_edge.has_value(), {navmesh_astar}},
      {"cell", settings.cell.has_value(), {grid_astar, jps, grid_dijkstra, grid_wave, grid_dfs}},
      {"neighbours",
       settings.neighbours && (settings.kind != jps || settings.neighbours != 8),
       {grid_astar, grid_dijkstra, grid_wave, grid_dfs}},
      {"coarse", settings.coarse.has_value(), {grid_astar, grid_dijkstra}},
      {"graph", !settings.graph.empty(), {waypoints}},
      {"smooth",
       settings.smooth,
       {navmesh, navmesh_astar, visibility, waypoints, grid_astar, jps, grid_dijkstra, grid_wave,
        grid_dfs}},
  }};
  for (const Use& use : uses) {
    if (!use.is_given || std::ranges::find(use.by, settings.kind) != use.by.end()) continue;
    std::vector<std::string_view> names;
    names.reserve(use.by.size());
    for (const PlannerKind kind : use.by) names.push_back(name_of(kind));
    return fmt::format(R"(the planner {} has no use for "{}". Remove it, or choose: {})",
                       name_of(settings.kind), use.setting, fmt::join(names, ", "));
  }
  if (settings.points_per_edge &&
      settings.nodes.value_or(MeshNodes::edge_points) != MeshNodes::edge_points) {
    return R"("points_per_edge" is for the nodes "edge-points". Remove it, or choose those)";
  }
  if (settings.kind == waypoints && settings.graph.empty()) {
    return R"(the planner waypoints needs a "graph". Give a table of from_x, from_y, to_x and to_y)";
  }
  return std::nullopt;
}

Fault heuristic_fault(const PlannerSettings& settings) {
  using enum Heuristic;
  std::vector<Heuristic> known{zero, euclidean};
  if (is_on_grid(settings.kind)) known.insert(known.end(), {manhattan, octile});
  if (settings.kind == navmesh_astar) known.insert(known.end(), {midpoint, closest_point});
  const Heuristic given = settings.heuristic.value_or(zero);
  if (std::ranges::find(known, given) != known.end()) return std::nullopt;
  std::vector<std::string_view> names;
  names.reserve(known.size());
  for (const Heuristic heuristic : known)
    names.push_back(kHeuristicNames.at(static_cast<size_t>(heuristic)));
  return fmt::format("the planner {} has no heuristic {}. Use one of: {}", name_of(settings.kind),
                     kHeuristicNames.at(static_cast<size_t>(given)), fmt::join(names, ", "));
}

Fault value_fault(const PlannerSettings& settings) {
  if (const int count = settings.neighbours.value_or(8); count != 4 && count != 8 && count != 16) {
    return fmt::format("neighbours = {} is no neighbourhood. Give 4, 8 or 16", count);
  }
  return ranges_fault(settings);
}

}  // namespace

std::span<const std::string_view> planner_names() {
  return kPlannerNames;
}

std::span<const std::string_view> heuristic_names() {
  return kHeuristicNames;
}

std::span<const std::string_view> mesh_node_names() {
  return kMeshNodeNames;
}

std::string_view name_of(PlannerKind kind) {
  return kPlannerNames.at(static_cast<size_t>(kind));
}

bool is_on_grid(PlannerKind kind) {
  return kind >= grid_astar;
}

std::vector<GraphLink> load_graph(const std::filesystem::path& file, const Location& named_at) {
  constexpr std::array<ColumnSpec, 6> kColumns{{{"from_x", "m", true},
                                                {"from_y", "m", true},
                                                {"to_x", "m", true},
                                                {"to_y", "m", true},
                                                {"cost", "", false},
                                                {"one_way", "", false}}};
  const std::string text = read_text_file(file, named_at);
  TableReader table(text, file.string(), kColumns);
  std::vector<GraphLink> links;
  while (table.next_row()) {
    const auto cell = [&](size_t column) { return table.number(column).value_or(0.0); };
    if (cell(5) != 0.0 && cell(5) != 1.0) {
      throw InputError(
          table.location(),
          fmt::format("one_way = {} is neither 0 nor 1. Give 1 for a one-way link", cell(5)));
    }
    links.push_back({{cell(0), cell(1)},
                     {cell(2), cell(3)},
                     table.number(4).value_or(1.0),
                     cell(5) == 1.0,
                     table.location().line});
  }
  if (links.empty())
    throw InputError({file.string()}, "there is no row below the headings. Add one for each link");
  return links;
}

void validate(const PlannerSettings& settings, const Location& where) {
  for (const Fault& fault :
       {use_fault(settings), heuristic_fault(settings), value_fault(settings)}) {
    if (fault) throw InputError(where, *fault);
  }
  for (const GraphLink& link : settings.graph) {
    if (const Fault fault = ranges_fault(link))
      throw InputError({settings.graph_file, link.line}, *fault);
  }
}

}  // namespace vrimmel
