// The classic navmesh planner. Its nodes are fixed points, joined within each triangle, so the
// channel that it picks need not hold the shortest path.
#include "planning/funnel.hpp"
#include "planning/mesh_planners.hpp"
#include "planning/smoothing.hpp"

namespace vrimmel {
namespace {

MeshCorner edge_between(const Navmesh& mesh, int32_t from, int32_t to) {
  const auto& across = mesh.triangles()[from].across;
  return {from, static_cast<int>(std::ranges::find(across, to) - across.begin())};
}

/// The nodes, and for each the triangles that it lies in.
class NodeTable {
 public:
  struct Node {
    Coordinates at;
    uint32_t vertex;
    MeshCorner edge;  ///< With no corner for a centroid or a vertex.
  };

  NodeTable(const RouteMesh& mesh, const ChannelNodes& kinds) {
    std::vector<std::pair<int32_t, uint32_t>> memberships;
    const auto add = [&](const Node& node, std::span<const int32_t> triangles) {
      first_triangles_.push_back(static_cast<uint32_t>(triangles_.size()));
      for (const int32_t triangle : triangles) {
        triangles_.push_back(triangle);
        memberships.emplace_back(triangle, nodes_.size());
      }
      nodes_.push_back(node);
    };
    for (int32_t index = 0; index < std::ssize(mesh.triangles()); ++index) {
      const Triangle& triangle = mesh.triangles()[index];
      const auto corner = [&](int i) { return to_coordinates(triangle.corner[i]); };
      if (kinds.at_centroids) {
        add({(corner(0) + corner(1) + corner(2)) * (1.0 / 3.0), kNoNode, {index, kNone}},
            {{index}});
      }
      for (int edge = 0; edge < 3; ++edge) {
        for (uint32_t i = 0; triangle.across[edge] > index && i < kinds.per_edge; ++i) {
          const double share = (i + 0.5) / kinds.per_edge;
          add({corner(edge) + (corner(next_of(edge)) - corner(edge)) * share,
               kNoNode,
               {index, edge}},
              {{index, triangle.across[edge]}});
        }
      }
    }
    for (uint32_t vertex = 0; kinds.at_vertices && vertex < mesh.vertices().size(); ++vertex) {
      std::vector<int32_t> fan;
      for (const MeshCorner& corner : mesh.fan_of(vertex)) fan.push_back(corner.triangle);
      add({to_coordinates(mesh.vertices()[vertex].at), vertex, {fan.front(), kNone}}, fan);
    }
    first_triangles_.push_back(static_cast<uint32_t>(triangles_.size()));

    std::ranges::sort(memberships);
    for (const auto& [triangle, node] : memberships) {
      first_members_.resize(triangle + 1, static_cast<uint32_t>(members_.size()));
      members_.push_back(node);
    }
    first_members_.resize(mesh.triangles().size() + 1, static_cast<uint32_t>(members_.size()));
  }

  uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }
  const Node& operator[](uint32_t node) const { return nodes_[node]; }
  std::span<const int32_t> triangles_of(uint32_t node) const {
    return {triangles_.data() + first_triangles_[node],
            triangles_.data() + first_triangles_[node + 1]};
  }
  std::span<const uint32_t> nodes_in(int32_t triangle) const {
    return {members_.data() + first_members_[triangle],
            members_.data() + first_members_[triangle + 1]};
  }
  size_t bytes() const {
    return bytes_in(nodes_) + bytes_in(triangles_) + bytes_in(first_triangles_) +
           bytes_in(members_) + bytes_in(first_members_);
  }

 private:
  std::vector<Node> nodes_;
  std::vector<int32_t> triangles_;
  std::vector<uint32_t> first_triangles_;
  std::vector<uint32_t> members_;
  std::vector<uint32_t> first_members_;
};

/// The table's nodes, then the start, then the goal.
struct ChannelSpace {
  const RouteMesh& mesh;
  const NodeTable& nodes;
  const ChannelNodes& kinds;
  Place start;
  Place goal;
  Trace* trace;

  bool is_goal(uint32_t node) const { return node == nodes.size() + 1; }
  Coordinates point_of(uint32_t node) const {
    if (node < nodes.size()) return nodes[node].at;
    return to_coordinates(is_goal(node) ? goal.point : start.point);
  }
  std::span<const int32_t> triangles_of(uint32_t node) const {
    if (node < nodes.size()) return nodes.triangles_of(node);
    return {is_goal(node) ? &goal.triangle : &start.triangle, 1};
  }

  double estimate(uint32_t node) const {
    using Estimate = ChannelNodes::Estimate;
    if (kinds.estimate == Estimate::zero) return 0.0;
    const Coordinates target = to_coordinates(goal.point);
    Coordinates from = point_of(node);
    if (kinds.estimate != Estimate::from_node && node < nodes.size() &&
        nodes[node].edge.corner != kNone) {
      const MeshCorner edge = nodes[node].edge;
      const Coordinates a = to_coordinates(mesh.point_at(edge));
      const Coordinates b = to_coordinates(mesh.point_at({edge.triangle, next_of(edge.corner)}));
      from = kinds.estimate == Estimate::from_midpoint ? (a + b) * 0.5
                                                       : nearest_on_segment(a, b, target);
    }
    return mesh.least_cost() * norm(target - from);
  }

