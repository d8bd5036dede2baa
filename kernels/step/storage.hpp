// The buffers of one run, and the World of views onto them.
#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "passes/probe.hpp"
#include "state/scene.hpp"

namespace vrimmel {

/// The old order of the agents is of no use after a sort, so the rest of the step works in its
/// memory. Call it whenever `sorted` has changed.
inline void reuse_unsorted(World& world) {
  world.preferred_headings = world.sorted.body.reused_as<PreferredHeading>();
  world.preferred_speeds = world.sorted.params.reused_as<PreferredSpeed>();
  world.proposals = world.sorted.nav.reused_as<Proposal>();
  world.targets = world.sorted.anchor;
  world.infeasible = world.sorted.anchor.reused_as<Slot>();  // Done with before `targets`.
}

/// The length of World::cell_starts.
inline size_t words_of_cells(const CellGrid& grid, size_t crowd) {
  return size_t{grid.size} + 2 + crowd / 2;
}

template <class Executor>
struct Storage {
  template <class T>
  using Buffer = typename Executor::template Buffer<T>;

  struct Grid {
    Buffer<Wall> walls;
    Buffer<WallCell> cells;
    Buffer<NearWall> near;
    Buffer<uint32_t> listed;
  };

  Buffer<Counters> counters;
  Buffer<Triangle> plan, route_meshes;
  Grid wall_grid, door_grid;
  Buffer<DoorState> doors;
  Buffer<MapRegion> regions;
  Buffer<VisibilityCone> cones;
  Buffer<Corner> map_corners, paths;
  Buffer<Goal> goals;
  journeys::ExitsOf<Executor::template Buffer> exits;
  Buffer<uint32_t> exit_lists;
  Buffer<Gathering> gatherings;
  PolygonsOf<Executor::template Buffer> rooms;
  Buffer<journeys::Arrival> arrivals;
  Buffer<journeys::ClosestApproach> closest;
  Buffer<Entrant> entrants;
  Buffer<EntryPlace> entry_places;
  Buffer<uint64_t> entry_claims;
  Buffer<uint32_t> entrant_lists, entry_step, cell_starts, crowded_keys;
  AgentColumns<Executor::template Buffer> agents, sorted;
  Buffer<Slot> neighbours;
  Buffer<Surroundings> surroundings;
  Buffer<HalfPlane<float>> wall_planes;
  Buffer<RouteRequest> route_requests;
  Buffer<RouteUpdate> route_updates;
  Buffer<VelocityOverride> velocity_overrides;
  Buffer<Probe> probe;
  Buffer<FrameEntry> frame;
  steering::ProgramOf<Executor::template Buffer> program;
  Buffer<Slot> slots_by_id;
  Buffer<steering::AgentPose> poses;
  Buffer<steering::AvoidanceParams> avoidance_params;
  Buffer<steering::Flock> flocks;
  journeys::ItinerariesOf<Executor::template Buffer> itineraries;
  Buffer<journeys::WaitState> wait_states;
  measuring::MeasurementBuffersOf<Executor::template Buffer> measurements;
  Buffer<measuring::Stripe> stripes;
  size_t bytes = 0;  ///< Of all of them.

  template <class T>
  View<T> allocate(Executor& executor, Buffer<T>& buffer, size_t size) {
    bytes -= buffer.view().size() * sizeof(T);
    buffer = {};
    buffer = executor.template allocate<T>(size);
    bytes += size * sizeof(T);
    return buffer.view();
  }

  template <class T>
  View<T> fill(Executor& executor, Buffer<T>& buffer, const std::vector<T>& values) {
    const View<T> view = allocate(executor, buffer, values.size());
    executor.upload(std::span<const T>(values), view);
    return view;
  }

  template <class T>
  View<T> allocate_zeros(Executor& executor, Buffer<T>& buffer, size_t size) {
    const View<T> view = allocate(executor, buffer, size);
    executor.zero(view.template reused_as<uint32_t>());
    return view;
  }

  /// For a `for_each_array` over buffers, views and values.
  auto filler(Executor& executor) {
    return [this, &executor](auto& buffer, auto& view, const auto& values) {
      view = this->fill(executor, buffer, values);
    };
  }

  WallGridView fill_grid(Executor& executor, Grid& buffers, const WallGrid& grid) {
    return {fill(executor, buffers.walls, grid.walls),
            fill(executor, buffers.cells, grid.cells),
            fill(executor, buffers.near, grid.near),
            fill(executor, buffers.listed, grid.listed),
            grid.reach,
            grid.access_classes,
            grid.cell_shift};
  }

  /// All but the values of the agents, with room for `people` and for cells up to `grid`.
  void load(Executor& executor, const Scene& scene, size_t people, const CellGrid& grid,
            World& world) {
    load_ground(executor, scene, world);
    load_routes(executor, scene, world);
    load_measurements(executor, scene, world);
    load_people(executor, scene, people, world);
    world.cell_starts = allocate(executor, cell_starts, words_of_cells(grid, people));
  }

