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

  struct Grid {
    Buffer<Wall> walls;
    Buffer<WallCell> cells;
    Buffer<NearWall> near;
  };

  Buffer<Counters> counters;
  Buffer<Triangle> plan, route_meshes;
  Grid wall_grid, door_grid;
  Buffer<DoorState> doors;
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
  journeys::ItinerariesOf<Executor::template Buffer> itineraries;
  Buffer<journeys::Posture> postures;
  measuring::GaugesOf<Executor::template Buffer> gauges;
  Buffer<measuring::Stripe> stripes;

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

  /// For a `for_each_array` over buffers, views and values.
  static auto filler(Executor& executor) {
    return [&executor](auto& buffer, auto& view, const auto& values) {
      view = fill(executor, buffer, values);
    };
  }

  static WallGridView fill_grid(Executor& executor, Grid& buffers, const WallGrid& grid) {
    return {fill(executor, buffers.walls, grid.walls), fill(executor, buffers.cells, grid.cells),
            fill(executor, buffers.near, grid.near), grid.reach, grid.layers};
  }

  void load_ground(Executor& executor, const Scene& scene, World& world) {
    world.plan = fill(executor, plan, scene.plan);
    world.wall_grid = fill_grid(executor, wall_grid, scene.wall_grid);
    world.door_grid = fill_grid(executor, door_grid, scene.door_grid);
    world.doors = fill(executor, doors, scene.doors);
  }

  void load_gauges(Executor& executor, const Scene& scene, World& world) {
    measuring::Gauges::for_each_array(filler(executor), gauges, world.gauges, scene.gauges);
    world.stripes = fill(
        executor, stripes,
        std::vector<measuring::Stripe>(measuring::kStripes * scene.gauges.areas.polygons.size()));
  }

  /// Entrants too, because their anchors are on the route meshes.
  void load_routes(Executor& executor, const Scene& scene, World& world) {
    world.entrants = fill(executor, entrants, scene.entrants);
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
    journeys::ItinerariesOf<View>::for_each_array(filler(executor), itineraries, world.itineraries,
                                                  scene.itineraries);
    if (scene.settings.journeys.trips) world.postures = allocate(postures, capacity);
  }

  void load_steering(Executor& executor, const Scene& scene, World& world, size_t capacity) {
    steering::for_each_array(filler(executor), program, world.program, scene.program);
    world.manners = allocate(manners, capacity);
    if (!scene.settings.steering.steering) return;
    world.slots_by_id = allocate(slots_by_id, capacity);
    executor.zero(world.slots_by_id);
    world.bearings = allocate(bearings, capacity);
    if (scene.settings.steering.flocks) world.flocks = allocate(flocks, capacity);
  }
};

}  // namespace vrimmel
