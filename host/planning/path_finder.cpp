#include "planning/path_finder.hpp"

#include <algorithm>
#include <functional>

#include "planning/funnel.hpp"

namespace vrimmel {
namespace {

/// A* whose nodes are mesh edges. Each carries the last corner that the path to it turns at, and
/// the two corners between which the edge is seen from there, so its cost is that of a taut path
/// rather than of a zigzag through midpoints. An edge keeps only its best path: the result is
/// nearly always the shortest, but that is not guaranteed.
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
    Coordinates right;  ///< The corners that bound the view from the pivot.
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
    const Coordinates right = to_coordinates(mesh_->point_at(edge));
    const Coordinates left = to_coordinates(mesh_->point_at({edge.triangle, next_of(edge.corner)}));
    look_through(node, right, left);
    node.estimate = node.to_pivot + least_through(node, right, left);

    uint32_t& best = best_of(*entry);
    // The margin keeps rounding from reopening an edge for ever.
    if (best != kUnvisited && nodes_[best].estimate <= node.estimate + 1.0) return;
    best = static_cast<uint32_t>(nodes_.size());
    nodes_.push_back(node);
    open_.emplace_back(node.estimate, best);
    std::ranges::push_heap(open_, std::greater<>());
  }

  static double side(const Node& node, Coordinates through, Coordinates point) {
    return vrimmel::cross(through - node.pivot, point - node.pivot);
  }

  /// Narrows the view to a new edge, or moves the pivot on to the corner that hides it.
  static void look_through(Node& node, Coordinates right, Coordinates left) {
    const bool hidden_on_right = side(node, node.right, left) < 0.0;
    if (hidden_on_right || side(node, node.left, right) > 0.0) {
      const auto turn_at = [&node](Coordinates corner) {
        node.to_pivot += norm(corner - node.pivot);
        node.pivot = node.right = node.left = corner;
      };
      turn_at(hidden_on_right ? node.right : node.left);
      // From there the edge may be seen from behind, as round the end of a thin wall.
      if (side(node, right, left) < 0.0) turn_at(hidden_on_right ? right : left);
    }
    if (side(node, node.right, right) >= 0.0) node.right = right;
    if (side(node, node.left, left) <= 0.0) node.left = left;
  }

  /// The shortest way from a point to the goal that touches a segment.
  double by_way_of(Coordinates from, Coordinates a, Coordinates b) const {
    const double height = std::abs(vrimmel::cross(b - a, from - a));
    const double heights = height + std::abs(vrimmel::cross(b - a, goal_ - a));
    // The way meets the segment's line at the point that divides the two feet as their heights.
    const double share = heights > 0.0 ? height / heights : 0.0;
    const Coordinates touch = nearest_on_segment(a, b, from + (goal_ - from) * share);
    return norm(touch - from) + norm(goal_ - touch);
  }

  /// From the pivot to the goal across an edge: straight to the part in view, or round a corner to
  /// a part that it hides.
  double least_through(const Node& node, Coordinates right, Coordinates left) const {
    double least = Bounds::kInfinity;
    const auto in_view = [&](Coordinates corner, Coordinates end) {
      if (corner == end) return end;
      const double at_right = side(node, corner, right);
      const double span = at_right - side(node, corner, left);
      const Coordinates limit = span != 0.0 ? right + (left - right) * (at_right / span) : end;
      least = std::min(least, norm(corner - node.pivot) + by_way_of(corner, end, limit));
      return limit;
    };
    const Coordinates first = in_view(node.right, right);
    const Coordinates last = in_view(node.left, left);
    return std::min(least, by_way_of(node.pivot, first, last));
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
