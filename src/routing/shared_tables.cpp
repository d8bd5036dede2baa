// With thousands of goals, only some of them, the hubs, get whole tables. Each other goal has its
// own pages nearby, and shares the rest with a hub.
#include <algorithm>

#include "routing/table_cache.hpp"

namespace vrimmel {
namespace {

struct SharingTable {
  const RouteEnd* end = nullptr;
  uint32_t hub_label = 0;  ///< The first of its hub's table.
  PartialTable own;        ///< Without pages if no hub reaches the goal.
};

/// Whether a table has costs around every part of a goal.
bool reaches_all_of(const GraphView& graph, const TableRequest& goal,
                    std::span<const portals::Label> labels) {
  return std::ranges::all_of(target_clusters(graph, goal), [&](uint32_t cluster) {
    const std::span nodes = graph.nodes_of(cluster);
    return nodes.empty() || labels[nodes.front().entry].cost != portals::kInfinite;
  });
}

void append(const SharingTable& table, uint32_t entries, portals::TablesOf<HostArray>& tables) {
  const size_t first_page = tables.pages.size();
  for (uint32_t word = 0; word < entries; word += portals::kPageSize)
    tables.pages.push_back({table.hub_label + word, kNoIndex, table.own.added_cost});
  for (uint32_t own = 0; own < table.own.pages.size(); ++own) {
    tables.pages[first_page + table.own.pages[own]] = {
        size_of(tables.labels) + own * portals::kPageSize, kNoIndex, 0};
  }
  tables.labels.insert(tables.labels.end(), table.own.labels.begin(), table.own.labels.end());
}

void make_room_for(std::span<const SharingTable> batch, std::vector<portals::Label>& labels) {
  size_t needed = labels.size();
  for (const SharingTable& table : batch) needed += table.own.labels.size();
  if (needed > labels.capacity()) labels.reserve(needed + needed / 2);
}

}  // namespace

// With H whole tables, each of the G others needs about 0.7 reach² / H of a whole one for itself.
// The sum is least where both parts are equal.
void TableCache::add_sharing(std::span<const RouteEnd* const> ends, size_t words, Scene& scene) {
  constexpr double kLeastReach = 3.0;
  constexpr double kMostReach = 12.0;
  const GraphView graph = view_of(ends.front()->mesh, scene);
  const double per_reach = std::sqrt(0.7 * static_cast<double>(ends.size()));
  const auto reach = static_cast<uint32_t>(std::clamp(
      0.5 * static_cast<double>(words) / graph.entries / per_reach, kLeastReach, kMostReach));
  const auto stride =
      static_cast<size_t>(std::ceil(static_cast<double>(ends.size()) / (reach * per_reach)));

  // Entries follow a space-filling curve, so hubs at even strides in their order cover the goals.
  std::vector<GoalAtEntry> in_order;
  std::vector<const RouteEnd*> hubs;
  for (const RouteEnd* end : ends) {
    const std::vector<uint32_t> clusters =
        target_clusters(graph, request_for(*end, portals::kWithWaits, scene));
    if (clusters.empty() || graph.nodes_of(clusters.front()).empty()) {
      hubs.push_back(end);
    } else {
      in_order.push_back({graph.nodes_of(clusters.front()).front().entry, end});
    }
  }
  std::ranges::stable_sort(in_order, {}, &GoalAtEntry::entry);
  for (size_t i = stride / 2; i < in_order.size(); i += stride) hubs.push_back(in_order[i].end);
  portals::TablesOf<HostArray>& tables = scene.tables;
  // Growing these arrays would hold them twice. Memory that is reserved but unused costs nothing.
  tables.labels.reserve(tables.labels.size() + std::min(4 * hubs.size(), 2 * ends.size()) *
                                                   (graph.entries + portals::kPageSize));
  tables.pages.reserve(tables.pages.size() +
                       ends.size() * (graph.entries / portals::kPageSize + 1));
  add_whole(hubs, scene);
  std::erase_if(in_order, [&](const GoalAtEntry& one) { return built_.contains(*one.end); });
  add_near_hubs(in_order, hubs, reach, scene);
}

void TableCache::add_near_hubs(std::span<const GoalAtEntry> goals,
                               std::span<const RouteEnd* const> hubs, uint32_t reach,
                               Scene& scene) {
  constexpr size_t kBatch = 128;
  if (goals.empty()) return;
  const GraphView graph = view_of(goals.front().end->mesh, scene);
  portals::TablesOf<HostArray>& tables = scene.tables;
  std::vector<uint32_t> hub_labels;
  hub_labels.reserve(hubs.size());
  for (const RouteEnd* hub : hubs) hub_labels.push_back(tables.pages[built_.at(*hub)].first_label);

  const auto solve_one = [&](GoalAtEntry goal, std::span<const portals::Label> pool,
                             HostTable& scratch) -> SharingTable {
    const auto cost_to = [&](uint32_t first) -> uint32_t { return pool[first + goal.entry].cost; };
    const size_t hub = std::ranges::min_element(hub_labels, {}, cost_to) - hub_labels.begin();
    const TableRequest request = request_for(*goal.end, portals::kWithWaits, scene);
    const std::span labels = pool.subspan(hub_labels[hub], graph.entries);
    if (!reaches_all_of(graph, request, labels)) return {goal.end, 0, {}};
    return {goal.end, hub_labels[hub],
            solve_near(graph, request, request_for(*hubs[hub], portals::kWithWaits, scene), labels,
                       reach, scratch)};
  };
  std::vector<const RouteEnd*> apart;
  const auto store = [&](std::span<const SharingTable> batch) {
    for (const SharingTable& table : batch) {
      if (table.own.pages.empty()) {
        apart.push_back(table.end);
        continue;
      }
      built_[*table.end] = size_of(tables.pages);
      append(table, graph.entries, tables);
    }
  };

  // One batch is stored while the next is solved. The pool must not move while its hubs are read.
  std::vector<SharingTable> solved;
  for (size_t first = 0; first < goals.size(); first += kBatch) {
    make_room_for(solved, tables.labels);
    const std::span<const portals::Label> pool = tables.labels;
    std::vector<SharingTable> next(std::min(kBatch, goals.size() - first));
    const auto solve_range = [&](size_t begin, size_t end) {
      HostTable scratch;
      for (size_t i = begin; i < end; ++i) next[i] = solve_one(goals[first + i], pool, scratch);
    };
    workers_.both([&] { workers_.for_ranges(next.size(), 8, solve_range); },
                  [&] { store(solved); });
    solved = std::move(next);
  }
  store(solved);
  add_whole(apart, scene);
}

}  // namespace vrimmel