  void load_ground(Executor& executor, const Scene& scene, World& world) {
    world.plan = fill(executor, plan, scene.plan);
    world.wall_grid = fill_grid(executor, wall_grid, scene.wall_grid);
    world.door_grid = fill_grid(executor, door_grid, scene.door_grid);
    world.doors = fill(executor, doors, scene.doors);
    journeys::ExitsOf<View>::for_each_array(filler(executor), exits, world.exits, scene.exits);
  }

  void load_measurements(Executor& executor, const Scene& scene, World& world) {
    measuring::MeasurementBuffers::for_each_array(filler(executor), measurements,
                                                  world.measurements, scene.measurements);
    world.stripes = fill(executor, stripes,
                         std::vector<measuring::Stripe>(measuring::kStripes *
                                                        scene.measurements.areas.polygons.size()));
  }

  /// Entrants too, because their anchors are on the route meshes.
  void load_routes(Executor& executor, const Scene& scene, World& world) {
    world.entrants = fill(executor, entrants, scene.entrants);
    world.route_meshes = fill(executor, route_meshes, scene.route_meshes);
    world.maps = {fill(executor, regions, scene.maps.regions),
                  fill(executor, cones, scene.maps.cones),
                  fill(executor, map_corners, scene.maps.corners)};
    world.goals = fill(executor, goals, scene.goals);
    world.paths = fill(executor, paths, scene.paths);
    world.exit_lists = fill(executor, exit_lists, scene.exit_lists);
    world.gatherings = fill(executor, gatherings, scene.gatherings);
    PolygonsOf<View>::for_each_array(filler(executor), rooms, world.rooms, scene.rooms);
  }

  void load_entries(Executor& executor, const Scene& scene, World& world) {
    constexpr size_t kClaimsPerEntrant = 16;
    constexpr size_t kMostClaims = size_t{1} << 20U;
    const size_t count = scene.entrants.size();
    world.entrant_lists = fill(executor, entrant_lists, scene.entrant_lists);
    world.entry_step = allocate_zeros(executor, entry_step, count);
    world.entry_places = allocate(executor, entry_places, count);
    world.entry_claims = allocate_zeros(
        executor, entry_claims,
        count == 0 ? 0 : std::bit_ceil(std::min(kClaimsPerEntrant * count, kMostClaims)));
  }

  void load_people(Executor& executor, const Scene& scene, size_t people, World& world) {
    Counters start{};
    start.slots = static_cast<uint32_t>(scene.agents.size());
    world.counter_cell = fill(executor, counters, std::vector<Counters>{start});
    load_entries(executor, scene, world);
    const size_t with_arrivals = scene.settings.keeps_arrivals ? people : 0;
    world.arrivals = allocate_zeros(executor, arrivals, with_arrivals);
    world.closest = allocate_zeros(executor, closest, with_arrivals);

    // Whole blocks, and one to spare, so that the CPU may load a full vector from any slot.
    const size_t capacity = (people / kListBlock + 2) * kListBlock;
    const auto allocate_column = [&](const char*, auto& buffer, auto& view) {
      view = allocate(executor, buffer, capacity);
    };
    for_each_column(allocate_column, agents, world.agents);
    for_each_column(allocate_column, sorted, world.sorted);
    reuse_unsorted(world);

    world.neighbours = allocate(executor, neighbours, capacity * kMaxNeighbours);
    world.surroundings = allocate(executor, surroundings, capacity);
    world.wall_planes = allocate(executor, wall_planes, capacity * kMaxWallPlanes);
    // The sort is over before the walls are sensed.
    world.cell_ranks = world.surroundings.reused_as<CellRank>();
    // The walls' half-planes have been used before anybody moves.
    world.waiting_at_exits = world.wall_planes.reused_as<Slot>();
    world.crowded_keys = allocate(executor, crowded_keys, people / kCrowdedCell);
    if (scene.settings.steering.has_avoidance_params)
      load_steering(executor, scene, world, capacity);
    journeys::ItinerariesOf<View>::for_each_array(filler(executor), itineraries, world.itineraries,
                                                  scene.itineraries);
    if (scene.settings.journeys.trips)
      world.wait_states = allocate(executor, wait_states, capacity);
    world.velocity_overrides = fill(executor, velocity_overrides, scene.velocity_overrides);
  }

  void load_steering(Executor& executor, const Scene& scene, World& world, size_t capacity) {
    steering::for_each_array(filler(executor), program, world.program, scene.program);
    world.avoidance_params = allocate(executor, avoidance_params, capacity);
    if (!scene.settings.steering.steering) return;
    world.slots_by_id = allocate_zeros(executor, slots_by_id, capacity);
    world.poses = allocate(executor, poses, capacity);
    if (scene.settings.steering.flocks) world.flocks = allocate(executor, flocks, capacity);
  }
};

/// An executor that holds nothing, with which a Storage adds up what a scene would take.
struct DryRun {
  template <class T>
  struct Buffer {
    View<T> view() const { return {ResidentMemory{}, nullptr, size}; }
    size_t size = 0;
  };

  template <class T>
  static Buffer<T> allocate(size_t size) {
    return {size};
  }
  template <class T>
  static void upload(std::span<const T> /*values*/, View<T> /*to*/) {}
  static void zero(View<uint32_t> /*values*/) {}
};

}  // namespace vrimmel
