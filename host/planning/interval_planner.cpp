// Exact any-angle A*, after Polyanya (Cui, Harabor and Grastien 2017). A node is a visibility cone
// from a root through an interval of an edge, and its heuristic is the shortest way to the goal
// through that interval. Unlike in Polyanya, each visible corner goes on the open list, and the
// area behind it is expanded only when it is popped. So landmarks can prune a corner before any of
// its cones exist, and no cone has zero width.
#include "planning/cones.hpp"
#include "planning/landmarks.hpp"
#include "planning/mesh_planners.hpp"
#include "planning/smoothing.hpp"

namespace vrimmel {
namespace {

/// In ticks. A way that is better by less is the same way, rounded differently.
constexpr double kSameLength = 1e-4;

/// The start, or a corner that has been expanded.
struct Root {
  Point at;
  uint32_t node;
  double cost;
  double to_go;  ///< A lower bound on the cost to the goal, for all of its cones.
};

struct OpenCone {
  Cone cone;
  uint32_t root;
};

struct Memory {
  std::vector<Root> roots;
  std::vector<OpenCone> cones;
  std::vector<Cone> passed;
  std::vector<uint32_t> start_polygons;
  std::vector<uint32_t> goal_polygons;
};

/// The search's nodes are the vertices, the start, the goal, and then the cones.
class IntervalSearch {
 public:
  IntervalSearch(const ConvexMesh& mesh, const Landmarks* landmarks, Memory& memory, Place goal,
                 Trace* trace)
      : mesh_(mesh),
        vertices_(mesh.mesh().vertices()),
        landmarks_(landmarks),
        memory_(memory),
        trace_(trace),
        start_node_(static_cast<uint32_t>(vertices_.size())),
        goal_node_(start_node_ + 1),
        goal_(goal.point),
        goal_polygon_(mesh.polygon_of(goal.triangle)),
        least_rate_(mesh.mesh().least_cost()) {
    memory.roots.clear();
    memory.cones.clear();
    mesh.polygons_holding(goal, memory.goal_polygons);
    if (landmarks != nullptr) goal_bounds_ = landmarks->goal_at(mesh, goal_polygon_, goal_);
  }

  void run(Place start, const Effort& effort, Route& route) {
    start_ = start.point;
    search_.begin(goal_node_ + 1, effort);
    search_.label(start_node_, 0.0, kNoNode);
    add_root({start_, start_node_, 0.0, 0.0});
    mesh_.polygons_holding(start, memory_.start_polygons);
    for (const uint32_t polygon : memory_.start_polygons) emit_cones_within(polygon);

    uint32_t end = kNoNode;
    while (end == kNoNode && !search_.frontier().empty()) {
      const uint32_t node = search_.frontier().pop();
      if (node > goal_node_) {
        expand(memory_.cones[node - goal_node_ - 1]);
      } else if (node == goal_node_) {
        end = node;
      } else if (!search_.is_closed(node)) {
        expand(node);
      }
    }
    route.conclude(search_, end, !mesh_.mesh().has_costs());
    if (end == kNoNode) return;
    for (const uint32_t node : search_.path_to(end)) {
      route.turns.push_back({to_coordinates(point_of(node)), node < start_node_ ? node : kNoNode});
    }
  }

  // The Viewer interface of cones.hpp.
  bool wants(const PolygonSide& side) const { return side.leads_to(goal_polygon_); }
  void pass(const Cone& cone) { memory_.passed.push_back(cone); }
  void see(uint32_t vertex, Point at) {
    const Point ray = at - root_.at;
    const double cost = cost_at(at);
    if (cost + kSameLength >= search_.cost_of(vertex)) return;
    search_.label(vertex, cost, root_.node);
    if (shadow_side(vertices_[vertex], ray) != 0 || mesh_.mesh().is_cost_portal(vertex)) {
      search_.frontier().push(vertex, cost, estimate(vertex));
    } else {
      search_.close(vertex);
    }
  }

 private:
  Point point_of(uint32_t node) const {
    if (node < start_node_) return vertices_[node].at;
    return node == start_node_ ? start_ : goal_;
  }

