#include "planning/cost_table.hpp"

#include <algorithm>
#include <queue>

#include "planning/table_offers.hpp"

namespace vrimmel {
namespace {

using portals::ClusterNode;
using portals::Detail;
using portals::kInfinite;
using portals::kPageSize;
using portals::Label;

class TableSearch {
 public:
  TableSearch(const GraphView& graph, const TableRequest& request)
      : graph_(graph),
        request_(request),
        table_{std::vector(graph.entries, Label{0, kInfinite}),
               std::vector<Detail>(request.has_details ? graph.entries : 0)} {
    if (request.point) start_from(*request.point);
    for (const TargetArea& area : request.areas) start_from(area);
    mark_cut_off();
  }

  /// Settles the nodes that cost up to `limit`. Returns false if none is left.
  bool run(uint32_t limit = kInfinite) {
    while (!open_.empty() && open_.top() >> 32U <= limit) {
      const uint64_t next = open_.top();
      open_.pop();
      const auto index = static_cast<uint32_t>(next);
      if (table_.labels[graph_.nodes[index].entry].cost == next >> 32U) expand(index);
    }
    return !open_.empty();
  }

  /// Continues from the other areas, in the parts of the graph that are still unreached.
  void fall_back() {
    std::vector<TargetArea> unreached(request_.other_areas.begin(), request_.other_areas.end());
    for (TargetArea& area : unreached)
      std::erase_if(area.clusters, [&](uint32_t cluster) { return is_reached(cluster); });
    for (const TargetArea& area : unreached) start_from(area);
    mark_cut_off();
    run();
  }

  void finish_access() {
    for (uint32_t cluster = 0; cluster < request_.components.size(); ++cluster) {
      Label& label = table_.labels[graph_.clusters[cluster].entry];
      if (label.access() != Access::open && !is_reached(cluster))
        label.flags = static_cast<uint32_t>(Access::never);
      const auto waits = [&](const ClusterNode& node) {
        return table_.labels[node.entry].has(Label::kWaits);
      };
      if (request_.kind == portals::kWithoutWaits && label.access() == Access::open &&
          std::ranges::any_of(graph_.nodes_of(cluster), waits))
        label.flags |= static_cast<uint32_t>(Access::later);
    }
  }

  HostTable& table() { return table_; }

 private:
  /// Marks the clusters that have no open route to the areas so far. The search reads these marks.
  void mark_cut_off() {
    const std::vector<bool> is_open = open_clusters();
    for (uint32_t cluster = 0; cluster < is_open.size(); ++cluster) {
      Label& label = table_.labels[graph_.clusters[cluster].entry];
      const Access access = is_open[cluster] ? Access::open : Access::later;
      label.flags = (label.flags & Label::kInGoal) | static_cast<uint32_t>(access);
    }
  }

  /// By cluster: whether an open route leads from it to the areas so far.
  std::vector<bool> open_clusters() const {
    std::vector<bool> is_open(request_.components.size());
    if (is_open.empty()) return is_open;
    if (!request_.has_one_way_doors) {
      std::vector<bool> has_target(is_open.size());
      for (const uint32_t cluster : open_targets_) has_target[request_.components[cluster]] = true;
      for (size_t i = 0; i < is_open.size(); ++i) is_open[i] = has_target[request_.components[i]];
      return is_open;
    }
    for (std::vector<uint32_t> open = open_targets_; !open.empty();) {
      const uint32_t cluster = open.back();
      open.pop_back();
      if (is_open[cluster]) continue;
      is_open[cluster] = true;
      for (const ClusterNode& node : graph_.nodes_of(cluster)) {
        if (!request_.doors[node.portal].is_closed && may_enter_by(node))
          open.push_back(graph_.nodes[node.twin].cluster);
      }
    }
    return is_open;
  }

  /// False if a one-way door leads out of the node's cluster there.
  bool may_enter_by(const ClusterNode& node) const {
    if (!request_.has_one_way_doors) return true;
    const Triangle& triangle = graph_.mesh.triangles[node.triangle];
    const Point inward = left_of(triangle.corner[next_of(node.edge)] - triangle.corner[node.edge]);
    return exact_dot(inward, request_.doors[node.portal].only_way) >= 0;
  }

  bool is_reached(uint32_t cluster) const {
    const auto has_cost = [&](uint32_t entry) { return table_.labels[entry].cost != kInfinite; };
    return has_cost(graph_.clusters[cluster].entry) ||
           std::ranges::any_of(graph_.nodes_of(cluster), has_cost, &ClusterNode::entry);
  }

  void start_from(Place point) {
    const uint32_t cluster = graph_.mesh.clustered[point.triangle].cluster;
    open_targets_.push_back(cluster);
    for (const ClusterNode& node : graph_.nodes_of(cluster)) {
      const float metres = portals::distance_within(graph_.mesh, point, {node.at, node.triangle});
      offer(node, cost_of_walk(metres, graph_.clusters[cluster].cost), Label::kLast,
            {metres, 0, 0, 0, 0.0F, 0});
    }
  }

  void start_from(const TargetArea& area) {
    const Barrier& barrier = area.barrier;
    if (barrier.cost == kInfinite) return;
    for (const uint32_t cluster : area.clusters) {
      Label& stay = table_.labels[graph_.clusters[cluster].entry];
      if (stay.cost < barrier.cost || stay.has(Label::kInGoal)) continue;
      stay = {barrier.is_closed ? 0 : Label::kInGoal, barrier.cost};
      if (!barrier.is_closed) open_targets_.push_back(cluster);
      for (const ClusterNode& node : graph_.nodes_of(cluster)) {
        offer(node, barrier.cost, Label::kLast | (barrier.is_closed ? Label::kWaits : 0),
              {0.0F, area.exit, barrier.opening_step, barrier.closing_step, 0.0F, 0});
      }
    }
  }

