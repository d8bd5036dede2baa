#include "planning/convex_mesh.hpp"

#include <algorithm>
#include <numeric>

namespace vrimmel {
namespace {

/// The triangles' edges, numbered 3 * triangle + corner, linked into rings that grow by merging.
class Rings {
 public:
  explicit Rings(const RouteMesh& mesh)
      : mesh_(mesh),
        next_(3 * mesh.triangles().size()),
        previous_(next_.size()),
        owners_(mesh.triangles().size()) {
    std::iota(owners_.begin(), owners_.end(), 0U);
    std::vector<std::pair<int64_t, uint32_t>> inner;
    for (uint32_t edge = 0; edge < next_.size(); ++edge) {
      next_[edge] = edge - edge % 3 + next_of(corner_of(edge).corner);
      previous_[next_[edge]] = edge;
      if (twin(edge) == kNoNode || twin(edge) < edge || mesh.is_border(corner_of(edge))) continue;
      const Point span = at(next_[edge]) - at(edge);
      inner.emplace_back(-exact_dot(span, span), edge);
    }
    // Long edges go first, because they are the ones that cones cross most.
    std::ranges::sort(inner);
    for (const auto& entry : inner) remove_if_convex(entry.second);
  }

  static MeshCorner corner_of(uint32_t edge) {
    return {static_cast<int32_t>(edge / 3), static_cast<int>(edge % 3)};
  }
  static uint32_t edge_of(MeshCorner corner) { return 3 * corner.triangle + corner.corner; }

  size_t edge_count() const { return next_.size(); }
  bool is_kept(uint32_t edge) const { return next_[edge] != kNoNode; }
  uint32_t next(uint32_t edge) const { return next_[edge]; }
  Point at(uint32_t edge) const { return mesh_.point_at(corner_of(edge)); }
  uint32_t twin(uint32_t edge) const {
    const auto other = mesh_.twin_of(corner_of(edge));
    return other ? edge_of(*other) : kNoNode;
  }

  /// The union-find representative of the triangles merged with this one.
  uint32_t owner_of(uint32_t triangle) {
    while (owners_[triangle] != triangle) triangle = owners_[triangle] = owners_[owners_[triangle]];
    return triangle;
  }

 private:
  bool stays_convex(uint32_t before, uint32_t after) const {
    const Point in = at(after) - at(before);
    const Point out = at(next_[after]) - at(after);
    return exact_cross(in, out) > 0 || (exact_cross(in, out) == 0 && exact_dot(in, out) > 0);
  }

  void remove_if_convex(uint32_t edge) {
    const uint32_t other = twin(edge);
    if (!stays_convex(previous_[edge], next_[other]) ||
        !stays_convex(previous_[other], next_[edge])) {
      return;
    }
    for (const auto& [in, out] : {std::pair(edge, other), std::pair(other, edge)}) {
      next_[previous_[in]] = next_[out];
      previous_[next_[out]] = previous_[in];
    }
    next_[edge] = next_[other] = kNoNode;
    owners_[owner_of(edge / 3)] = owner_of(other / 3);
  }

  const RouteMesh& mesh_;
  std::vector<uint32_t> next_;
  std::vector<uint32_t> previous_;
  std::vector<uint32_t> owners_;
};

/// Numbers the polygons depth first, which gives all that lie beyond a bridge, the only way between
/// two parts of the mesh, consecutive numbers (Tarjan 1974).
struct Numbering {
  struct Bridge {
    uint32_t edge;  ///< The half-edge in the first polygon beyond the bridge.
    uint32_t first;
    uint32_t count;
  };
  std::vector<uint32_t> numbers;  ///< Indexed by Rings::owner_of().
  std::vector<uint32_t> entries;  ///< An edge of each polygon.
  std::vector<Bridge> bridges;

  explicit Numbering(Rings& rings) : numbers(rings.edge_count() / 3, kNoNode) {
    for (uint32_t edge = 0; edge < rings.edge_count(); ++edge) {
      if (rings.is_kept(edge) && numbers[rings.owner_of(edge / 3)] == kNoNode) number(rings, edge);
    }
  }

