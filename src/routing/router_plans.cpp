// The router's maps and paths, before the run and during it.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "geometry/polygon_bands.hpp"
#include "planning/mesh_planners.hpp"
#include "routing/router.hpp"
#include "scenario/messages.hpp"

namespace vrimmel {
namespace {

void put_anchor(Place anchor, Agent& agent) {
  agent.anchor = anchor.point;
  agent.nav.route_triangle = anchor.triangle;
}

/// A path that leads straight to the goal, whatever is in the way.
std::vector<Corner> beeline(const Goal& goal) {
  return {{goal.point, {0, 0}, {0.0F, 0.0F}, 0.0F, 0.0F}};
}

}  // namespace

/// For a goal of exits, a path ends where the shortest route enters the nearest exit.
Place Router::end_of_path(uint32_t goal, Place start) const {
  constexpr double kRounding = 0.001;  // m
  if (goals_[goal].is_point()) return targets_[goal].point;
  const RouteMesh& mesh = mesh_of(goal);
  Route shortest;
  if (const auto& tree = goal_sets_[targets_[goal].goal_set].tree) tree->find(start, shortest);
  if (shortest.turns.empty()) return start;
  for (const Place& place : mesh.places_near(nearest_point(shortest.turns.back().at), kRounding)) {
    if (mesh.piece_of(place.triangle) == mesh.piece_of(start.triangle)) return place;
  }
  return start;
}

/// If a group's planner gives up during setup, that is an error. During the run the exact planner
/// takes over, so that a push cannot strand an agent.
void Router::plan_paths(std::span<const Agent* const> agents, bool is_first) {
  for (const Agent* agent : agents) {
    const Target& target = targets_[agent->params.goal];
    Mesh& mesh = *target.mesh;
    if (!mesh.exact) mesh.exact = make_interval_planner({&mesh.mesh, {}});
    // Preprocessing may change which of two equal paths is found, so it must not depend on
    // whether a run was resumed.
    if (is_first && !doors_.has_timetables())
      (target.choice == kNoNode ? mesh.exact : mesh.chosen.at(target.choice))->expect(1);
  }
  std::vector<std::vector<Corner>> found(agents.size());
  std::vector<std::string_view> gave_up(agents.size());
  workers_.for_ranges(agents.size(), 4, [&](size_t begin, size_t end) {
    Route route;
    for (size_t i = begin; i < end; ++i) {
      const uint32_t index = agents[i]->params.goal;
      const Target& target = targets_[index];
      const Place start{agents[i]->anchor, agents[i]->nav.route_triangle};
      if (access_to(index, start) != Access::open) {
        found[i] = beeline(goals_[index]);  // Follows the map while it is closed.
        continue;
      }
      const Place goal = end_of_path(index, start);
      route.clear();
      if (target.choice != kNoNode)
        target.mesh->chosen.at(target.choice)->find(start, {&goal, 1}, route);
      gave_up[i] = route.reason;
      if (route.verdict != Verdict::found) target.mesh->exact->find(start, {&goal, 1}, route);
      if (route.verdict != Verdict::found)
        throw std::logic_error("no route leads on from an anchor");
      found[i] = OwnPaths::corners_of(target.mesh->mesh, route);
    }
  });
  for (size_t i = 0; i < agents.size(); ++i) {
    const uint32_t goal = agents[i]->params.goal;
    if (is_first && !gave_up[i].empty()) {
      const PlannerChoice& choice = choices_[targets_[goal].choice];
      throw InputError(
          choice.origin,
          fmt::format("{}: {} gave up on the way from {}: {}. Change its settings, or choose "
                      "another planner",
                      choice.group, name_of(choice.settings.kind),
                      to_text(access_classes_[0].position_of(agents[i]->body.position)),
                      gave_up[i]));
    }
    paths_.replace(goals_[goal], found[i]);
  }
}

void Router::build_maps(Scene& scene) {
  scene.maps = {};
  lacks_maps_ = false;
  std::vector<std::optional<GoalTree>> trees(workers_.slots());
  const auto regions_from = [&](uint32_t first, const RouteMesh& mesh) {
    return std::span(scene.maps.regions).subspan(first, mesh.triangles().size());
  };
  const auto build_goal_set = [&](size_t i, size_t slot) {
    const GoalSet& goal_set = goal_sets_[i];
    trees[slot].reset();
    if (goal_set.areas.empty() && !doors_.has_timetables()) return;
    trees[slot] = map_to_exits(goal_set.mesh->mesh, goal_set.detours.ends);
  };
  workers_.in_order(goal_sets_.size(), build_goal_set, [&](size_t i, size_t slot) {
    GoalSet& goal_set = goal_sets_[i];
    std::optional<GoalTree>& tree = trees[slot];
    if (!tree) return;
    goal_set.map = append_map(scene.maps, tree->map(), goal_sets_.size() - i);
    mark_access(goal_set.mesh->mesh, goal_set.detours,
                regions_from(goal_set.map, goal_set.mesh->mesh));
    if (goal_set.has_paths) goal_set.tree = std::move(tree);
  });

  std::vector<uint32_t> points;
  for (uint32_t i = 0; i < goals_.size(); ++i) {
    if (goals_[i].is_routed()) goals_[i].map = goal_sets_[targets_[i].goal_set].map;
    if (goals_[i].kind == GoalKind::shared_point) points.push_back(i);
  }
  const auto build_point = [&](size_t i, size_t slot) {
    trees[slot] = map_to_point(mesh_of(points[i]), targets_[points[i]].point);
  };
  workers_.in_order(points.size(), build_point, [&](size_t i, size_t slot) {
    Goal& goal = goals_[points[i]];
    const uint32_t detours = goal.map;
    if (const std::optional<GoalTree>& tree = trees[slot])
      goal.map = append_map(scene.maps, tree->map(), points.size() - i);
    if (!doors_.has_timetables()) return;
    const RouteMesh& mesh = mesh_of(points[i]);
    const std::span<MapRegion> own = regions_from(goal.map, mesh);
    std::ranges::transform(regions_from(detours, mesh), own, own.begin(),
                           [](MapRegion detour, MapRegion direct) {
                             return detour.access() == Access::open ? direct : detour;
                           });
  });
}

void Router::lay_out_meshes(Scene& scene) {
  scene.route_meshes.clear();
  for (auto& [key, mesh] : meshes_) {
    mesh.first_triangle = static_cast<uint32_t>(scene.route_meshes.size());
    std::ranges::copy(mesh.mesh.triangles(), std::back_inserter(scene.route_meshes));
  }
  for (uint32_t i = 0; i < goals_.size(); ++i) {
    if (goals_[i].is_routed()) goals_[i].mesh = targets_[i].mesh->first_triangle;
  }
  lay_out_exit_lists(scene);
  lay_out_gatherings(scene);
}

void Router::lay_out_exit_lists(Scene& scene) {
  std::vector<uint32_t>& lists = scene.exit_lists;
  lists.clear();
  const auto add_list = [&](std::span<const uint32_t> areas) {
    const uint32_t first = size_of(lists);
    lists.push_back(0);
    std::ranges::copy_if(areas, std::back_inserter(lists), [&](uint32_t area) {
      return area < closures_.exits.size() && closures_.exits[area] == Access::open;
    });
    lists[first] = size_of(lists) - first - 1;
    return first;
  };
  std::vector<uint32_t> all(closures_.exits.size());
  std::iota(all.begin(), all.end(), 0U);
  add_list(all);
  std::vector<uint32_t> by_goal_set;
  by_goal_set.reserve(goal_sets_.size());
  for (const GoalSet& goal_set : goal_sets_) by_goal_set.push_back(add_list(goal_set.areas));
  for (uint32_t i = 0; i < goals_.size(); ++i) {
    if (goals_[i].is_exits()) goals_[i].destination = by_goal_set[targets_[i].goal_set];
  }
}

/// Agents of any size share a gathering if their goal is the same point.
void Router::lay_out_gatherings(Scene& scene) {
  constexpr std::ptrdiff_t kFewest = 4;
  std::vector<uint32_t> points;
  for (uint32_t i = 0; i < goals_.size(); ++i) {
    if (goals_[i].is_point() && !goals_[i].is_stop) points.push_back(i);
  }
  const auto key_of = [&](uint32_t i) {
    return std::tuple(goals_[i].access_class, goals_[i].point.x, goals_[i].point.y);
  };
  std::ranges::sort(points, {}, key_of);
  scene.gatherings.clear();
  scene.rooms = {};
  auto known = std::exchange(gathering_grounds_, {});
  for (auto first = points.begin(); first != points.end();) {
    const auto end =
        std::find_if(first, points.end(), [&](uint32_t i) { return key_of(i) != key_of(*first); });
    uint32_t gathering = kNoGathering;
    if (end - first >= kFewest ||
        std::any_of(first, end, [&](uint32_t i) { return !goals_[i].has_path(); })) {
      const Plan& plan = access_classes_[goals_[*first].access_class];
      if (const std::optional<Place> place = plan.mesh().locate(goals_[*first].point)) {
        const auto key = key_of(*first);
        const GatheringGround& ground = gathering_grounds_[key] =
            known.contains(key) ? known.at(key) : gathering_at(plan, *place);
        gathering = size_of(scene.gatherings);
        scene.gatherings.push_back(ground.gathering);
        if (ground.room) {
          scene.gatherings.back().room = size_of(scene.rooms.polygons);
          add_polygon(*ground.room, scene.rooms);
        }
      }
    }
    for (; first != end; ++first) goals_[*first].destination = gathering;
  }
}

/// Builds the meshes and maps, and a placeholder path for each goal that has its own path.
void Router::lay_out(Scene& scene) {
  lay_out_meshes(scene);
  build_maps(scene);
  paths_ = {};
  for (Goal& goal : goals_) {
    goal.count = 0;
    if (goal.has_path()) paths_.replace(goal, beeline(goal));
  }
}

void Router::plan_routes(Scene& scene) {
  lay_out(scene);
  std::vector<const Agent*> own;
  const auto consider = [&](const Agent& agent) {
    if (goals_[agent.params.goal].has_path()) own.push_back(&agent);
  };
  for (const Agent& agent : scene.agents) consider(agent);
  for (const Entrant& entrant : scene.entrants) consider(entrant.agent);
  plan_paths(own, true);
  paths_.compact(goals_);
  scene.goals = goals_;
  scene.paths = paths_.corners();
}

/// The requests have their new anchors already.
void Router::answer(std::span<const RouteRequest> requests, Backend& backend) {
  std::vector<const Agent*> own;
  for (const RouteRequest& request : requests) {
    if (goals_[request.agent.params.goal].has_path()) own.push_back(&request.agent);
  }
  const size_t unchanged = paths_.corners().size();
  plan_paths(own, false);
  const bool compacted = paths_.compact(goals_);
  backend.update_paths(paths_.corners(), compacted ? 0 : unchanged);
  if (compacted) backend.update_goals(goals_);

  std::vector<RouteUpdate> updates;
  updates.reserve(requests.size());
  for (const auto& [slot, agent] : requests) {
    const Goal& goal = goals_[agent.params.goal];
    updates.push_back({slot, {agent.anchor, agent.nav.route_triangle}, goal.first, goal.count});
  }
  backend.update_routes(updates);
}

void Router::replan(Backend& backend) {
  std::vector<RouteRequest> requests = backend.route_requests();
  if (requests.empty()) return;
  for (auto& [slot, agent] : requests) {
    // Somebody squeezed into a pocket with no way out keeps their anchor, and heads back to it.
    if (const std::optional<Place> anchor = anchor_for(standing_place(agent), agent.params.goal))
      put_anchor(*anchor, agent);
  }
  answer(requests, backend);
}

void Router::reroute(Backend& backend) {
  std::vector<RouteRequest> requests;
  Slot slot = 0;
  backend.read_agents([&](const Agent& agent) {
    if (agent.nav.status != Status::left && goals_[agent.params.goal].is_routed())
      requests.push_back({slot, agent});
    ++slot;
  });
  workers_.for_ranges(requests.size(), 256, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i)
      put_anchor(any_anchor_for(requests[i].agent), requests[i].agent);
  });
  answer(requests, backend);
}

