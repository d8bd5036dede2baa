// The reduced visibility graph: a shortest path only uses links that touch the obstacle at each of
// their ends as a tangent. Visibility cones find them, in time that scales with what is visible.
#include "graph/graph.hpp"
#include "graph/graph_planners.hpp"
#include "planning/cones.hpp"
#include "planning/mesh_planners.hpp"
#include "planning/smoothing.hpp"

namespace vrimmel {
namespace {

bool is_tangent(const RouteMesh& mesh, uint32_t index, Point ray) {
  const MeshVertex& vertex = mesh.vertices()[index];
  const int64_t before = exact_cross(ray, vertex.previous - vertex.at);
  const int64_t after = exact_cross(ray, vertex.next - vertex.at);
  return mesh.is_cost_portal(index) || (before >= 0 && after >= 0) || (before <= 0 && after <= 0);
}

/// Links from `root`, as node `from`, to the corners that can be seen from it in one polygon.
template <class Enter>
void add_links(const ConvexMesh& polygons, uint32_t polygon, Point root, uint32_t from,
               std::vector<Graph::Link>& links, Enter enter) {
  const RouteMesh& mesh = polygons.mesh();
  const auto see = [&](uint32_t vertex, Point at) {
    const Point ray = at - root;
    if (vertex == from || !is_tangent(mesh, vertex, ray)) return;
    if (from < mesh.vertices().size() && !is_tangent(mesh, from, ray)) return;
    links.push_back({from, vertex, polygons.cost_of(polygon) * norm(to_coordinates(ray))});
  };
  VisibilitySweep(polygons, see, enter).look(root, polygon);
}

void ignore_cone(const Cone& /*cone*/, uint32_t /*polygon*/) {}

Graph graph_of(const ConvexMesh& polygons) {
  const std::vector<MeshVertex>& vertices = polygons.mesh().vertices();
  std::vector<Coordinates> points;
  std::vector<Graph::Link> links;
  for (uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
    points.push_back(to_coordinates(vertices[vertex].at));
    for (const uint32_t side : polygons.fan_of(vertex)) {
      add_links(polygons, polygons.side(side).polygon, vertices[vertex].at, vertex, links,
                ignore_cone);
    }
  }
  return {std::move(points), std::move(links)};
}

/// The graph's nodes, then the start, then the goal.
struct VisibilitySpace {
  const Graph& graph;
  Coordinates start;
  Coordinates goal;
  double least_rate;
  Trace* trace;
  std::vector<Graph::Link> from_start = {};
  std::vector<Graph::Link> from_goal = {};  ///< In order of the nodes that they reach.

  bool is_goal(uint32_t node) const { return node == graph.size() + 1; }
  Coordinates point_of(uint32_t node) const {
    if (node < graph.size()) return graph.point_of(node);
    return is_goal(node) ? goal : start;
  }
  double estimate(uint32_t node) const { return least_rate * norm(goal - point_of(node)); }

  template <class Step>
  void expand(uint32_t node, Step step) const {
    if (trace != nullptr) trace->add(point_of(node));
    for (const Graph::Link& link : node < graph.size() ? graph.links_from(node) : from_start) {
      step(link.to, link.cost);
    }
    for (const Graph::Link& link :
         std::ranges::equal_range(from_goal, node, {}, &Graph::Link::to)) {
      step(link.from, link.cost);
    }
  }
};

class VisibilityPlanner : public AnyAnglePlanner {
 public:
  VisibilityPlanner(const PlannerBasis& basis, bool estimates)
      : AnyAnglePlanner(basis),
        polygons_(*basis.mesh),
        graph_(graph_of(polygons_)),
        least_rate_(estimates ? basis.mesh->least_cost() : 0.0) {}

  size_t bytes() const override { return mesh().bytes() + polygons_.bytes() + graph_.bytes(); }

 private:
  void link_ends(Place start, Place goal, VisibilitySpace& space) const {
    const uint32_t start_node = graph_.size();
    const uint32_t goal_node = start_node + 1;
    std::vector<uint32_t> around_start;
    std::vector<uint32_t> around_goal;
    polygons_.polygons_holding(start, around_start);
    polygons_.polygons_holding(goal, around_goal);
    const auto see_goal = [&](uint32_t polygon) {
      if (std::ranges::find(around_goal, polygon) == around_goal.end()) return;
      space.from_start.push_back(
          {start_node, goal_node, polygons_.cost_of(polygon) * norm(space.goal - space.start)});
    };
    for (const uint32_t polygon : around_start) {
      see_goal(polygon);
      add_links(polygons_, polygon, start.point, start_node, space.from_start,
                [&](const Cone& cone, uint32_t entered) {
                  if (holds(cone, goal.point - start.point)) see_goal(entered);
                });
    }
    for (const uint32_t polygon : around_goal) {
      add_links(polygons_, polygon, goal.point, goal_node, space.from_goal, ignore_cone);
    }
    std::ranges::sort(space.from_goal, {}, &Graph::Link::to);
  }

  void search(Place start, Place goal, Route& route, Trace* trace) const override {
    VisibilitySpace space{graph_, to_coordinates(start.point), to_coordinates(goal.point),
                          least_rate_, trace};
    link_ends(start, goal, space);
    Search& search = Search::of_this_thread();
    search.begin(graph_.size() + 2, basis().effort);
    const uint32_t end = search.run(space, graph_.size());
    route.conclude(search, end, !mesh().has_costs());
    if (end == kNoNode) return;
    for (const uint32_t node : search.path_to(end)) {
      route.turns.push_back({space.point_of(node), node < graph_.size() ? node : kNoNode});
    }
    if (mesh().has_costs()) slide_crossings(mesh(), start, route);
  }

  ConvexMesh polygons_;
  Graph graph_;
  double least_rate_;
};

}  // namespace

std::unique_ptr<Planner> make_visibility_planner(const PlannerBasis& basis, bool estimates) {
  return std::make_unique<VisibilityPlanner>(basis, estimates);
}

}  // namespace vrimmel
