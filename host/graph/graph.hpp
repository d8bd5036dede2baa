#pragma once

#include <span>
#include <tuple>

#include "geometry/coordinate_frame.hpp"
#include "search/search.hpp"

namespace vrimmel {

/// Points, and the links that lead from each to others.
class Graph {
 public:
  struct Link {
    uint32_t from;
    uint32_t to;
    double cost;
  };

  Graph() = default;
  Graph(std::vector<Coordinates> points, std::vector<Link> links)
      : points_(std::move(points)), links_(std::move(links)) {
    std::ranges::sort(links_, {},
                      [](const Link& link) { return std::tuple(link.from, link.to, link.cost); });
    const auto repeats = std::ranges::unique(
        links_, {}, [](const Link& link) { return std::pair(link.from, link.to); });
    links_.erase(repeats.begin(), repeats.end());
    links_.shrink_to_fit();
    for (uint32_t i = 0; i < links_.size(); ++i) first_links_.resize(links_[i].from + 1, i);
    first_links_.resize(points_.size() + 1, static_cast<uint32_t>(links_.size()));
  }

  uint32_t size() const { return static_cast<uint32_t>(points_.size()); }
  Coordinates point_of(uint32_t node) const { return points_[node]; }
  std::span<const Link> links_from(uint32_t node) const {
    return {links_.data() + first_links_[node], links_.data() + first_links_[node + 1]};
  }
  size_t bytes() const { return bytes_in(points_) + bytes_in(links_) + bytes_in(first_links_); }

 private:
  std::vector<Coordinates> points_;
  std::vector<Link> links_;
  std::vector<uint32_t> first_links_;
};

/// A search from one node of a graph to another.
struct GraphSpace {
  const Graph& graph;
  uint32_t goal;
  double least_rate;  ///< A lower bound on cost per length. Zero gives Dijkstra's algorithm.
  std::vector<std::pair<Coordinates, Coordinates>>* expanded = nullptr;

  bool is_goal(uint32_t node) const { return node == goal; }
  double estimate(uint32_t node) const {
    return least_rate * norm(graph.point_of(goal) - graph.point_of(node));
  }
  template <class Step>
  void expand(uint32_t node, Step step) const {
    if (expanded != nullptr) expanded->emplace_back(graph.point_of(node), graph.point_of(node));
    for (const Graph::Link& link : graph.links_from(node)) step(link.to, link.cost);
  }
};

}  // namespace vrimmel
