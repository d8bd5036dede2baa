// A continuous Dijkstra search (Mitchell, Mount and Papadimitriou 1987). Light spreads from the
// goal in cones, which each mesh edge narrows; a jutting vertex that the light reaches starts new
// cones into its own shadow. A cone is dropped once a way by an end of the edge that it crosses is
// shorter for all of it (Xin and Wang 2009). Cones are bounded by rays through mesh vertices, so
// every test of sight is exact, and no gap opens between two of them.
#include "planning/goal_map_builder.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace vrimmel {
namespace {

/// In ticks. Cones within this of the best are kept, so rounding never drops both of a tie.
constexpr double kTie = 1e-3;

class MapSearch {
 public:
  explicit MapSearch(const RouteMesh& mesh)
      : mesh_(mesh), reached_(mesh.vertices().size()), in_exit_(mesh.triangles().size(), false) {}

  void start_from_exits(std::span<const int32_t> triangles) {
    for (const int32_t triangle : triangles) in_exit_[triangle] = true;
    for (const int32_t triangle : triangles) {
      for (int edge = 0; edge < 3; ++edge) {
        const auto outside = mesh_.twin_of({triangle, edge});
        if (!outside || in_exit_[outside->triangle]) continue;
        const MeshCorner end{outside->triangle, next_of(outside->corner)};
        const Point left = mesh_.point_at(*outside);
        const Point right = mesh_.point_at(end);
        const Point outward = left_of(right - left);
        const Vec2 inward = direction_of(-to_coordinates(outward));
        cross_edge({right, left, add_source({left, outward, inward, 0.0F, 0.0F}, 0.0)}, *outside);
        for (const MeshCorner& corner : {*outside, end}) {
          if (reached_[mesh_.vertex_at(corner)].settled) continue;
          shine_all_round(mesh_.vertex_at(corner), inward);
        }
      }
    }
  }

  void start_from_point(Place goal) {
    const uint32_t source = add_source({goal.point, {0, 0}, {0.0F, 0.0F}, 0.0F, 0.0F}, 0.0);
    // A goal on an edge or a vertex lies in several triangles.
    std::vector<int32_t> holding{goal.triangle};
    for (size_t next = 0; next < holding.size(); ++next) {
      const Triangle& triangle = mesh_.triangles()[holding[next]];
      for (int edge = 0; edge < 3; ++edge) {
        const int32_t beyond = triangle.across[edge];
        if (side_of(triangle.corner[edge], triangle.corner[next_of(edge)], goal.point) > 0) {
          shine_through({holding[next], edge}, source, false);
        } else if (beyond != kNone && std::ranges::find(holding, beyond) == holding.end()) {
          holding.push_back(beyond);
        }
      }
      // Rays through the corner itself bound nothing: the whole triangle sees it.
      lit_.push_back({{goal.point, goal.point, source}, {holding[next], kNone}});
    }
  }

  GoalMaps finish() {
    while (!queue_.empty()) {
      const auto [distance, is_cone, index] = queue_.top();
      queue_.pop();
      if (is_cone) {
        spread(lit_[index]);
      } else if (!reached_[index].settled) {
        shine_into_shadow(index);
      }
    }
    return collect();
  }

 private:
  struct Reached {
    double distance = Bounds::kInfinity;
    uint32_t source = 0;
    bool settled = false;
  };

  /// A cone in the triangle that it entered by `entry`; kNone for an edge if it starts there.
  struct Lit {
    Sightline cone;
    MeshCorner entry;
  };

  uint32_t add_source(const Corner& corner, double distance) {
    sources_.push_back(corner);
    source_distances_.push_back(distance);
    return static_cast<uint32_t>(sources_.size() - 1);
  }

  /// To the goal, in ticks, by way of a source.
  double distance_by(uint32_t source, Coordinates point) const {
    const Coordinates offset = point - to_coordinates(sources_[source].at);
    const Coordinates normal = to_coordinates(sources_[source].edge_normal);
    return source_distances_[source] +
           (normal == Coordinates{0, 0} ? norm(offset) : dot(offset, normal) / norm(normal));
  }

