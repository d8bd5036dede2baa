#include "planning/mesh_clusters.hpp"

#include <algorithm>

namespace vrimmel {
namespace {

/// Joins clusters across one edge at a time, as Kruskal's algorithm does, so each remains a tree.
class ClusterJoiner {
 public:
  ClusterJoiner(const RouteMesh& mesh, const std::function<bool(MeshCorner)>& is_fixed)
      : mesh_(mesh), sets_(mesh.triangles().size()), joined_(sets_.size()), free_(sets_.size()) {
    for (int32_t triangle = 0; triangle < std::ssize(sets_); ++triangle) {
      Set& set = sets_[triangle] = {triangle, 1, 0, 0};
      for (int edge = 0; edge < 3; ++edge) {
        if (mesh.triangles()[triangle].across[edge] == kNone) continue;
        ++set.portals;
        if (is_fixed({triangle, edge})) continue;
        ++set.free_portals;
        free_[triangle] |= 1U << edge;
      }
    }
  }

  /// For each triangle, a bit for each edge that lies within its cluster.
  std::vector<uint8_t> join() && {
    join_dead_ends();
    std::vector<std::pair<float, MeshCorner>> edges;
    for (int32_t triangle = 0; triangle < std::ssize(sets_); ++triangle) {
      for (int edge = 0; edge < 3; ++edge) {
        if (!is_open({triangle, edge}) || mesh_.triangles()[triangle].across[edge] < triangle)
          continue;
        const auto& corners = mesh_.triangles()[triangle].corner;
        edges.emplace_back(-distance_between(corners[edge], corners[next_of(edge)]),
                           MeshCorner{triangle, edge});
      }
    }
    // The widest edges go first, which leaves the narrow ones as portals.
    std::ranges::stable_sort(edges, {}, [](const auto& edge) { return edge.first; });
    for (const auto& [width, edge] : edges) try_to_join(edge);
    return std::move(joined_);
  }

 private:
  struct Set {
    int32_t parent;
    uint8_t triangles;
    uint8_t portals;
    uint8_t free_portals;  ///< Those that are not fixed.
  };

  int32_t root_of(int32_t triangle) {
    while (sets_[triangle].parent != triangle)
      triangle = sets_[triangle].parent = sets_[sets_[triangle].parent].parent;
    return triangle;
  }

  bool is_open(MeshCorner edge) const {
    return ((free_[edge.triangle] & ~joined_[edge.triangle]) >> edge.corner & 1) != 0;
  }

  /// A dead end would otherwise count as a portal of the cluster that it opens onto.
  void join_dead_ends() {
    const auto only_way_on = [&](int32_t triangle) -> std::optional<MeshCorner> {
      for (int edge = 0; edge < 3 && sets_[root_of(triangle)].free_portals == 1; ++edge) {
        if (is_open({triangle, edge})) return MeshCorner{triangle, edge};
      }
      return std::nullopt;
    };
    for (int32_t triangle = 0; triangle < std::ssize(sets_); ++triangle) {
      for (auto edge = only_way_on(triangle); edge && try_to_join(*edge);)
        edge = only_way_on(mesh_.triangles()[edge->triangle].across[edge->corner]);
    }
  }

  /// The limits bound the work of one lookup.
  bool try_to_join(MeshCorner edge) {
    constexpr int kMostTriangles = 96;
    constexpr int kMostPortals = 12;
    constexpr int kMostFreePortals = 4;
    const MeshCorner twin = mesh_.twin_of(edge).value_or(edge);
    Set& one = sets_[root_of(edge.triangle)];
    Set& other = sets_[root_of(twin.triangle)];
    const Set both{one.parent, static_cast<uint8_t>(one.triangles + other.triangles),
                   static_cast<uint8_t>(one.portals + other.portals - 2),
                   static_cast<uint8_t>(one.free_portals + other.free_portals - 2)};
    if (&one == &other || both.triangles > kMostTriangles || both.portals > kMostPortals ||
        both.free_portals > kMostFreePortals)
      return false;
    other.parent = one.parent;
    one = both;
    joined_[edge.triangle] |= 1U << edge.corner;
    joined_[twin.triangle] |= 1U << twin.corner;
    return true;
  }

  const RouteMesh& mesh_;
  std::vector<Set> sets_;
  std::vector<uint8_t> joined_;
  std::vector<uint8_t> free_;
};

uint64_t morton_code(Point point) {
  uint64_t code = 0;
  const auto x = static_cast<uint32_t>(point.x + kMaxCoordinate);
  const auto y = static_cast<uint32_t>(point.y + kMaxCoordinate);
  for (uint32_t bit = 32; bit-- > 14;) code = code << 2U | (y >> bit & 1U) << 1U | (x >> bit & 1U);
  return code;
}

/// Ranks a triangle and those beyond it, depth first. Returns the next rank.
uint8_t rank_from(const RouteMesh& mesh, std::span<const uint8_t> joined, int32_t index,
                  int32_t parent, uint8_t rank, MeshClusters& clusters) {
  constexpr float kMillimetres = 1000.0F;
  portals::ClusterTriangle& triangle = clusters.triangles[index];
  triangle.cluster = static_cast<uint32_t>(clusters.portals.size() - 1);
  triangle.rank = rank++;
  int back = kNone;
  for (int edge = 0; edge < 3; ++edge) {
    const uint32_t vertex = mesh.vertex_at({index, edge});
    // A route bends at a vertex in the open only to get round something, such as the end of a door.
    const bool is_in_the_open = !mesh.vertices()[vertex].on_border && !mesh.is_cost_portal(vertex);
    const float passage = is_in_the_open ? 1.0F : mesh.passage_at(vertex);
    triangle.passage_mm[edge] = static_cast<uint16_t>(std::ceil(passage * kMillimetres));
    const int32_t beyond = mesh.triangles()[index].across[edge];
    if ((joined[index] >> edge & 1) == 0) {
      if (beyond != kNone || mesh.across_seam({index, edge}))
        clusters.portals.back().push_back({index, edge});
    } else if (beyond == parent) {
      back = edge;
    } else {
      triangle.first_beyond[edge] = rank;
      rank = rank_from(mesh, joined, beyond, index, rank, clusters);
      triangle.count_beyond[edge] = static_cast<uint8_t>(rank - triangle.first_beyond[edge]);
    }
  }
  if (back != kNone) {
    triangle.first_beyond[back] = rank;
    triangle.count_beyond[back] = static_cast<uint8_t>(triangle.rank - rank);
  }
  return rank;
}

}  // namespace

MeshClusters cluster_mesh(const RouteMesh& mesh, const std::function<bool(MeshCorner)>& is_fixed) {
  const std::vector<uint8_t> joined = ClusterJoiner(mesh, is_fixed).join();
  std::vector<std::pair<uint64_t, int32_t>> order;
  order.reserve(joined.size());
  for (const Triangle& triangle : mesh.triangles())
    order.emplace_back(morton_code(triangle.corner[0]), order.size());
  std::ranges::sort(order);
  MeshClusters clusters{
      std::vector(joined.size(), portals::ClusterTriangle{kNoIndex, {}, {}, {}, 0}), {}};
  for (const auto& [code, triangle] : order) {
    if (clusters.triangles[triangle].cluster != kNoIndex) continue;
    clusters.portals.emplace_back();
    rank_from(mesh, joined, triangle, kNone, 0, clusters);
  }
  return clusters;
}

}  // namespace vrimmel