 private:
  void number(Rings& rings, uint32_t root) {
    struct Visit {
      uint32_t polygon;
      uint32_t edge;  ///< The next to try.
      uint32_t lowest_reached;
    };
    std::vector<Visit> stack;
    const auto enter = [&](uint32_t edge) {
      const auto polygon = static_cast<uint32_t>(entries.size());
      numbers[rings.owner_of(edge / 3)] = polygon;
      entries.push_back(edge);
      stack.push_back({polygon, rings.next(edge), polygon});
    };
    for (enter(root); !stack.empty();) {
      Visit& visit = stack.back();
      if (visit.edge != kNoNode) {
        const uint32_t edge = visit.edge;
        const bool is_entry = edge == entries[visit.polygon];
        visit.edge = is_entry ? kNoNode : rings.next(edge);
        const uint32_t twin = rings.twin(edge);
        if (twin == kNoNode || (is_entry && edge != root)) continue;
        const uint32_t beyond = numbers[rings.owner_of(twin / 3)];
        visit.lowest_reached = std::min(visit.lowest_reached, beyond);
        if (beyond == kNoNode) enter(twin);
        continue;
      }
      const Visit done = visit;
      stack.pop_back();
      if (stack.empty()) return;
      stack.back().lowest_reached = std::min(stack.back().lowest_reached, done.lowest_reached);
      if (done.lowest_reached < done.polygon) continue;
      bridges.push_back({entries[done.polygon], done.polygon,
                         static_cast<uint32_t>(entries.size()) - done.polygon});
    }
  }
};

}  // namespace

ConvexMesh::ConvexMesh(const RouteMesh& mesh) : mesh_(mesh) {
  Rings rings(mesh);
  const Numbering order(rings);
  std::vector<uint32_t> side_of_edge(rings.edge_count(), kNoNode);
  for (uint32_t polygon = 0; polygon < order.entries.size(); ++polygon) {
    first_sides_.push_back(static_cast<uint32_t>(sides_.size()));
    uint32_t edge = order.entries[polygon];
    costs_.push_back(mesh.cost_of(Rings::corner_of(edge).triangle));
    for (; side_of_edge[edge] == kNoNode; edge = rings.next(edge)) {
      side_of_edge[edge] = static_cast<uint32_t>(sides_.size());
      const MeshCorner corner = Rings::corner_of(edge);
      const uint32_t vertex = mesh.vertex_at(corner);
      sides_.push_back({rings.at(edge), side_of_edge[edge] + 1,
                        mesh.is_border(corner) ? kNoNode : rings.twin(edge),
                        mesh.can_turn_at(vertex) ? vertex : kNoNode, polygon, 0, 0});
    }
    sides_.back().next = first_sides_.back();
  }
  first_sides_.push_back(static_cast<uint32_t>(sides_.size()));
  sides_.shrink_to_fit();

  for (PolygonSide& side : sides_) {
    if (side.twin == kNoNode) continue;
    side.twin = side_of_edge[side.twin];
    side.count_beyond = ~0U;
  }
  for (const auto& [edge, first, count] : order.bridges) {
    PolygonSide& out = sides_[side_of_edge[edge]];
    if (out.twin == kNoNode) continue;
    out.first_beyond = first + count;
    out.count_beyond = 0U - count;
    sides_[out.twin].first_beyond = first;
    sides_[out.twin].count_beyond = count;
  }

  for (uint32_t triangle = 0; triangle < mesh.triangles().size(); ++triangle) {
    polygons_.push_back(order.numbers[rings.owner_of(triangle)]);
  }
  for (uint32_t vertex = 0; vertex < mesh.vertices().size(); ++vertex) {
    first_of_fan_.push_back(static_cast<uint32_t>(fans_.size()));
    if (!mesh.can_turn_at(vertex)) continue;
    for (const MeshCorner& corner : mesh.fan_of(vertex)) {
      const uint32_t side = side_of_edge[Rings::edge_of(corner)];
      if (side != kNoNode) fans_.push_back(side);
    }
  }
  first_of_fan_.push_back(static_cast<uint32_t>(fans_.size()));
}

void ConvexMesh::polygons_holding(Place place, std::vector<uint32_t>& polygons) const {
  thread_local std::vector<int32_t> triangles;
  mesh_.triangles_holding(place, triangles);
  polygons.clear();
  for (const int32_t triangle : triangles) {
    if (std::ranges::find(polygons, polygons_[triangle]) == polygons.end()) {
      polygons.push_back(polygons_[triangle]);
    }
  }
}

Ring ConvexMesh::outline_of(uint32_t polygon) const {
  Ring ring;
  for (uint32_t side = first_sides_[polygon]; side < first_sides_[polygon + 1]; ++side) {
    ring.push_back(to_coordinates(sides_[side].at));
  }
  ring.push_back(ring.front());
  return ring;
}

size_t ConvexMesh::bytes() const {
  return bytes_in(sides_) + bytes_in(first_sides_) + bytes_in(costs_) + bytes_in(polygons_) +
         bytes_in(fans_) + bytes_in(first_of_fan_);
}

}  // namespace vrimmel
