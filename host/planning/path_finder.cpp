#include "planning/path_finder.hpp"

#include <algorithm>
#include <functional>

#include "planning/funnel.hpp"

namespace vrimmel {
namespace {

/// A* whose nodes are mesh edges. Each carries the last corner that the path to it turns at and
/// the part of the edge in sight from there, so its cost is that of a taut path rather than of a
/// zigzag through midpoints. An edge keeps only its best path: the result is nearly always the
/// shortest, but that is not guaranteed.
class ChannelSearch {
 public:
  /// The edges to cross; the start and the goal are in the same piece.
  const std::vector<MeshCorner>& find(const PathQuery& query) {
    mesh_ = query.mesh;
    goal_ = to_coordinates(query.goal.point);
    best_.resize(std::max(best_.size(), 3 * mesh_->triangles().size()), kUnvisited);
    nodes_.clear();
    open_.clear();
    channel_.clear();

    const Coordinates start = to_coordinates(query.start.point);
    const Node root{{query.start.triangle, kNone}, kUnvisited, start, 0.0, start, start, 0.0};
    for (int edge = 0; edge < 3; ++edge) cross(root, kUnvisited, {query.start.triangle, edge});
    while (!open_.empty()) {
      std::ranges::pop_heap(open_, std::greater<>());
      const uint32_t index = open_.back().second;
      open_.pop_back();
      const Node node = nodes_[index];
      if (best_of(node.entry) != index) continue;
      if (node.entry.triangle == query.goal.triangle) {
        trace_back(index);
        break;
      }
      cross(node, index, {node.entry.triangle, next_of(node.entry.corner)});
      cross(node, index, {node.entry.triangle, previous_of(node.entry.corner)});
    }
    for (const Node& node : nodes_) best_of(node.entry) = kUnvisited;
    return channel_;
  }

 private:
  static constexpr uint32_t kUnvisited = ~0U;

  struct Node {
    MeshCorner entry;  ///< The edge, as the triangle beyond it has it.
    uint32_t parent;
    Coordinates pivot;
    double to_pivot;
    Coordinates right;  ///< The part of the edge that is in sight from the pivot.
    Coordinates left;
    double estimate;
  };

  uint32_t& best_of(MeshCorner entry) { return best_[3 * entry.triangle + entry.corner]; }

  void cross(const Node& from, uint32_t from_index, MeshCorner edge) {
    const auto entry = mesh_->twin_of(edge);
    if (!entry) return;
    Node node = from;
    node.entry = *entry;
    node.parent = from_index;
    node.right = to_coordinates(mesh_->point_at(edge));
    node.left = to_coordinates(mesh_->point_at({edge.triangle, next_of(edge.corner)}));
    if (from_index != kUnvisited) narrow(from, node);
    node.estimate = node.to_pivot + least_through(node);

    uint32_t& best = best_of(*entry);
    // The margin keeps rounding from reopening an edge for ever.
    if (best != kUnvisited && nodes_[best].estimate <= node.estimate + 1.0) return;
    best = static_cast<uint32_t>(nodes_.size());
    nodes_.push_back(node);
    open_.emplace_back(node.estimate, best);
    std::ranges::push_heap(open_, std::greater<>());
  }

  /// Clips the new edge to what the pivot sees through the old one, or moves the pivot on to the
  /// side that hides it.
  static void narrow(const Node& from, Node& node) {
    const auto side = [&](Coordinates through, Coordinates point) {
      return vrimmel::cross(through - from.pivot, point - from.pivot);
    };
    const Coordinates right = node.right;
    const Coordinates left = node.left;
    const auto where_ray_meets = [&](Coordinates through) {
      const double share = side(through, right) / (side(through, right) - side(through, left));
      return right + (left - right) * share;
    };
    const bool hidden_on_right = side(from.right, left) < 0.0;
    if (hidden_on_right || side(from.left, right) > 0.0) {
      node.pivot = hidden_on_right ? from.right : from.left;
      node.to_pivot += norm(node.pivot - from.pivot);
      return;
    }
    if (side(from.right, right) < 0.0) node.right = where_ray_meets(from.right);
    if (side(from.left, left) > 0.0) node.left = where_ray_meets(from.left);
  }

  /// The shortest way from the pivot to the goal that touches the node's part of the edge.
  double least_through(const Node& node) const {
    const Coordinates span = node.left - node.right;
    const double pivot_side = vrimmel::cross(span, node.pivot - node.right);
    const double goal_side = vrimmel::cross(span, goal_ - node.right);
    const double sides = std::abs(pivot_side) + std::abs(goal_side);
    // The point of the edge's line that the way touches divides the two feet as their heights.
    const double share = sides > 0.0 ? std::abs(pivot_side) / sides : 0.0;
    const Coordinates touch =
        nearest_on_segment(node.right, node.left, node.pivot + (goal_ - node.pivot) * share);
    return norm(touch - node.pivot) + norm(goal_ - touch);
  }

  void trace_back(uint32_t index) {
    for (; index != kUnvisited; index = nodes_[index].parent) {
      const MeshCorner entry = nodes_[index].entry;
      const MeshCorner edge = mesh_->twin_of(entry).value_or(entry);
      channel_.push_back(edge);
    }
    std::ranges::reverse(channel_);
  }

  const RouteMesh* mesh_ = nullptr;
  Coordinates goal_{};
  std::vector<uint32_t> best_;
  std::vector<Node> nodes_;
  std::vector<std::pair<double, uint32_t>> open_;
  std::vector<MeshCorner> channel_;
};

Path find_path(const PathQuery& query) {
  const RouteMesh& mesh = *query.mesh;
  if (mesh.piece_of(query.start.triangle) != mesh.piece_of(query.goal.triangle)) return {};
  if (in_sight(mesh.view(), query.start, query.goal.point)) {
    return pull_taut(mesh, query.start.point, {}, query.goal.point);
  }
  thread_local ChannelSearch search;  // Its arrays are reused from query to query.
  return pull_taut(mesh, query.start.point, search.find(query), query.goal.point);
}

}  // namespace

std::vector<Path> find_paths(std::span<const PathQuery> queries, const Workers& workers) {
  std::vector<Path> paths(queries.size());
  workers.for_ranges(queries.size(), 4, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) paths[i] = find_path(queries[i]);
  });
  return paths;
}

}  // namespace vrimmel