  double cost_at(Point point) const {
    return root_.cost + rate_ * norm(to_coordinates(point - root_.at));
  }

  double estimate(uint32_t vertex) const {
    const double straight = least_rate_ * norm(to_coordinates(goal_ - vertices_[vertex].at));
    return landmarks_ != nullptr ? std::max(straight, landmarks_->estimate(vertex, goal_bounds_))
                                 : straight;
  }

  void add_root(const Root& root) {
    root_ = root;
    root_index_ = static_cast<uint32_t>(memory_.roots.size());
    memory_.roots.push_back(root);
  }

  bool holds_goal(uint32_t polygon) const {
    return std::ranges::find(memory_.goal_polygons, polygon) != memory_.goal_polygons.end();
  }

  void see_goal() {
    const double cost = cost_at(goal_);
    if (cost + kSameLength >= search_.cost_of(goal_node_)) return;
    search_.label(goal_node_, cost, root_.node);
    search_.frontier().push(goal_node_, cost, 0.0);
  }

  void emit_cones_within(uint32_t polygon) {
    rate_ = mesh_.cost_of(polygon);
    if (holds_goal(polygon)) see_goal();
    emit_cones_all_round(mesh_, root_.at, polygon, *this);
    open_passed();
  }

  void expand(uint32_t vertex) {
    search_.close(vertex);
    search_.count_expansion();
    const Point at = vertices_[vertex].at;
    if (trace_ != nullptr) trace_->add(to_coordinates(at));
    add_root({at, vertex, search_.cost_of(vertex), estimate(vertex)});
    for (const uint32_t side : mesh_.fan_of(vertex)) {
      const uint32_t polygon = mesh_.side(side).polygon;
      rate_ = mesh_.cost_of(polygon);
      if (mesh_.mesh().is_cost_portal(vertex)) {
        emit_cones_within(polygon);
      } else if (holds_goal(polygon)) {
        see_goal();
      }
    }
    if (mesh_.mesh().is_cost_portal(vertex)) return;
    emit_cones_into_shadow(mesh_, vertex, at - point_of(search_.parent_of(vertex)), *this);
    open_passed();
  }

  void expand(OpenCone open) {
    root_index_ = open.root;
    root_ = memory_.roots[open.root];
    if (search_.cost_of(root_.node) < root_.cost) return;
    rate_ = mesh_.cost_of(mesh_.side(open.cone.entry).polygon);
    // A cone that does not split goes on for a while, which is cheaper than queueing it.
    constexpr int kMostSteps = 16;
    int steps = 0;
    for (Cone cone = open.cone;; memory_.passed.clear()) {
      search_.count_expansion();
      if (trace_ != nullptr) record(cone);
      if (holds_goal(mesh_.side(cone.entry).polygon) && holds(cone, goal_ - root_.at)) see_goal();
      spread(mesh_, root_.at, cone, *this);
      if (memory_.passed.size() != 1 || ++steps == kMostSteps) break;
      cone = memory_.passed.front();
    }
    open_passed();
  }

  /// The ends of the edge that a cone enters by, as seen from the root.
  struct Edge {
    Coordinates left;
    Coordinates span;  ///< From there to the right end.

    Coordinates hit_by(Coordinates ray) const {
      return ray * (cross(left, span) / cross(ray, span));
    }
  };

  Edge entry_of(const Cone& cone) const {
    const PolygonSide& side = mesh_.side(cone.entry);
    return {to_coordinates(side.at - root_.at), to_coordinates(mesh_.side(side.next).at - side.at)};
  }