  template <class Step>
  void expand(uint32_t node, Step step) const {
    const Coordinates at = point_of(node);
    if (trace != nullptr) trace->add(at);
    for (const int32_t triangle : triangles_of(node)) {
      const double rate = mesh.cost_of(triangle);
      if (triangle == goal.triangle)
        step(nodes.size() + 1, rate * norm(to_coordinates(goal.point) - at));
      for (const uint32_t next : nodes.nodes_in(triangle))
        step(next, rate * norm(nodes[next].at - at));
      // A centroid's neighbours lie in the triangles beside it.
      if (!kinds.at_centroids || node == nodes.size()) continue;
      for (const int32_t beyond : mesh.triangles()[triangle].across) {
        if (beyond == kNone) continue;
        const uint32_t next = nodes.nodes_in(beyond).front();
        step(next, 0.5 * (rate + mesh.cost_of(beyond)) * norm(nodes[next].at - at));
      }
    }
  }
};

/// The corridor of adjacent triangles along a path, with immediate backtracking removed.
class Channel {
 public:
  Channel(const ChannelSpace& space, std::span<const uint32_t> path) : mesh_(space.mesh) {
    triangles_.push_back(space.start.triangle);
    for (size_t i = 1; i < path.size(); ++i) {
      // The cheapest triangle that holds this step; from a centroid there is none.
      const std::span<const int32_t> before = space.triangles_of(path[i - 1]);
      int32_t next = kNone;
      for (const int32_t triangle : space.triangles_of(path[i])) {
        if (std::ranges::find(before, triangle) == before.end()) continue;
        if (next == kNone || mesh_.cost_of(triangle) < mesh_.cost_of(next)) next = triangle;
      }
      if (next == kNone) {
        enter(space.triangles_of(path[i]).front());
      } else {
        turn_through(before, next);
      }
    }
  }

  const std::vector<int32_t>& triangles() const { return triangles_; }

  std::vector<MeshCorner> edges() const {
    std::vector<MeshCorner> edges;
    for (size_t i = 1; i < triangles_.size(); ++i)
      edges.push_back(edge_between(mesh_, triangles_[i - 1], triangles_[i]));
    return edges;
  }

 private:
  void enter(int32_t triangle) {
    if (triangles_.size() >= 2 && triangles_.end()[-2] == triangle) {
      triangles_.pop_back();
    } else {
      triangles_.push_back(triangle);
    }
  }

  /// Walks round a node's fan of triangles, each of which is adjacent to the next, until `to`.
  void turn_through(std::span<const int32_t> fan, int32_t to) {
    const auto last = std::ranges::find(fan, to);
    for (auto at = std::ranges::find(fan, triangles_.back()); at != last;)
      enter(*(at += at < last ? 1 : -1));
  }

  const RouteMesh& mesh_;
  std::vector<int32_t> triangles_;
};

class ChannelPlanner : public Planner {
 public:
  ChannelPlanner(const PlannerBasis& basis, const ChannelNodes& kinds)
      : Planner(basis), kinds_(kinds), nodes_(*basis.mesh, kinds) {}

  size_t bytes() const override { return mesh().bytes() + nodes_.bytes(); }

 private:
  void search(Place start, Place goal, Route& route, Trace* trace) const override {
    const ChannelSpace space{mesh(), nodes_, kinds_, start, goal, trace};
    Search& search = Search::of_this_thread();
    search.begin(nodes_.size() + 2, basis().effort);
    const uint32_t end = search.run(space, nodes_.size());
    route.conclude(search, end, false);
    if (end == kNoNode) return;

    const std::vector<uint32_t>& path = search.path_to(end);
    const Channel channel(space, path);
    route.turns = pull_taut(mesh(), start.point, channel.edges(), goal.point);
    route.cost = 0.0;
    for (size_t i = 1; i < route.turns.size(); ++i)
      route.cost += norm(route.turns[i].at - route.turns[i - 1].at);
    route.shortest = route.turns.size() == 2 && !mesh().has_costs();
    if (mesh().has_costs()) keep_cheaper(space, path, channel, route);
    for (size_t i = 0; trace != nullptr && i < channel.triangles().size(); ++i) {
      const auto& [a, b, c] = mesh().triangles()[channel.triangles()[i]].corner;
      trace->channel.push_back(
          {to_coordinates(a), to_coordinates(b), to_coordinates(c), to_coordinates(a)});
    }
  }

  /// The funnel knows no costs, so the line through the nodes may be the better one.
  void keep_cheaper(const ChannelSpace& space, std::span<const uint32_t> path,
                    const Channel& channel, Route& route) const {
    route.cost = cost_along(mesh(), space.start, route.turns);
    Route unpulled = route;
    unpulled.turns.resize(1);
    if (kinds_.at_centroids) {
      // Two centroids need not see each other.
      for (const MeshCorner& edge : channel.edges()) {
        const Point end = mesh().point_at({edge.triangle, next_of(edge.corner)});
        unpulled.turns.push_back(
            {(to_coordinates(mesh().point_at(edge)) + to_coordinates(end)) * 0.5});
      }
    } else {
      for (const uint32_t node : path.subspan(1, path.size() - 2))
        unpulled.turns.push_back({nodes_[node].at, nodes_[node].vertex});
    }
    unpulled.turns.push_back(route.turns.back());
    unpulled.cost = cost_along(mesh(), space.start, unpulled.turns);
    take_shortcuts(mesh(), space.start, unpulled);
    if (unpulled.cost < route.cost) route = std::move(unpulled);
    if (route.cost == kNoWay) route.give_up("its channel holds no path");
  }

  ChannelNodes kinds_;
  NodeTable nodes_;
};

}  // namespace

std::unique_ptr<Planner> make_channel_planner(const PlannerBasis& basis,
                                              const ChannelNodes& nodes) {
  return std::make_unique<ChannelPlanner>(basis, nodes);
}

}  // namespace vrimmel
