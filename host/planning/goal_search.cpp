// A continuous Dijkstra search (Mitchell, Mount and Papadimitriou 1987). Visibility cones (beams)
// spread from the goal, narrowed by each mesh edge. A reflex vertex that one reaches starts new
// cones into the area it hides. A cone is dropped once a path via an end of the edge it crosses is
// shorter for all of it (Xin and Wang 2009). Cones are bounded by rays through mesh vertices, so
// every visibility test is exact, and no gap opens between two cones.
//
// Where the cost changes, cones end, and the cost portals on the border emit new ones all round.
#include <algorithm>
#include <deque>

#include "planning/cones.hpp"
#include "planning/goal_tree.hpp"

namespace vrimmel {
namespace {

/// In ticks. Cones within this of the best are kept, so rounding never drops both of a tie.
constexpr double kTie = 1e-3;

class MapSearch {
 public:
  explicit MapSearch(const RouteMesh& mesh)
      : mesh_(mesh),
        vertex_count_(static_cast<uint32_t>(mesh.vertices().size())),
        search_(Search::of_this_thread()),
        in_exit_(mesh.triangles().size(), false),
        latest_on_edge_(mesh.has_costs() ? 3 * in_exit_.size() : 0, kNoNode) {
    search_.begin(vertex_count_, {});
  }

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
        cross_edge(
            {right, left, add_source({left, outward, inward, 0.0F, 0.0F}, at_goal(triangle))},
            *outside);
        for (const MeshCorner& corner : {*outside, end}) {
          const uint32_t vertex = mesh_.vertex_at(corner);
          if (search_.is_closed(vertex)) continue;
          search_.label(vertex, 0.0, kNoNode);
          search_.close(vertex);
          emit_cones_all_round(vertex, add_source({mesh_.point_at(corner), {0, 0}, inward, 0, 0},
                                                  at_goal(triangle)));
        }
      }
    }
  }

  void start_from_point(Place goal) {
    const uint32_t source =
        add_source({goal.point, {0, 0}, {0.0F, 0.0F}, 0.0F, 0.0F}, at_goal(goal.triangle));
    std::vector<int32_t> holding;
    mesh_.triangles_holding(goal, holding);
    for (const int32_t index : holding) {
      const Triangle& triangle = mesh_.triangles()[index];
      for (int edge = 0; edge < 3; ++edge) {
        if (side_of(triangle.corner[edge], triangle.corner[next_of(edge)], goal.point) > 0) {
          emit_cone_through({index, edge}, source, false);
        }
      }
      // Rays through the corner itself bound nothing: the whole triangle sees it.
      cone_visits_.push_back({{goal.point, goal.point, source}, {index, kNone}});
    }
  }

  GoalTree finish() {
    while (!search_.frontier().empty()) {
      const uint32_t node = search_.frontier().pop();
      if (node >= vertex_count_) {
        spread(cone_visits_[node - vertex_count_]);
      } else if (!search_.is_closed(node)) {
        turn_at(node);
      }
    }
    return collect();
  }

 private:
  static GoalTree::Branch at_goal(int32_t triangle) { return {0.0, kNoNode, kNoNode, triangle}; }

  struct Beam {
    Point right;
    Point left;
    uint32_t source;
  };

  /// A cone in the triangle that it entered by `entry`, whose corner is kNone if it starts there.
  struct ConeVisit {
    Beam beam;
    MeshCorner entry;
    uint32_t earlier_on_edge = kNoNode;
  };

  /// Adds where the cone's rays meet its entry edge, which is quicker to recompute than to store.
  struct Crossing : ConeVisit {
    Coordinates right;
    Coordinates left;
  };

  Crossing crossing_of(const ConeVisit& lit) const {
    return {lit, meeting(lit.beam.source, lit.beam.right, lit.entry, 1.0),
            meeting(lit.beam.source, lit.beam.left, lit.entry, 0.0)};
  }

  uint32_t add_source(const Corner& corner, const GoalTree::Branch& branch) {
    sources_.push_back(corner);
    branches_.push_back(branch);
    return static_cast<uint32_t>(sources_.size() - 1);
  }

  double distance_to(uint32_t source, Coordinates point) const {
    const Coordinates offset = point - to_coordinates(sources_[source].at);
    const Coordinates normal = to_coordinates(sources_[source].edge_normal);
    return normal == Coordinates{0, 0} ? norm(offset)
                                       : std::max(dot(offset, normal) / norm(normal), 0.0);
  }

  /// The cost from a point of a triangle to the goal, by way of a source.
  double cost_by(uint32_t source, int32_t triangle, Coordinates point) const {
    return branches_[source].cost + mesh_.cost_of(triangle) * distance_to(source, point);
  }

  void reach(MeshCorner at, uint32_t source) {
    const uint32_t vertex = mesh_.vertex_at(at);
    if (search_.is_closed(vertex)) return;
    const double cost = cost_by(source, at.triangle, to_coordinates(mesh_.point_at(at)));
    if (cost >= search_.cost_of(vertex)) return;
    search_.label(vertex, cost, source);
    if (mesh_.can_turn_at(vertex)) search_.frontier().push(vertex, cost, 0.0);
  }

  /// Starts a beam as wide as the edge of a triangle in which the source lies.
  void emit_cone_through(MeshCorner edge, uint32_t source, bool fills_triangle) {
    const MeshCorner end{edge.triangle, next_of(edge.corner)};
    const Beam beam{mesh_.point_at(edge), mesh_.point_at(end), source};
    if (fills_triangle) cone_visits_.push_back({beam, {edge.triangle, kNone}});
    reach(edge, source);
    reach(end, source);
    leave_by(beam, edge);
  }

  void emit_cone_from(MeshCorner corner, uint32_t source) {
    if (!in_exit_[corner.triangle]) {
      emit_cone_through({corner.triangle, next_of(corner.corner)}, source, true);
    }
  }

  void emit_cones_all_round(uint32_t vertex, uint32_t source) {
    for (const MeshCorner& corner : mesh_.fan_of(vertex)) emit_cone_from(corner, source);
  }

  void turn_at(uint32_t index) {
    const MeshVertex& vertex = mesh_.vertices()[index];
    search_.close(index);
    const uint32_t parent = search_.parent_of(index);
    const Point ray = ray_through(sources_[parent], vertex.at);
    const int hand = vertex.juts() ? shadow_side(vertex, ray) : 0;
    if (hand == 0 && !mesh_.is_cost_portal(index)) return;

    // Summing floats would drift over many corners, and without costs there is no need to.
    const double cost = search_.cost_of(index);
    const double metres = mesh_.has_costs() ? sources_[parent].remaining +
                                                  distance_to(parent, to_coordinates(vertex.at)) /
                                                      CoordinateFrame::kTicks
                                            : cost / CoordinateFrame::kTicks;
    // Agents walk against the rays, so they turn right around an obstacle on the ray's left.
    Corner corner = mesh_.corner_at(index, -to_coordinates(ray), hand < 0, metres);
    if (hand == 0 || (mesh_.is_cost_portal(index) && mesh_.passage_at(index) == 0.0F))
      corner.passage = 0.0F;
    const uint32_t source = add_source(corner, {cost, parent, index, branches_[parent].end});
    if (mesh_.is_cost_portal(index)) return emit_cones_all_round(index, source);

    emit_cones_into_shadow(index, source, edge_of_shadow(ray, hand), hand);
  }

  /// Emits cones into the area that a vertex hides, from its wall round to the ray `limit`.
  void emit_cones_into_shadow(uint32_t vertex, uint32_t source, Point limit, int hand) {
    const Point at = mesh_.vertices()[vertex].at;
    std::vector<MeshCorner> fan = mesh_.fan_of(vertex);
    if (hand > 0) std::ranges::reverse(fan);
    for (const MeshCorner& around : fan) {
      const MeshCorner right{around.triangle, next_of(around.corner)};
      const MeshCorner left{around.triangle, previous_of(around.corner)};
      if (exact_cross(limit, mesh_.point_at(hand > 0 ? right : left) - at) * hand > 0) {
        emit_cone_from(around, source);
        continue;
      }
      if (in_exit_[around.triangle]) return;
      const Beam beam = hand > 0 ? Beam{at + limit, mesh_.point_at(left), source}
                                 : Beam{mesh_.point_at(right), at + limit, source};
      cone_visits_.push_back({beam, {around.triangle, kNone}});
      reach(hand > 0 ? left : right, source);
      return leave_by(beam, right);
    }
  }

  void leave_by(const Beam& beam, MeshCorner edge) {
    const auto entry = mesh_.twin_of(edge);
    if (entry && !in_exit_[entry->triangle] && !mesh_.is_border(edge)) cross_edge(beam, *entry);
  }

  void cross_edge(const Beam& beam, MeshCorner entry) {
    Crossing lit = crossing_of({beam, entry});
    if (is_dominated(lit)) return;
    const Corner& source = sources_[beam.source];
    double least = cost_by(beam.source, entry.triangle,
                           nearest_on_segment(lit.right, lit.left, to_coordinates(source.at)));
    if (!(source.edge_normal == Point{0, 0})) {
      least = std::min(cost_by(beam.source, entry.triangle, lit.right),
                       cost_by(beam.source, entry.triangle, lit.left));
    }
    const auto index = static_cast<uint32_t>(cone_visits_.size());
    if (mesh_.has_costs()) {
      lit.earlier_on_edge =
          std::exchange(latest_on_edge_[3 * entry.triangle + entry.corner], index);
    }
    search_.frontier().push(vertex_count_ + index, least, 0.0);
    cone_visits_.push_back(lit);
  }

  /// Where a ray meets an edge.
  Coordinates meeting(uint32_t source, Point through, MeshCorner edge, double if_parallel) const {
    const Point left = mesh_.point_at(edge);
    const Point right = mesh_.point_at({edge.triangle, next_of(edge.corner)});
    if (through == left || through == right) return to_coordinates(through);
    const auto at_left = static_cast<double>(side_of_ray(sources_[source], through, left));
    const auto at_right = static_cast<double>(side_of_ray(sources_[source], through, right));
    const double share = at_left == at_right ? if_parallel : at_left / (at_left - at_right);
    return to_coordinates(left) + to_coordinates(right - left) * std::clamp(share, 0.0, 1.0);
  }

  bool is_dominated(const ConeVisit& lit) const {
    return lit.entry.corner != kNone && is_dominated(crossing_of(lit));
  }

  bool is_dominated(const Crossing& lit) const {
    const int32_t triangle = lit.entry.triangle;
    // The way by an end of the edge gains least at the beam's far side, so one test there decides.
    const auto beats = [&](MeshCorner end, Coordinates point) {
      const double by_end =
          search_.cost_of(mesh_.vertex_at(end)) +
          mesh_.cost_of(triangle) * norm(point - to_coordinates(mesh_.point_at(end)));
      return by_end + kTie < cost_by(lit.beam.source, triangle, point);
    };
    if (beats(lit.entry, lit.right) || beats({triangle, next_of(lit.entry.corner)}, lit.left)) {
      return true;
    }
    // Cost portals stand in rows, and the ends of a long edge prune few of their cones.
    if (!mesh_.has_costs()) return false;
    for (uint32_t other = latest_on_edge_[3 * triangle + lit.entry.corner]; other != kNoNode;
         other = cone_visits_[other].earlier_on_edge) {
      if (dominates(crossing_of(cone_visits_[other]), lit)) return true;
    }
    return false;
  }

  /// Whether one beam covers another on their edge, and is cheaper on all of that.
  bool dominates(const Crossing& one, const Crossing& other) const {
    const Coordinates along = other.left - other.right;
    if (one.beam.source == other.beam.source || along == Coordinates{0, 0} ||
        dot(one.right - other.right, along) > 0.0 || dot(one.left - other.left, along) < 0.0) {
      return false;
    }
    const auto wins_at = [&](Coordinates point) {
      return cost_by(one.beam.source, one.entry.triangle, point) + kTie <
             cost_by(other.beam.source, one.entry.triangle, point);
    };
    if (!wins_at(other.right) || !wins_at(other.left)) return false;
    // Between the ends, the difference is greatest where the rays of both run the same way.
    const Corner& a = sources_[one.beam.source];
    const Corner& b = sources_[other.beam.source];
    const bool b_is_point = b.edge_normal == Point{0, 0};
    const Coordinates origin = to_coordinates(b_is_point ? b.at : a.at);
    const Coordinates way = to_coordinates(b_is_point ? ray_through(a, b.at) : b.edge_normal);
    const double share = cross(origin - other.right, way) / cross(along, way);
    return !(share > 0.0 && share < 1.0) || wins_at(other.right + along * share);
  }

  void spread(const ConeVisit& lit) {
    if (is_dominated(lit)) return;
    const Beam& beam = lit.beam;
    const MeshCorner right_edge{lit.entry.triangle, next_of(lit.entry.corner)};
    const MeshCorner apex{lit.entry.triangle, previous_of(lit.entry.corner)};
    const Point tip = mesh_.point_at(apex);
    const int64_t of_right = side_of_ray(sources_[beam.source], beam.right, tip);
    const int64_t of_left = side_of_ray(sources_[beam.source], beam.left, tip);
    if (of_right >= 0 && of_left <= 0) reach(apex, beam.source);
    if (of_right > 0)
      leave_by({beam.right, of_left < 0 ? tip : beam.left, beam.source}, right_edge);
    if (of_left < 0) leave_by({of_right > 0 ? tip : beam.right, beam.left, beam.source}, apex);
  }

  GoalTree collect() {
    GoalMaps map{std::vector<MapRegion>(in_exit_.size()), {}, {}, {}};
    std::vector<bool> kept;
    kept.reserve(cone_visits_.size());
    for (const ConeVisit& lit : cone_visits_) {
      kept.push_back(!is_dominated(lit));
      map.regions[lit.entry.triangle].count += kept.back() ? 1 : 0;
    }
    uint32_t first = 0;
    for (size_t i = 0; i < in_exit_.size(); ++i) {
      const uint32_t count = map.regions[i].count;
      map.regions[i] = {std::exchange(first, first + count), 0, in_exit_[i] ? 1U : 0U};
    }
    map.cones.resize(first);
    for (size_t i = 0; i < kept.size(); ++i) {
      if (!kept[i]) continue;
      const ConeVisit& lit = cone_visits_[i];
      MapRegion& region = map.regions[lit.entry.triangle];
      const auto& [right, left, source] = lit.beam;
      const double beyond =
          branches_[source].cost / mesh_.cost_of(lit.entry.triangle) / CoordinateFrame::kTicks;
      const Corner& corner = sources_[source];
      const Point apex =
          corner.edge_normal == Point{0, 0} ? corner.at : Point{VisibilityCone::kNowhere, 0};
      map.cones[region.first + region.count++] = {right, left, apex, source,
                                                  static_cast<float>(beyond)};
    }
    cone_visits_.clear();
    map.corners = sources_;  // A copy has no spare capacity.

    std::vector<float> vertex_costs(vertex_count_);
    for (uint32_t i = 0; i < vertex_count_; ++i)
      vertex_costs[i] = static_cast<float>(search_.cost_of(i));
    return {mesh_, std::move(map), branches_, std::move(vertex_costs)};
  }

  const RouteMesh& mesh_;
  uint32_t vertex_count_;  ///< The frontier's nodes are the vertices, and after them the beams.
  Search& search_;         ///< A vertex's parent is a source.
  std::vector<bool> in_exit_;
  std::vector<uint32_t> latest_on_edge_;
  std::vector<Corner> sources_;
  std::vector<GoalTree::Branch> branches_;
  std::deque<ConeVisit> cone_visits_;  ///< Most of the memory, which must not double as it grows.
};

}  // namespace

GoalTree map_to_exits(const RouteMesh& mesh, std::span<const int32_t> exit_triangles) {
  MapSearch search(mesh);
  search.start_from_exits(exit_triangles);
  return search.finish();
}

GoalTree map_to_point(const RouteMesh& mesh, Place goal) {
  MapSearch search(mesh);
  search.start_from_point(goal);
  return search.finish();
}

}  // namespace vrimmel