  /// `node` is on the goal's side of its portal, and `cost` is from there on.
  void offer(const ClusterNode& node, uint32_t cost, uint32_t flags, Detail detail) {
    if (!request_.same_exits.empty() && request_.same_exits[node.entry].exit != detail.exit) return;
    if (!may_enter_by(node)) return;
    const RouteOffer way = through_door(request_, node, {cost, flags, detail});
    if (way.cost >= table_.labels[node.entry].cost) return;
    table_.labels[node.entry] = {way.flags, way.cost};
    if (request_.has_details) table_.details[node.entry] = way.detail;
    open_.push(uint64_t{way.cost} << 32U | node.twin);
  }

  void expand(uint32_t index) {
    const ClusterNode& from = graph_.nodes[index];
    const portals::Cluster& cluster = graph_.clusters[from.cluster];
    const Label label = table_.labels[from.entry];
    const Label here = table_.labels[cluster.entry];
    const std::span arcs =
        graph_.arcs.subspan(cluster.first_arc + (index - cluster.first_node) * cluster.node_count);
    const std::span nodes = graph_.nodes_of(from.cluster);
    for (size_t i = 0; i < nodes.size(); ++i) {
      const uint32_t cost = portals::cost_by_way_of(request_.kind, here, label, arcs[i]);
      if (cost >= table_.labels[nodes[i].entry].cost) continue;
      const float metres = portals::metres_of(arcs[i], cluster);
      Detail detail{};
      if (request_.has_details) {
        detail = table_.details[from.entry];
        detail.remaining += metres;
      }
      offer(nodes[i], cost + portals::jam_cost(request_.jam_costs, from.portal, metres),
            label.flags & Label::kWaits, detail);
    }
  }

  const GraphView& graph_;
  const TableRequest& request_;
  HostTable table_;
  /// A cost, and the node in the cluster that the search goes on into.
  std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> open_;
  std::vector<uint32_t> open_targets_;
};

}  // namespace

HostTable solve_table(const GraphView& graph, const TableRequest& request) {
  TableSearch search(graph, request);
  search.run();
  if (!request.other_areas.empty()) search.fall_back();
  search.finish_access();
  return std::move(search.table());
}

std::vector<uint32_t> target_clusters(const GraphView& graph, const TableRequest& request) {
  std::vector<uint32_t> clusters;
  if (request.point) clusters.push_back(graph.mesh.clustered[request.point->triangle].cluster);
  for (const TargetArea& area : request.areas)
    clusters.insert(clusters.end(), area.clusters.begin(), area.clusters.end());
  return clusters;
}

// The hub's costs plus that from the hub to the goal are upper bounds. Taking the lower of such a
// bound and the goal's own cost leaves every node with a cheaper successor, so no route ends early.
PartialTable solve_near(const GraphView& graph, const TableRequest& request,
                        const TableRequest& hub, std::span<const Label> hub_labels,
                        uint32_t reach) {
  constexpr auto kLeastReach = static_cast<uint32_t>(200 * portals::kUnitsPerMetre);
  TableSearch search(graph, request);
  const std::vector<Label>& own = search.table().labels;
  PartialTable table;
  std::vector<uint32_t> ends = target_clusters(graph, hub);
  uint32_t limit = kLeastReach;
  for (bool goes_on = true; goes_on; limit += limit / 8) {
    goes_on = search.run(limit);
    table.added_cost = 0;
    for (const uint32_t cluster : ends) {
      for (const ClusterNode& node : graph.nodes_of(cluster))
        table.added_cost = std::max<uint32_t>(table.added_cost, own[node.entry].cost);
    }
    if (uint64_t{table.added_cost} * reach <= limit) break;
  }

  std::vector<bool> is_own((own.size() + kPageSize - 1) / kPageSize);
  for (const uint32_t cluster : ends) is_own[graph.clusters[cluster].entry / kPageSize] = true;
  for (uint32_t page = 0; page < is_own.size(); ++page) {
    const size_t first = size_t{page} * kPageSize;
    const std::span words =
        std::span(own).subspan(first, std::min<size_t>(kPageSize, own.size() - first));
    if (!is_own[page] &&
        std::ranges::all_of(words, [](Label label) { return label.cost == kInfinite; }))
      continue;
    table.pages.push_back(page);
    for (size_t entry = first; entry < first + words.size(); ++entry) {
      const Label theirs = hub_labels[entry];
      const bool is_better = theirs.flags == 0 && theirs.cost + table.added_cost < own[entry].cost;
      table.labels.push_back(is_better ? Label{0, theirs.cost + table.added_cost} : own[entry]);
    }
    table.labels.resize(table.pages.size() * kPageSize);
  }
  return table;
}

std::vector<uint32_t> components_of(const GraphView& graph, std::span<const Barrier> doors) {
  std::vector<uint32_t> components(graph.clusters.size(), kNoIndex);
  std::vector<uint32_t> open;
  for (uint32_t seed = 0; seed < components.size(); ++seed) {
    if (components[seed] != kNoIndex) continue;
    components[seed] = seed;
    for (open.push_back(seed); !open.empty();) {
      const uint32_t cluster = open.back();
      open.pop_back();
      for (const ClusterNode& node : graph.nodes_of(cluster)) {
        const uint32_t beyond = graph.nodes[node.twin].cluster;
        if (doors[node.portal].is_closed || components[beyond] != kNoIndex) continue;
        components[beyond] = seed;
        open.push_back(beyond);
      }
    }
  }
  return components;
}

}  // namespace vrimmel
