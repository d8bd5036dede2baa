// The search that all planners share: A* (Hart, Nilsson and Raphael 1968), which is Dijkstra's
// algorithm when the estimate is zero.
#pragma once

#include "search/frontier.hpp"

namespace vrimmel {

inline constexpr uint32_t kNoNode = ~0U;

/// The best way found so far to each node, and the nodes that are still open.
class Search {
 public:
  /// One for each thread, so that its memory is reused from query to query.
  static Search& of_this_thread() {
    thread_local Search search;
    return search;
  }

  /// Takes constant time, once there is room for `nodes`.
  void begin(size_t nodes, const Effort& effort) {
    if (labels_.size() < nodes) labels_.resize(nodes);
    if (open_stamp_ > ~0U - 4) {
      std::ranges::fill(labels_, Label{});
      open_stamp_ = 0;
    }
    open_stamp_ += 2;
    frontier_.reset(effort);
    expanded_ = 0;
  }

  bool is_reached(uint32_t node) const { return labels_[node].stamp >= open_stamp_; }
  bool is_closed(uint32_t node) const { return labels_[node].stamp > open_stamp_; }
  double cost_of(uint32_t node) const { return is_reached(node) ? labels_[node].cost : kNoWay; }
  uint32_t parent_of(uint32_t node) const { return labels_[node].parent; }

  /// Records a way to the node, and opens it again if it was closed.
  void label(uint32_t node, double cost, uint32_t parent) {
    labels_[node] = {cost, parent, open_stamp_};
  }
  void close(uint32_t node) { labels_[node].stamp = open_stamp_ + 1; }

  Frontier& frontier() { return frontier_; }
  const Frontier& frontier() const { return frontier_; }
  void count_expansion() { ++expanded_; }
  uint64_t expanded() const { return expanded_; }

  /// The nodes from the start to `node`, valid until the next call.
  const std::vector<uint32_t>& path_to(uint32_t node) {
    path_.clear();
    for (; node != kNoNode; node = labels_[node].parent) path_.push_back(node);
    std::ranges::reverse(path_);
    return path_;
  }

  /// Returns the first goal that is closed, or kNoNode. A space has
  ///   bool is_goal(node);  double estimate(node);  void expand(node, step);
  /// and `expand` calls step(next, cost) for each neighbour.
  template <class Space>
  uint32_t run(const Space& space, uint32_t start) {
    label(start, 0.0, kNoNode);
    frontier_.push(start, 0.0, space.estimate(start));
    while (!frontier_.empty()) {
      const uint32_t node = frontier_.pop();
      if (is_closed(node)) continue;
      close(node);
      if (space.is_goal(node)) return node;
      count_expansion();
      space.expand(node, [&, so_far = labels_[node].cost](uint32_t next, double step) {
        const Label& known = labels_[next];
        const double cost = so_far + step;
        if (known.stamp > open_stamp_ || (known.stamp == open_stamp_ && known.cost <= cost)) return;
        label(next, cost, node);
        frontier_.push(next, cost, space.estimate(next));
      });
    }
    return kNoNode;
  }

 private:
  /// A stamp below open_stamp_ is from an earlier search; one above it means closed.
  struct Label {
    double cost = 0.0;
    uint32_t parent = 0;
    uint32_t stamp = 0;
  };

  std::vector<Label> labels_;
  uint32_t open_stamp_ = 0;
  Frontier frontier_;
  uint64_t expanded_ = 0;
  std::vector<uint32_t> path_;
};

template <class T>
size_t bytes_in(const std::vector<T>& values) {
  return values.capacity() * sizeof(T);
}

}  // namespace vrimmel