  void open_passed() {
    for (const Cone& cone : memory_.passed) {
      const Edge edge = entry_of(cone);
      Coordinates goal = to_coordinates(goal_ - root_.at);
      // A way to a goal on the root's side of the edge is as long as one to its mirror image.
      if (const double height = cross(edge.span, goal - edge.left); height < 0.0) {
        goal = goal - left_of(edge.span) * (2.0 * height / dot(edge.span, edge.span));
      }
      const Coordinates straight = edge.hit_by(goal);
      const Coordinates right = edge.hit_by(to_coordinates(cone.right));
      const Coordinates left = edge.hit_by(to_coordinates(cone.left));
      Coordinates touch = straight;
      if (dot(straight - right, edge.span) > 0.0) touch = right;
      if (dot(straight - left, edge.span) < 0.0) touch = left;

      const double cost = root_.cost + rate_ * norm(touch);
      const double to_go =
          std::max(least_rate_ * norm(goal - touch), root_.cost + root_.to_go - cost);
      search_.frontier().push(goal_node_ + 1 + memory_.cones.size(), cost, to_go);
      memory_.cones.push_back({cone, root_index_});
    }
    memory_.passed.clear();
  }

  void record(const Cone& cone) {
    const Edge edge = entry_of(cone);
    const Coordinates root = to_coordinates(root_.at);
    trace_->expanded.emplace_back(root + edge.hit_by(to_coordinates(cone.right)),
                                  root + edge.hit_by(to_coordinates(cone.left)));
  }

  const ConvexMesh& mesh_;
  const std::vector<MeshVertex>& vertices_;
  const Landmarks* landmarks_;
  Memory& memory_;
  Trace* trace_;
  Search& search_ = Search::of_this_thread();
  uint32_t start_node_;
  uint32_t goal_node_;
  Point start_{};
  Point goal_;
  uint32_t goal_polygon_;
  double least_rate_;
  Landmarks::Goal goal_bounds_{};
  Root root_{};
  uint32_t root_index_ = 0;
  double rate_ = 1.0;
};

class IntervalPlanner : public AnyAnglePlanner {
 public:
  explicit IntervalPlanner(const PlannerBasis& basis)
      : AnyAnglePlanner(basis), polygons_(*basis.mesh) {}

  void expect(size_t queries) override {
    constexpr size_t kWorthLandmarks = 4000;  // Queries. Landmarks save about 40% of each.
    const size_t before = std::exchange(queries_, queries_ + queries);
    if (before < kWorthLandmarks && queries_ >= kWorthLandmarks) landmarks_ = Landmarks::of(mesh());
  }

  size_t bytes() const override {
    return mesh().bytes() + polygons_.bytes() + (landmarks_ ? landmarks_->bytes() : 0);
  }

 private:
  void search(Place start, Place goal, Route& route, Trace* trace) const override {
    thread_local Memory memory;
    IntervalSearch(polygons_, landmarks_ ? &*landmarks_ : nullptr, memory, goal, trace)
        .run(start, basis().effort, route);
    if (route.verdict != Verdict::found) return;
    if (mesh().has_costs()) slide_crossings(mesh(), start, route);
    if (trace == nullptr) return;
    std::vector<uint32_t> channel;
    for (const int32_t triangle : triangles_along(mesh(), start, route.turns)) {
      const uint32_t polygon = polygons_.polygon_of(triangle);
      if (channel.empty() || channel.back() != polygon) channel.push_back(polygon);
    }
    for (const uint32_t polygon : channel) trace->channel.push_back(polygons_.outline_of(polygon));
  }

  ConvexMesh polygons_;
  std::optional<Landmarks> landmarks_;
  size_t queries_ = 0;
};

class GoalMapPlanner : public AnyAnglePlanner {
 public:
  using AnyAnglePlanner::AnyAnglePlanner;
  size_t worth_a_field() const override { return 2; }
  size_t bytes() const override { return mesh().bytes(); }

 private:
  void search(Place start, Place goal, Route& route, Trace* trace) const override {
    const GoalTree tree = map_to_point(mesh(), goal);
    route.expanded = tree.map().corners.size();
    for (size_t i = 0; trace != nullptr && i < route.expanded; ++i) {
      trace->add(to_coordinates(tree.map().corners[i].at));
    }
    tree.find(start, route);
  }
};

}  // namespace

std::unique_ptr<Planner> make_interval_planner(const PlannerBasis& basis) {
  return std::make_unique<IntervalPlanner>(basis);
}

std::unique_ptr<Planner> make_goal_map_planner(const PlannerBasis& basis) {
  return std::make_unique<GoalMapPlanner>(basis);
}

}  // namespace vrimmel
