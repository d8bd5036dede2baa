// The host's side of routes: a mesh for each kind of body, the goals and their maps or paths, and
// new routes during the run for those who lose theirs.
#pragma once

#include <map>

#include "bake/layers.hpp"
#include "bake/own_paths.hpp"
#include "cpu/workers.hpp"
#include "planning/goal_tree.hpp"
#include "step/backend.hpp"

namespace vrimmel {

/// Rounds radii up to a few classes, each of which has its own route mesh.
class RadiusClasses {
 public:
  explicit RadiusClasses(std::vector<float> radii);

  /// How far routes for such a body keep from walls.
  float clearance_for(float radius) const;

 private:
  std::vector<float> classes_;
};

/// Those of one class can share routes.
struct RouteClass {
  uint32_t layer;
  float clearance;

  auto operator<=>(const RouteClass&) const = default;
};

/// A planner that a group has chosen, with the group's name and the choice's place for messages.
struct PlannerChoice {
  PlannerSettings settings;
  std::string group;
  Location origin;
};

class Router {
 public:
  /// `exits` are in the scenario's order. The layers and the workers must outlive the router.
  Router(Layers& layers, std::vector<Shape> exits, const Workers& workers);

  Layers& layers() const { return layers_; }
  /// The layer shrunk by the clearance: where the centre of a body can be.
  const Shape& room_for(RouteClass kind);

  // Each of these returns the goal's index.
  uint32_t add_unrouted(GoalKind kind, Vec2 direction, uint32_t layer);
  uint32_t add_exits(std::vector<uint32_t> exits, RouteClass kind);
  /// `point` is on the class's layer. Nothing if a body has no room there.
  std::optional<uint32_t> add_point(Place point, RouteClass kind, bool shared);

  uint32_t add_choice(PlannerChoice choice);
  /// A goal for one person, whom that planner takes to a goal of exits or to their own point.
  uint32_t with_planner(uint32_t goal, uint32_t choice, std::vector<std::string>& warnings);

  const Goal& goal(uint32_t index) const { return goals_[index]; }

  /// For a goal that is routed.
  const RouteMesh& mesh_of(uint32_t goal) const { return targets_[goal].mesh->mesh; }
  /// For a goal that has a path.
  std::span<const Corner> path_to(const Goal& goal) const { return paths_.of(goal); }

  /// Where the route to a goal begins, or nothing if there is no way. `standing` is on its layer.
  std::optional<Place> anchor_for(Place standing, uint32_t goal) const;

  /// Builds the maps, and the paths of those in the scene who have one. Throws InputError.
  void plan_routes(Scene& scene);

  bool has_routes() const { return !meshes_.empty(); }

  /// Gives new routes to those who have lost theirs.
  void replan(Backend& backend);

 private:
  struct Mesh {
    RouteMesh mesh;
    std::vector<Shape> exits;  ///< As cut into it; none in a mesh for point goals.
    uint32_t first_triangle;
    std::unique_ptr<Planner> exact = {};
    std::map<uint32_t, std::unique_ptr<Planner>> chosen = {};
  };

  struct Target {
    Mesh* mesh = nullptr;
    Place point{};
    uint32_t exit_set = 0;
    uint32_t choice = kNoNode;
  };

  struct ExitSet {
    uint32_t goal;
    std::vector<int32_t> triangles;
    std::vector<bool> reachable_pieces;
    bool has_paths = false;
    std::optional<GoalTree> tree = {};  ///< Kept if it has paths, to say where each should end.
  };

  Mesh& mesh_for(RouteClass kind, bool with_exits);
  uint32_t add_goal(const Goal& goal, const Target& target);
  uint32_t add_routed(GoalKind goal, RouteClass kind, const Target& target);
  bool leads_to(uint32_t goal, Place anchor) const;
  void build_maps(Scene& scene);
  Place end_of_path(const Target& target, Place start) const;
  void plan_paths(std::span<const Agent* const> agents, bool is_first);

  Layers& layers_;
  const Workers& workers_;
  std::vector<Shape> exits_;
  std::map<RouteClass, Shape> rooms_;
  std::map<std::pair<RouteClass, bool>, Mesh> meshes_;
  uint32_t triangle_count_ = 0;
  std::vector<Goal> goals_;
  std::vector<Target> targets_;
  std::vector<ExitSet> exit_sets_;
  std::map<std::pair<std::vector<uint32_t>, RouteClass>, uint32_t> exit_goals_;
  std::vector<PlannerChoice> choices_;
  OwnPaths paths_;
};

}  // namespace vrimmel
