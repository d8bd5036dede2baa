#include <map>

#include "graph/graph.hpp"
#include "graph/graph_planners.hpp"
#include "planning/sight.hpp"

namespace vrimmel {
namespace {

struct Road {
  Graph::Link link;
  bool one_way;
};

/// Where the start or the goal joins the graph.
struct Joint {
  const Road* road;
  double share;  ///< The fraction of the way along the link.
  Coordinates at;
  double cost;  ///< The cost between the start or goal and `at`.

  /// The cost between two fractions of the link's length.
  double cost_between(double from, double to) const {
    return road->one_way && to < from ? kNoWay : std::abs(to - from) * road->link.cost;
  }
};

/// The graph's nodes, then the start's joint, then the goal's.
struct WaypointSpace {
  const Graph& graph;
  Joint first;
  Joint last;
  double least_rate;
  Trace* trace;

  bool is_goal(uint32_t node) const { return node == graph.size() + 1; }
  Coordinates point_of(uint32_t node) const {
    if (node < graph.size()) return graph.point_of(node);
    return is_goal(node) ? last.at : first.at;
  }
  double estimate(uint32_t node) const { return least_rate * norm(last.at - point_of(node)); }

  template <class Step>
  void expand(uint32_t node, Step step) const {
    const auto offer = [&](uint32_t next, double cost) {
      if (cost < kNoWay) step(next, cost);
    };
    if (trace != nullptr) trace->add(point_of(node));
    if (node == graph.size()) {
      offer(first.road->link.from, first.cost_between(first.share, 0.0));
      offer(first.road->link.to, first.cost_between(first.share, 1.0));
      if (first.road == last.road) offer(node + 1, first.cost_between(first.share, last.share));
      return;
    }
    for (const Graph::Link& link : graph.links_from(node)) step(link.to, link.cost);
    if (node == last.road->link.from) offer(graph.size() + 1, last.cost_between(0.0, last.share));
    if (node == last.road->link.to) offer(graph.size() + 1, last.cost_between(1.0, last.share));
  }
};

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
      const Graph::Link forward{node_at(link.from.point), node_at(link.to), link.rate * way->cost};
      roads_.push_back({forward, link.one_way});
      links.push_back(forward);
      if (!link.one_way) links.push_back({forward.to, forward.from, forward.cost});
      least_rate_ = std::min(least_rate_, link.rate * basis.mesh->least_cost());
    }
    graph_ = Graph(std::move(points), std::move(links));
  }

  size_t bytes() const override { return mesh().bytes() + graph_.bytes() + bytes_in(roads_); }

 private:
  /// The nearest visible point among each link's ends and closest point. There are several results
  /// where links coincide, as two one-way links may.
  std::vector<Joint> joints_for(Place place) const {
    using Candidate = std::tuple<double, uint32_t, double>;  // Distance, road and share.
    thread_local std::vector<Candidate> nearest;
    nearest.clear();
    const Coordinates from = to_coordinates(place.point);
    for (uint32_t road = 0; road < roads_.size(); ++road) {
      const Coordinates a = point_on(road, 0.0);
      const Coordinates b = point_on(road, 1.0);
      const double foot =
          a == b ? 0.0 : std::clamp(dot(from - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
      for (const double share : {0.0, 1.0})
        nearest.emplace_back(norm(point_on(road, share) - from), road, share);
      if (foot > 0.0 && foot < 1.0)
        nearest.emplace_back(norm(point_on(road, foot) - from), road, foot);
    }
    // A heap, because one of the first few is nearly always in sight.
    std::vector<Joint> joints;
    for (std::ranges::make_heap(nearest, std::greater<>()); !nearest.empty(); nearest.pop_back()) {
      std::ranges::pop_heap(nearest, std::greater<>());
      const auto [distance, road, share] = nearest.back();
      const Coordinates at = point_on(road, share);
      // At a waypoint, one road leads to all the others.
      if (!joints.empty() && (norm(at - joints.front().at) > 1.0 || share == 0.0 || share == 1.0))
        break;
      if (const auto way = cross_straight(mesh(), place, nearest_point(at)))
        joints.push_back({&roads_[road], share, at, way->cost});
    }
    return joints;
  }

  Coordinates point_on(uint32_t road, double share) const {
    const Coordinates a = graph_.point_of(roads_[road].link.from);
    return a + (graph_.point_of(roads_[road].link.to) - a) * share;
  }

  void search(Place start, Place goal, Route& route, Trace* trace) const override {
    const std::vector<Joint> firsts = joints_for(start);
    if (firsts.empty()) return route.give_up("the graph cannot be seen from the start");
    const std::vector<Joint> lasts = joints_for(goal);
    if (lasts.empty()) return route.give_up("the graph cannot be seen from the goal");

    Route other;
    for (const Joint& first : firsts) {
      for (const Joint& last : lasts) {
        other.clear();
        search_between({graph_, first, last, least_rate_, trace}, start, goal, other);
        route.keep_better(other);
      }
    }
  }

  void search_between(const WaypointSpace& space, Place start, Place goal, Route& route) const {
    Search& search = Search::of_this_thread();
    search.begin(graph_.size() + 2, basis().effort);
    const uint32_t end = search.run(space, graph_.size());
    route.conclude(search, end, true);
    if (end == kNoNode) return;
    route.cost += space.first.cost + space.last.cost;
    route.turns.push_back({to_coordinates(start.point)});
    for (const uint32_t node : search.path_to(end)) route.turns.push_back({space.point_of(node)});
    route.turns.push_back({to_coordinates(goal.point)});
  }

  Graph graph_;
  std::vector<Road> roads_;
  double least_rate_;
};

}  // namespace

std::unique_ptr<Planner> make_waypoint_planner(const PlannerBasis& basis,
                                               std::span<const WaypointLink> links,
                                               bool estimates) {
  return std::make_unique<WaypointPlanner>(basis, links, estimates);
}

}  // namespace vrimmel
