// The host's side of routes: a mesh for each size of body, the goals and their maps or paths, and
// new routes during the run for those who lose theirs.
#pragma once

#include <map>

#include "bake/plan.hpp"
#include "planning/path_finder.hpp"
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

class Router {
 public:
  /// `exits` are in the scenario's order. The plan and the workers must outlive the router.
  Router(const Plan& plan, std::vector<Shape> exits, const Workers& workers);

  /// The plan shrunk by `clearance`: where the centre of a body can be.
  const Shape& room_for(float clearance);

  // Each of these returns the goal's index.
  uint32_t add_unrouted(GoalKind kind, Vec2 direction);
  uint32_t add_exits(std::vector<uint32_t> exits, float clearance);
  /// Nothing if a body has no room at the point.
  std::optional<uint32_t> add_point(Place point, float clearance, bool shared);

  const Goal& goal(uint32_t index) const { return goals_[index]; }

  /// For a goal that is routed.
  const RouteMesh& mesh_of(uint32_t goal) const { return targets_[goal].mesh->mesh; }
  /// For a goal of one's own.
  std::span<const Corner> path_to(const Goal& goal) const {
    return std::span(paths_).subspan(goal.first, goal.count);
  }

  /// Where the route from `standing` to a goal begins, or nothing if there is no way.
  std::optional<Place> anchor_for(Place standing, uint32_t goal) const;

  /// Builds the maps, and the paths of those in the scene who have a goal of their own.
  void plan_routes(Scene& scene);

  bool has_routes() const { return !meshes_.empty(); }

  /// Gives new routes to those who have lost theirs.
  void replan(Backend& backend);

 private:
  struct Mesh {
    RouteMesh mesh;
    std::vector<Shape> exits;  ///< As cut into it; none in a mesh for point goals.
    uint32_t first_triangle;
  };

  struct Target {
    const Mesh* mesh = nullptr;
    Place point{};
    uint32_t exit_set = 0;
  };

  struct ExitSet {
    std::vector<int32_t> triangles;
    std::vector<bool> reachable_pieces;
  };

  const Mesh& mesh_for(float clearance, bool with_exits);
  uint32_t add_routed(GoalKind kind, float clearance, const Target& target);
  bool leads_to(uint32_t goal, Place anchor) const;
  void plan_paths(std::span<const Agent* const> agents);
  bool compact_paths();

  const Plan& plan_;
  const Workers& workers_;
  std::vector<Shape> exits_;
  std::map<float, Shape> rooms_;
  std::map<std::pair<float, bool>, Mesh> meshes_;
  uint32_t triangle_count_ = 0;
  std::vector<Goal> goals_;
  std::vector<Target> targets_;
  std::vector<ExitSet> exit_sets_;
  std::map<std::pair<std::vector<uint32_t>, float>, uint32_t> exit_goals_;
  std::vector<Corner> paths_;
  size_t corners_in_use_ = 0;
};

}  // namespace vrimmel
