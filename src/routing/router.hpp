// The host side of routing: a navmesh per route class, the goals with their maps or paths, and
// replanning for agents that lose their route. A goal keeps its index when doors close; only its
// mesh and its map are rebuilt.
#pragma once

#include <map>

#include "cpu/workers.hpp"
#include "planning/detours.hpp"
#include "planning/goal_tree.hpp"
#include "routing/doors.hpp"
#include "routing/gatherings.hpp"
#include "routing/own_paths.hpp"
#include "site/access_classes.hpp"
#include "step/backend.hpp"

namespace vrimmel {

/// Erosion rounds corners with chords, which cut inside the true arc by up to this factor.
inline constexpr float kClearancePerRadius = 1.05F;
/// The ratio of the largest radius in a class to the smallest.
inline constexpr float kClassWidth = 1.12F;

/// Where an agent's centre counts as reaching `area`. `eroded` is `floor` eroded by the clearance.
Shape reach_of(const Shape& area, const Shape& floor, const Shape& eroded, double clearance);

/// Rounds radii up to a few classes, each of which has its own route mesh.
class RadiusClasses {
 public:
  explicit RadiusClasses(std::vector<float> radii);

  /// How far routes for such a body keep from walls.
  float clearance_for(float radius) const;

 private:
  std::vector<float> classes_;
};

/// Agents of one route class share a navmesh, and so can share routes.
struct RouteClass {
  uint32_t access_class;
  float clearance;

  auto operator<=>(const RouteClass&) const = default;
};

/// A group's planner settings, with the group's name and their source location for messages.
struct PlannerChoice {
  PlannerSettings settings;
  std::string group;
  Location origin;
};

enum class AreaUse : uint8_t {
  exit,    ///< If none of them can ever be reached, any other exit will do.
  option,  ///< These exits and no others.
  stop,
};

struct PointUse {
  bool is_shared = false;
  bool is_on_journey = false;  ///< If so, it must be on the same mesh as the areas.
  bool is_stop = false;
};

/// Everything needed to recreate a goal that was added during a run.
struct LateGoal {
  GoalKind kind;
  RouteClass route;
  bool has_areas = false;  ///< Which of the class's two meshes it is on.
  Point point = {0, 0};
  Vec2 direction = {0.0F, 0.0F};
  std::vector<uint32_t> exits = {};
};

/// The indices of the named exits, which must all exist.
std::vector<uint32_t> exit_indices(std::span<const Exit> exits,
                                   const std::vector<std::string>& names);

class Router {
 public:
  /// `areas` are the scenario's exits and then its stops. Everything is open at first. The other
  /// arguments must outlive the router.
  Router(AccessClasses& access_classes, std::vector<Shape> areas, const Doors& doors,
         const Workers& workers);

  AccessClasses& access_classes() const { return access_classes_; }
  const Doors& doors() const { return doors_; }
  /// The access class's plan eroded by the clearance: where an agent's centre can be.
  const Shape& eroded_area(RouteClass kind);

  // Each of these returns the goal's index.
  uint32_t add_unrouted(GoalKind kind, Vec2 direction, uint32_t access_class);
  uint32_t add_areas(std::vector<uint32_t> areas, RouteClass kind, AreaUse use);
  /// `point` is on the access class's plan. Returns nothing if the body does not fit there.
  std::optional<uint32_t> add_point(Place point, RouteClass kind, PointUse use);

  /// The area is out of use while a door that stays closed lies across the line.
  void tie_to_line(uint32_t area, std::vector<Point> line) { lines_[area] = std::move(line); }

  uint32_t add_choice(PlannerChoice choice);
  /// A one-agent goal, routed by the planner `choice` to the exits or the own point of `goal`.
  uint32_t with_planner(uint32_t goal, uint32_t choice, std::vector<std::string>& warnings);

  const Goal& goal(uint32_t index) const { return goals_[index]; }
  size_t goal_count() const { return goals_.size(); }

  /// For a goal that is routed.
  const RouteMesh& mesh_of(uint32_t goal) const { return targets_[goal].mesh->mesh; }
  /// For a goal that has a path.
  std::span<const Corner> path_to(const Goal& goal) const { return paths_.of(goal); }
  /// For a goal of areas: their triangles in one piece of its mesh.
  std::vector<Triangle> ground_of(uint32_t goal, uint32_t piece) const;

  /// Whether the goal is reachable from the anchor, now or once a door or an exit opens.
  bool leads_to(uint32_t goal, Place anchor) const;
  /// Where the route to a goal starts, if there is one. `standing` is on the access class's plan.
  std::optional<Place> anchor_for(Place standing, uint32_t goal) const;

  /// Builds the goal maps, and the paths of agents that follow their own. Throws InputError.
  void plan_routes(Scene& scene);

  bool has_routes() const { return !meshes_.empty(); }

  /// Gives new routes to agents that have lost theirs.
  void replan(Backend& backend);