size_t Router::close_at_start(Scene& scene) {
  close(doors_.closures_at(0), scene);
  std::vector<const Agent*> own;
  for (Agent& agent : scene.agents) {
    if (goals_[agent.params.goal].is_routed()) put_anchor(any_anchor_for(agent), agent);
    if (goals_[agent.params.goal].has_path()) own.push_back(&agent);
  }
  plan_paths(own, false);
  scene.goals = goals_;
  scene.paths = paths_.corners();
  for (size_t door = 0; door < scene.doors.size(); ++door)
    scene.doors[door].is_closed = closures_.doors[door] == Access::open ? 0 : 1;

  const auto is_shut_in = [&](const Agent& agent) {
    uint32_t stage = scene.itineraries.trips[static_cast<size_t>(agent.params.id) - 1].stage;
    while (scene.itineraries.stages[stage].kind != journeys::StageKind::finish) ++stage;
    const uint32_t goal = scene.itineraries.stages[stage].goal;
    return goals_[goal].is_routed() && !leads_to(goal, {agent.anchor, agent.nav.route_triangle});
  };
  return std::ranges::count_if(scene.agents, is_shut_in) +
         std::ranges::count_if(scene.entrants, is_shut_in, &Entrant::agent);
}

void Router::restore_paths(std::span<const uint32_t> lengths, std::span<const Corner> corners,
                           Backend& backend) {
  paths_ = {};
  for (size_t i = 0; i < goals_.size(); ++i) {
    goals_[i].count = 0;
    paths_.replace(goals_[i], corners.first(lengths[i]));
    corners = corners.subspan(lengths[i]);
  }
  backend.update_paths(paths_.corners(), 0);
  backend.update_goals(goals_);
}

}  // namespace vrimmel
