#include <map>

#include "graph/graph.hpp"
#include "graph/graph_planners.hpp"
#include "planning/sight.hpp"

namespace vrimmel {
namespace {

class WaypointPlanner : public Planner {
 public:
  WaypointPlanner(const PlannerBasis& basis, std::span<const WaypointLink> given, bool estimates)
      : Planner(basis), least_rate_(estimates ? basis.mesh->least_cost() : 0.0) {
    std::map<std::pair<int32_t, int32_t>, uint32_t> nodes;
    std::vector<Coordinates> points;
    const auto node_at = [&](Point point) {
      const auto [known, is_new] = nodes.try_emplace({point.x, point.y}, points.size());
      if (is_new) points.push_back(to_coordinates(point));
      return known->second;
    };
    std::vector<Graph::Link> links;
    for (const WaypointLink& link : given) {
      const auto way = cross_straight(*basis.mesh, link.from, link.to);
      if (!way) continue;
      const uint32_t from = node_at(link.from.point);
      const uint32_t to = node_at(link.to);
      links.push_back({from, to, link.rate * way->cost});
      if (!link.one_way) links.push_back({to, from, link.rate * way->cost});
      least_rate_ = std::min(least_rate_, link.rate * basis.mesh->least_cost());
    }
    graph_ = Graph(std::move(points), std::move(links));
  }

  size_t bytes() const override { return mesh().bytes() + graph_.bytes(); }

 private:
  struct Joint {
    uint32_t node;
    double cost;
  };

  std::optional<Joint> nearest_in_sight(Place place) const {
    thread_local std::vector<std::pair<double, uint32_t>> nearest;
    nearest.clear();
    for (uint32_t node = 0; node < graph_.size(); ++node) {
      const Coordinates offset = graph_.point_of(node) - to_coordinates(place.point);
      nearest.emplace_back(dot(offset, offset), node);
    }
    // A heap, because one of the first few is nearly always in sight.
    for (std::ranges::make_heap(nearest, std::greater<>()); !nearest.empty(); nearest.pop_back()) {
      std::ranges::pop_heap(nearest, std::greater<>());
      const uint32_t node = nearest.back().second;
      if (const auto way = cross_straight(mesh(), place, nearest_point(graph_.point_of(node)))) {
        return Joint{node, way->cost};
      }
    }
    return std::nullopt;
  }

  void search(Place start, Place goal, Route& route, Trace* trace) const override {
    const std::optional<Joint> first = nearest_in_sight(start);
    if (!first) return route.give_up("no waypoint can be seen from the start");
    const std::optional<Joint> last = nearest_in_sight(goal);
    if (!last) return route.give_up("no waypoint can be seen from the goal");

    const GraphSpace space{graph_, last->node, least_rate_,
                           trace != nullptr ? &trace->expanded : nullptr};
    Search& search = Search::of_this_thread();
    search.begin(graph_.size(), basis().effort);
    const uint32_t end = search.run(space, first->node);
    route.conclude(search, end, true);
    if (end == kNoNode) return;
    route.cost += first->cost + last->cost;
    route.turns.push_back({to_coordinates(start.point)});
    for (const uint32_t node : search.path_to(end)) route.turns.push_back({graph_.point_of(node)});
    route.turns.push_back({to_coordinates(goal.point)});
  }

  Graph graph_;
  double least_rate_;
};

}  // namespace

std::unique_ptr<Planner> make_waypoint_planner(const PlannerBasis& basis,
                                               std::span<const WaypointLink> links,
                                               bool estimates) {
  return std::make_unique<WaypointPlanner>(basis, links, estimates);
}

}  // namespace vrimmel
