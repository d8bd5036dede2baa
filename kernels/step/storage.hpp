// The buffers of one run, and the World of views onto them.
#pragma once

#include <span>

#include "passes/probe.hpp"
#include "step/agent_transfer.hpp"
#include "step/scene.hpp"

namespace vrimmel {

template <class Executor>
struct Storage {
  template <class T>
  using Buffer = typename Executor::template Buffer<T>;

  Buffer<Counters> counters;
  Buffer<Triangle> plan, route_meshes;
  Buffer<Wall> walls;
  Buffer<WallCell> wall_cells;
  Buffer<NearWall> near_walls;
  Buffer<MapRegion> regions;
  Buffer<Sightline> sightlines;
  Buffer<Corner> map_corners, paths;
  Buffer<Goal> goals;
  Buffer<Entrant> entrants;
  Buffer<uint32_t> entrants_ahead, entry_step, cell_starts;
  AgentColumns<Executor::template Buffer> agents, sorted;
  Buffer<CellRank> cell_ranks;
  Buffer<Slot> neighbours, infeasible;
  Buffer<Surroundings> surroundings;
  Buffer<HalfPlane<float>> wall_planes;
  Buffer<Intent> intents;
  Buffer<Pace> paces;
  Buffer<Proposal> proposals;
  Buffer<Point> targets;
  Buffer<RouteRequest> route_requests;
  Buffer<RouteUpdate> route_updates;
  Buffer<Probe> probe;
  steering::ProgramOf<Executor::template Buffer> program;
  Buffer<Slot> slots_by_id;
  Buffer<steering::Bearing> bearings;
  Buffer<steering::Manner> manners;
  Buffer<steering::Flock> flocks;

  template <class T>
  static View<T> allocate(Buffer<T>& buffer, size_t size) {
    buffer = Buffer<T>(size);
    return buffer.view();
  }

  template <class T>
  static View<T> fill(Executor& executor, Buffer<T>& buffer, const std::vector<T>& values) {
    const View<T> view = allocate(buffer, values.size());
    executor.upload(std::span<const T>(values), view);
    return view;
  }

  void load_plan_and_routes(Executor& executor, const Scene& scene, World& world) {
    world.plan = fill(executor, plan, scene.plan);
    world.wall_grid = {fill(executor, walls, scene.wall_grid.walls),
                       fill(executor, wall_cells, scene.wall_grid.cells),
                       fill(executor, near_walls, scene.wall_grid.near), scene.wall_grid.reach,
                       scene.wall_grid.layers};
    world.route_meshes = fill(executor, route_meshes, scene.route_meshes);
    world.maps = {fill(executor, regions, scene.maps.regions),
                  fill(executor, sightlines, scene.maps.sightlines),
                  fill(executor, map_corners, scene.maps.corners)};
    world.goals = fill(executor, goals, scene.goals);
    world.paths = fill(executor, paths, scene.paths);
  }

  void load_people(Executor& executor, const Scene& scene, World& world) {
    Counters start{};
    start.slots = static_cast<uint32_t>(scene.agents.size());
    world.counter_cell = fill(executor, counters, std::vector<Counters>{start});
    world.entrants = fill(executor, entrants, scene.entrants);
    world.entrants_ahead = fill(executor, entrants_ahead, scene.entrants_ahead);
    world.entry_step = allocate(entry_step, scene.entrants.size());
    executor.zero(world.entry_step);

    // Whole blocks, so that the CPU may load a full vector from the last one.
    const size_t people = scene.agents.size() + scene.entrants.size();
    const size_t capacity = (people / kListBlock + 1) * kListBlock;
    const auto allocate_column = [&](const char*, auto& buffer, auto& view) {
      view = allocate(buffer, capacity);
    };
    for_each_column(allocate_column, agents, world.agents);
    for_each_column(allocate_column, sorted, world.sorted);
    upload_agents(executor, scene.agents, world.agents);

    world.cell_ranks = allocate(cell_ranks, capacity);
    world.neighbours = allocate(neighbours, capacity * kMaxNeighbours);
    world.surroundings = allocate(surroundings, capacity);
    world.wall_planes = allocate(wall_planes, capacity * kMaxWallPlanes);
    world.intents = allocate(intents, capacity);
    world.paces = allocate(paces, capacity);
    world.proposals = allocate(proposals, capacity);
    world.infeasible = allocate(infeasible, capacity);
    world.targets = allocate(targets, capacity);
    if (scene.settings.steering.manners) load_steering(executor, scene, world, capacity);
  }

  void load_steering(Executor& executor, const Scene& scene, World& world, size_t capacity) {
    steering::for_each_array([&](auto& buffer, auto& view,
                                 const auto& values) { view = fill(executor, buffer, values); },
                             program, world.program, scene.program);
    world.manners = allocate(manners, capacity);
    if (!scene.settings.steering.steering) return;
    world.slots_by_id = allocate(slots_by_id, capacity);
    executor.zero(world.slots_by_id);
    world.bearings = allocate(bearings, capacity);
    if (scene.settings.steering.flocks) world.flocks = allocate(flocks, capacity);
  }
};

}  // namespace vrimmel