  void reach(MeshCorner at, uint32_t source) {
    const uint32_t vertex = mesh_.vertex_at(at);
    const double distance = distance_by(source, to_coordinates(mesh_.point_at(at)));
    Reached& reached = reached_[vertex];
    if (reached.settled || distance >= reached.distance) return;
    reached = {distance, source, false};
    if (mesh_.vertices()[vertex].juts()) queue_.emplace(distance, false, vertex);
  }

  /// Starts a cone as wide as the edge of a triangle in which the source lies.
  void shine_through(MeshCorner edge, uint32_t source, bool fills_triangle) {
    const MeshCorner end{edge.triangle, next_of(edge.corner)};
    const Sightline cone{mesh_.point_at(edge), mesh_.point_at(end), source};
    if (fills_triangle) lit_.push_back({cone, {edge.triangle, kNone}});
    reach(edge, source);
    reach(end, source);
    leave_by(cone, edge);
  }

  void shine_from(MeshCorner corner, uint32_t source) {
    if (!in_exit_[corner.triangle]) {
      shine_through({corner.triangle, next_of(corner.corner)}, source, true);
    }
  }

  void shine_all_round(uint32_t vertex, Vec2 onward) {
    const uint32_t source = add_source({mesh_.vertices()[vertex].at, {0, 0}, onward, 0, 0}, 0.0);
    reached_[vertex] = {0.0, source, true};
    for (const MeshCorner& corner : mesh_.fan_of(vertex)) shine_from(corner, source);
  }

  void shine_into_shadow(uint32_t index) {
    const MeshVertex& vertex = mesh_.vertices()[index];
    reached_[index].settled = true;
    const double distance = reached_[index].distance;
    const Point ray = ray_through(sources_[reached_[index].source], vertex.at);
    const int64_t before = exact_cross(ray, vertex.previous - vertex.at);
    const int64_t after = exact_cross(ray, vertex.next - vertex.at);
    const bool shadow_on_left = before > 0 && after >= 0;
    if (!shadow_on_left && !(before <= 0 && after < 0)) return;

    // People walk against the light, so they turn right around what it has on its left.
    const uint32_t source = add_source(
        mesh_.corner_at(index, -to_coordinates(ray), !shadow_on_left, distance / Frame::kTicks),
        distance);
    std::vector<MeshCorner> fan = mesh_.fan_of(index);
    if (shadow_on_left) std::ranges::reverse(fan);
    for (const MeshCorner& corner : fan) {
      shine_from(corner, source);
      const int outer = shadow_on_left ? next_of(corner.corner) : previous_of(corner.corner);
      const int64_t side = exact_cross(ray, mesh_.point_at({corner.triangle, outer}) - vertex.at);
      if (shadow_on_left ? side <= 0 : side >= 0) break;
    }
  }

  void leave_by(const Sightline& cone, MeshCorner edge) {
    const auto entry = mesh_.twin_of(edge);
    if (entry && !in_exit_[entry->triangle]) cross_edge(cone, *entry);
  }

  void cross_edge(const Sightline& cone, MeshCorner entry) {
    const Lit lit{cone, entry};
    const auto [right, left] = ends_on_entry(lit);
    if (is_outdone(lit, right, left)) return;
    const Coordinates nearest =
        nearest_on_segment(right, left, to_coordinates(sources_[cone.corner].at));
    const double least =
        std::min({distance_by(cone.corner, nearest), distance_by(cone.corner, right),
                  distance_by(cone.corner, left)});
    queue_.emplace(least, true, static_cast<uint32_t>(lit_.size()));
    lit_.push_back(lit);
  }

  /// Where the cone's right and left rays meet the edge that it enters by.
  std::pair<Coordinates, Coordinates> ends_on_entry(const Lit& lit) const {
    const Point left = mesh_.point_at(lit.entry);
    const Point right = mesh_.point_at({lit.entry.triangle, next_of(lit.entry.corner)});
    const auto meet = [&](Point through, double if_parallel) {
      const Corner& source = sources_[lit.cone.corner];
      const auto at_left = static_cast<double>(side_of_ray(source, through, left));
      const auto at_right = static_cast<double>(side_of_ray(source, through, right));
      const double share = at_left == at_right ? if_parallel : at_left / (at_left - at_right);
      return to_coordinates(left) + to_coordinates(right - left) * std::clamp(share, 0.0, 1.0);
    };
    return {meet(lit.cone.right, 1.0), meet(lit.cone.left, 0.0)};
  }

