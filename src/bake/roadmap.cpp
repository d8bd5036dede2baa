#include "bake/roadmap.hpp"

#include <queue>

namespace vrimmel {
namespace {

struct Node {
  Point point;
  std::vector<uint32_t> children = {};
};

/// Node t is the middle of triangle t. Returns the roots of trees that reach each triangle by the
/// shortest way, so that they do not wind.
std::vector<uint32_t> join_triangles(const Navmesh& mesh, std::vector<Node>& nodes) {
  const size_t count = mesh.triangles().size();
  std::vector<uint32_t> roots;
  std::vector<bool> is_joined(count);
  using Offer = std::tuple<double, uint32_t, uint32_t, int>;  // Distance, to, from, edge.
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  for (uint32_t root = 0; root < count; ++root) {
    if (is_joined[root]) continue;
    roots.push_back(root);
    offers.emplace(0.0, root, root, 0);
    while (!offers.empty()) {
      const auto [distance, at, from, edge] = offers.top();
      offers.pop();
      if (is_joined[at]) continue;
      is_joined[at] = true;
      if (at != from) {
        const auto& corners = mesh.triangles()[from].corner;
        nodes[from].children.push_back(nodes.size());
        nodes.push_back(
            {nearest_point(
                 (to_coordinates(corners[edge]) + to_coordinates(corners[next_of(edge)])) * 0.5),
             {at}});
      }
      for (int side = 0; side < 3; ++side) {
        const int32_t next = mesh.triangles()[at].across[side];
        if (next != kNone)
          offers.emplace(distance + distance_between(nodes[at].point, nodes[next].point), next, at,
                         side);
      }
    }
  }
  return roots;
}

std::vector<steering::RoadmapNode> in_preorder(const std::vector<Node>& nodes,
                                               const std::vector<uint32_t>& roots) {
  std::vector<steering::RoadmapNode> listed;
  for (const uint32_t root : roots) {
    std::vector<std::pair<uint32_t, uint32_t>> waiting{{root, listed.size()}};
    while (!waiting.empty()) {
      const auto [node, parent] = waiting.back();
      waiting.pop_back();
      const auto own = static_cast<uint32_t>(listed.size());
      listed.push_back({nodes[node].point, parent, own + 1});
      for (const uint32_t child : nodes[node].children) waiting.emplace_back(child, own);
    }
  }
  for (size_t i = listed.size(); i-- > 0;) {
    listed[listed[i].parent].end = std::max(listed[listed[i].parent].end, listed[i].end);
  }
  return listed;
}

}  // namespace

std::vector<steering::RoadmapNode> make_roadmap(const Shape& eroded, double spacing, size_t most) {
  const Navmesh mesh(eroded);
  if (eroded.square_metres() / (spacing * spacing) +
          2.0 * static_cast<double>(mesh.triangles().size()) >
      static_cast<double>(most))
    return {};
  std::vector<Node> nodes;
  for (const auto& [corners, across] : mesh.triangles()) {
    nodes.push_back({nearest_point(
        (to_coordinates(corners[0]) + to_coordinates(corners[1]) + to_coordinates(corners[2])) *
        (1.0 / 3))});
  }
  const std::vector<uint32_t> roots = join_triangles(mesh, nodes);

  const auto step = static_cast<int32_t>(spacing * CoordinateFrame::kTicks);
  for (size_t triangle = 0; triangle < mesh.triangles().size(); ++triangle) {
    const auto& corners = mesh.triangles()[triangle].corner;
    Bounds bounds;
    for (const Point corner : corners) bounds.include(to_coordinates(corner));
    const Point first = nearest_point(
        Coordinates{std::ceil(bounds.low.x / step), std::ceil(bounds.low.y / step)} * step);
    for (int32_t y = first.y; y <= bounds.high.y; y += step) {
      for (int32_t x = first.x; x <= bounds.high.x; x += step) {
        const auto is_left_of = [&](int edge) {
          return side_of(corners[edge], corners[next_of(edge)], {x, y}) >= 0;
        };
        if (!is_left_of(0) || !is_left_of(1) || !is_left_of(2)) continue;
        nodes[triangle].children.push_back(nodes.size());
        nodes.push_back({{x, y}});
      }
    }
  }
  return in_preorder(nodes, roots);
}

}  // namespace vrimmel