  const Closures& closures() const { return closures_; }
  /// Rebuilds the scene's routes and its entrants' anchors for these closures. The result does not
  /// depend on earlier closures. Call reroute() afterwards for the agents already in the run.
  void close(const Closures& closures, Scene& scene);
  /// Gives every agent a new anchor and route, ignoring its current ones.
  void reroute(Backend& backend);
  /// close() and reroute() for a scene that is not loaded yet. Returns how many agents are shut in.
  size_t close_at_start(Scene& scene);

  /// A checksum of the meshes that the agents' triangle indices refer to.
  uint64_t mesh_checksum() const;
  /// Restores a checkpoint's paths. `lengths` has one entry per goal.
  void restore_paths(std::span<const uint32_t> lengths, std::span<const Corner> corners,
                     Backend& backend);

  // For edits during a run.

  /// An existing route class whose clearance is only slightly more than this radius needs.
  std::optional<RouteClass> class_near(uint32_t access_class, float radius) const;
  std::optional<uint32_t> add_late_point(Place point, RouteClass kind, bool is_shared);
  /// Nothing if the goal is unreachable, unless a closed door or exit might be the reason.
  std::optional<Place> late_anchor_for(const Agent& agent) const;
  LateGoal describe_goal(uint32_t index) const;
  uint32_t recreate_goal(const LateGoal& recipe);
  /// Drops the goals not marked `kept`, and what only they needed. Returns each goal's new index.
  std::vector<uint32_t> keep_goals(const std::vector<bool>& kept);
  /// Updates the scene's routes, and plans paths for the agents with new goals.
  void publish(std::span<const Agent* const> newly_bound, Scene& scene);
  /// Call it before the first close() of a run that was not expected to have any.
  void forget_preprocessing();

 private:
  struct Mesh {
    RouteClass kind;
    bool has_areas;
    RouteMesh mesh;
    std::vector<Shape> areas;  ///< As cut into it.
    std::vector<Triangles> doorsteps;
    uint32_t first_triangle = 0;
    std::unique_ptr<Planner> exact = {};
    std::map<uint32_t, std::unique_ptr<Planner>> chosen = {};
  };

  struct Target {
    Mesh* mesh = nullptr;
    Place point{};
    uint32_t goal_set = 0;
    uint32_t choice = kNoNode;
    Point wanted{};  ///< Where the point is while no closed door is in its way.
  };

  /// What several goals have in common: a set of areas, or points in one piece of a mesh.
  struct GoalSet {
    Mesh* mesh;
    std::vector<uint32_t> areas;
    AreaUse use;
    Detours detours = {};
    uint32_t map = 0;
    bool has_paths = false;
    std::optional<GoalTree> tree = {};  ///< Kept if `has_paths`, to find where each path ends.
  };

  // router.cpp
  Mesh make_mesh(RouteClass kind, bool with_areas);
  Mesh& mesh_for(RouteClass kind, bool with_areas);
  void make_chosen_planner(uint32_t goal, std::vector<std::string>& warnings);
  uint32_t add_goal(const Goal& goal, const Target& target);
  uint32_t add_routed(GoalKind goal, bool is_stop, const Target& target);
  Access access_to_area(uint32_t area) const;
  Detours detours_of(const GoalSet& goal_set) const;
  uint32_t goal_set_for_point(Mesh& mesh, Place point);
  std::optional<Place> nearest_fitting_place(const Mesh& mesh, Place point) const;
  void settle_point(uint32_t goal);
  Access access_to(uint32_t goal, Place anchor) const;
  bool sees(const Mesh& mesh, Place standing, Point point) const;
  Place standing_place(const Agent& agent) const;
  Place any_anchor_for(const Agent& agent) const;

  // router_plans.cpp
  void build_maps(Scene& scene);
  void lay_out_meshes(Scene& scene);
  void lay_out_exit_lists(Scene& scene);
  void lay_out_gatherings(Scene& scene);
  void lay_out(Scene& scene);
  Place end_of_path(uint32_t goal, Place start) const;
  void plan_paths(std::span<const Agent* const> agents, bool is_first);
  void answer(std::span<const RouteRequest> requests, Backend& backend);

  // router_changes.cpp
  void drop_unused_goal_sets();

  AccessClasses& access_classes_;
  const Doors& doors_;
  const Workers& workers_;
  std::vector<Shape> areas_;
  std::map<uint32_t, std::vector<Point>> lines_;  ///< By area.
  Closures closures_;
  std::vector<Segment> closed_doors_;
  std::map<RouteClass, Shape> eroded_areas_;
  std::map<std::pair<RouteClass, bool>, Mesh> meshes_;
  std::vector<Goal> goals_;
  std::vector<Target> targets_;
  std::vector<GoalSet> goal_sets_;
  std::map<std::tuple<std::vector<uint32_t>, RouteClass, AreaUse>, uint32_t> area_goals_;
  std::map<std::pair<const Mesh*, uint32_t>, uint32_t> point_goal_sets_;
  /// By access class and point.
  std::map<std::tuple<uint32_t, int32_t, int32_t>, GatheringGround> gathering_grounds_;
  std::vector<PlannerChoice> choices_;
  OwnPaths paths_;
  bool lacks_maps_ = false;
};

}  // namespace vrimmel