  /// The way by an end of the edge gains least at the cone's far side, so one test there decides.
  bool is_outdone(const Lit& lit, Coordinates right, Coordinates left) const {
    const auto beats = [&](MeshCorner end, Coordinates point) {
      const double by_end = reached_[mesh_.vertex_at(end)].distance +
                            norm(point - to_coordinates(mesh_.point_at(end)));
      return by_end + kTie < distance_by(lit.cone.corner, point);
    };
    return beats(lit.entry, right) || beats({lit.entry.triangle, next_of(lit.entry.corner)}, left);
  }

  bool is_outdone(const Lit& lit) const {
    if (lit.entry.corner == kNone) return false;
    const auto [right, left] = ends_on_entry(lit);
    return is_outdone(lit, right, left);
  }

  /// Takes a copy, because lit_ grows.
  void spread(Lit lit) {
    if (is_outdone(lit)) return;
    const Sightline& cone = lit.cone;
    const MeshCorner right_edge{lit.entry.triangle, next_of(lit.entry.corner)};
    const MeshCorner apex{lit.entry.triangle, previous_of(lit.entry.corner)};
    const Point tip = mesh_.point_at(apex);
    const int64_t of_right = side_of_ray(sources_[cone.corner], cone.right, tip);
    const int64_t of_left = side_of_ray(sources_[cone.corner], cone.left, tip);
    if (of_right >= 0 && of_left <= 0) reach(apex, cone.corner);
    if (of_right > 0)
      leave_by({cone.right, of_left < 0 ? tip : cone.left, cone.corner}, right_edge);
    if (of_left < 0) leave_by({of_right > 0 ? tip : cone.right, cone.left, cone.corner}, apex);
  }

  GoalMaps collect() {
    std::erase_if(lit_, [&](const Lit& lit) { return is_outdone(lit); });
    std::ranges::stable_sort(lit_, {}, [](const Lit& lit) { return lit.entry.triangle; });
    GoalMaps map{std::vector<MapRegion>(in_exit_.size()), {}, std::move(sources_)};
    for (const Lit& lit : lit_) {
      MapRegion& region = map.regions[lit.entry.triangle];
      if (region.count == 0) region.first = static_cast<uint32_t>(map.sightlines.size());
      ++region.count;
      map.sightlines.push_back(lit.cone);
    }
    for (size_t i = 0; i < in_exit_.size(); ++i) map.regions[i].in_exit = in_exit_[i] ? 1 : 0;
    return map;
  }

  /// Distance, whether it is a cone or a vertex, and its index.
  using Event = std::tuple<double, bool, uint32_t>;

  const RouteMesh& mesh_;
  std::vector<Reached> reached_;
  std::vector<bool> in_exit_;
  std::vector<Corner> sources_;
  std::vector<double> source_distances_;
  std::vector<Lit> lit_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> queue_;
};

}  // namespace

GoalMaps map_to_exits(const RouteMesh& mesh, std::span<const int32_t> exit_triangles) {
  MapSearch search(mesh);
  search.start_from_exits(exit_triangles);
  return search.finish();
}

GoalMaps map_to_point(const RouteMesh& mesh, Place goal) {
  MapSearch search(mesh);
  search.start_from_point(goal);
  return search.finish();
}

uint32_t append_map(GoalMaps& pool, const GoalMaps& map) {
  const auto first_region = static_cast<uint32_t>(pool.regions.size());
  for (MapRegion region : map.regions) {
    region.first += pool.sightlines.size();
    pool.regions.push_back(region);
  }
  for (Sightline sightline : map.sightlines) {
    sightline.corner += pool.corners.size();
    pool.sightlines.push_back(sightline);
  }
  pool.corners.insert(pool.corners.end(), map.corners.begin(), map.corners.end());
  return first_region;
}

}  // namespace vrimmel
