// Every array of a run, apart from the agents' own columns (agent.hpp).
//
// An array is a member of ArraysOf and a line of for_each_array(); one without the other does not
// compile. Allocation, copies, the state hash, checkpoints, the comparison of backends and growth
// when agents are added all follow from that line.
#pragma once

#include <algorithm>
#include <bit>

#include "avoidance/half_plane.hpp"
#include "mesh/smoke.hpp"
#include "routing/gathering.hpp"
#include "routing/goal_map.hpp"
#include "state/array_spec.hpp"
#include "state/cell_grid.hpp"
#include "state/exits.hpp"
#include "state/levels.hpp"
#include "state/lifts.hpp"
#include "state/records.hpp"

namespace vrimmel {

/// `Array` is View in a pass, HostArray on the host, and a buffer in a backend's storage.
template <template <class> class Array>
struct ArraysOf {
  Array<Counters> counter_cell;
  Array<Counters> counters_ahead;  ///< A copy, for the passes that a GPU runs ahead of a step.

  Array<const Triangle> plan;  ///< The navmesh of each access class, one after another.
  WallGridOf<Array> wall_grid;
  WallGridOf<Array> door_grid;
  LevelsOf<Array> levels;
  lifts::LiftsOf<Array> lifts;
  Array<DoorState> doors;
  Array<const DoorRule> door_rules;
  /// By door: the step until which the direction without priority must wait.
  Array<uint32_t> door_claims;
  journeys::ExitsOf<Array> exits;
  smoke::LayersOf<Array> smoke;
  ObstaclesOf<Array> obstacles;
  Array<Detour> detours;

  Array<const Triangle> route_meshes;
  Array<const float> route_costs;  ///< Per metre in each of those triangles, unless all are 1.
  GoalMapsOf<Array> maps;
  portals::GraphsOf<Array> graphs;
  portals::TablesOf<Array> tables;
  Array<Goal> goals;
  Array<const Corner> paths;
  /// Each list is its length, followed by open exits. The first list has all of them.
  Array<const uint32_t> exit_lists;
  Array<Gathering> gatherings;
  PolygonsOf<Array> rooms;

  Array<Aim> aims;
  Array<uint32_t> awaited_nodes;  ///< By id: portals::TableUse::awaited, counted from 1.
  Array<const RouteHabit> route_habits;
  delays::GridOf<Array> delay_grid;
  Array<uint32_t> door_queues;  ///< The number of agents, by door and distance bin.
  Array<PortalTraffic> portal_traffic;
  Array<uint32_t> jam_costs;  ///< By class of informed agents, by portal and by distance bin.

  Array<const Entrant> entrants;  ///< Ordered by step, then by id.
  Array<const uint32_t> entrant_lists;
  Array<EntryPlace> entry_places;
  Array<uint64_t> entry_claims;  ///< A hash table of cells, whose size is a power of two.
  Array<uint32_t> entry_step;    ///< The step at which each entrant entered, or 0 while it waits.

  /// The first slot of each cell, the end of the last, and then World::subcell_starts.
  Array<uint32_t> cell_starts;
  Array<uint32_t> cell_counts;  ///< A CPU counts in `cell_starts`, and this is a view of that.
  Array<uint32_t> tile_sums;    ///< See ScanCells.
  Array<SortState> sort_state;
  /// By slot: the squared radius within which a GPU expects the agent's neighbours, or 0.
  Array<float> search_limits;
  Array<float> next_search_limits;  ///< The sort moves these to `search_limits`.
  Array<uint32_t> sleep;            ///< By slot: a value of Sleep.
  Array<Slot> neighbours;  ///< Nearest first. A short list is padded with the agent's own slot.
  Array<uint64_t> large_body_bids;  ///< By slot: the nearest large body that the list lacks.
  Array<Surroundings> surroundings;
  Array<HalfPlane<float>> wall_planes;
  Array<PreferredHeading> preferred_headings;
  Array<PreferredSpeed> preferred_speeds;
  Array<Proposal> proposals;
  Array<Point> targets;
  Array<VelocityOverride> velocity_overrides;  ///< Empty until a program sets one.

  steering::ProgramOf<Array> program;
  /// By id: the member of a group that an added agent takes after, or 0.
  Array<const uint32_t> models;
  /// By id: the id under which a program knows an added agent, or 0. Kernels use the row as the id.
  Array<const uint32_t> given_ids;
  Array<Slot> slots_by_id;
  Array<steering::AgentPose> poses;
  Array<steering::AvoidanceParams> avoidance_params;
  Array<steering::Flock> flocks;

  journeys::ItinerariesOf<Array> itineraries;
  Array<journeys::WaitState> wait_states;
  Array<journeys::PartyCourse> party_courses;
  Array<journeys::Arrival> arrivals;
  Array<journeys::ClosestApproach> closest;

  measuring::MeasurementBuffersOf<Array> measurements;
  Array<measuring::Stripe> stripes;

  // These are allocated when the host first needs them.
  Array<RouteRequest> route_requests;
  Array<const RouteUpdate> route_updates;
  Array<DetourRequest> detour_requests;
  Array<uint32_t> detour_request_count;
  Array<FoundAgent> found_agents;
  Array<AgentEdit> agent_edits;
  Array<OverrideEdit> override_edits;
  Array<FrameEntry> frame;
};

/// The length of ArraysOf::cell_starts.
constexpr size_t words_of_cells(size_t cells, size_t crowd) {
  return cells + 1 + crowd / 2;
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-function-size): one table of members.
/// Calls `visit(spec, array...)` for each array, with that array of every argument. The state hash
/// takes the `state` arrays in this order.
template <class Visit, class... Alike>
constexpr void for_each_array(const ArraySizes& sizes, Visit&& visit, Alike&&... all) {
  using enum Pass;
  using namespace lifetimes;
  const StepSettings& settings = sizes.settings;
  const steering::Needs& steers = settings.steering;
#define VRIMMEL_ARRAY(member, spec) visit((spec).named(#member, sizes), all.member...)
#define VRIMMEL_POLYGONS(member, spec)     \
  VRIMMEL_ARRAY(member.polygons, spec);    \
  VRIMMEL_ARRAY(member.band_starts, spec); \
  VRIMMEL_ARRAY(member.edges, spec)
#define VRIMMEL_WALL_GRID(member)         \
  VRIMMEL_ARRAY(member.walls, kConstant); \
  VRIMMEL_ARRAY(member.cells, kConstant); \
  VRIMMEL_ARRAY(member.near, kConstant);  \
  VRIMMEL_ARRAY(member.listed, kConstant)

  VRIMMEL_ARRAY(counter_cell, kZeroed.of_length(1));
  VRIMMEL_ARRAY(counters_ahead, kScratch.of_length(1).when(sizes.is_on_gpu));
  VRIMMEL_ARRAY(plan, kConstant);
  VRIMMEL_WALL_GRID(wall_grid);
  VRIMMEL_WALL_GRID(door_grid);
  VRIMMEL_ARRAY(levels.all, kConstant);
  VRIMMEL_WALL_GRID(levels.seams);
  VRIMMEL_ARRAY(levels.edges, kConstant);
  VRIMMEL_ARRAY(levels.route_seams, kGoals);
  VRIMMEL_ARRAY(levels.speeds, kConstant.by_id().when(settings.has_slope_speeds));
  VRIMMEL_ARRAY(smoke.layers, kConstant);
  VRIMMEL_POLYGONS(smoke.areas, kConstant);
  VRIMMEL_ARRAY(smoke.times, kConstant);
  VRIMMEL_ARRAY(smoke.values, kConstant);

  constexpr ArraySpec kHostsObstacles = kObstacles.kept_by_host();
  VRIMMEL_ARRAY(obstacles.grid.layout, kHostsObstacles);
  VRIMMEL_ARRAY(obstacles.grid.boxes, kHostsObstacles);
  VRIMMEL_ARRAY(obstacles.grid.starts, kHostsObstacles);
  VRIMMEL_ARRAY(obstacles.grid.listed, kHostsObstacles);
  VRIMMEL_ARRAY(obstacles.first_edges, kHostsObstacles);
  VRIMMEL_ARRAY(obstacles.edges, kHostsObstacles);
  VRIMMEL_ARRAY(detours, kState.by_id().when(settings.obstacles.version > 0));

  constexpr ArraySpec kShared = kGoals.kept_by_host();
  const ArraySpec ground_costs = settings.routing.has_smoke ? kRoutes.kept_by_host() : kShared;
  VRIMMEL_ARRAY(route_meshes, kShared);
  VRIMMEL_ARRAY(route_costs, ground_costs);
  VRIMMEL_ARRAY(maps.regions, kShared);
  VRIMMEL_ARRAY(maps.cones, kShared);
  VRIMMEL_ARRAY(maps.corners, kShared);
  VRIMMEL_ARRAY(maps.links, kShared);
  VRIMMEL_ARRAY(graphs.layouts, kShared);
  VRIMMEL_ARRAY(graphs.triangles, kShared);
  VRIMMEL_ARRAY(graphs.clusters, ground_costs);
  VRIMMEL_ARRAY(graphs.nodes, kShared);
  VRIMMEL_ARRAY(graphs.portals, kShared);
  VRIMMEL_ARRAY(graphs.arcs, ground_costs);
  VRIMMEL_ARRAY(graphs.lift_nodes, kShared);
  VRIMMEL_ARRAY(tables.pages, kRoutes.kept_by_host());
  VRIMMEL_ARRAY(tables.labels, kRoutes.kept_by_host());
  VRIMMEL_ARRAY(tables.details, kRoutes.kept_by_host());
  VRIMMEL_ARRAY(exit_lists, kRoutes);
  VRIMMEL_ARRAY(goals, kGoals);
  VRIMMEL_ARRAY(paths, kGoals);
  VRIMMEL_ARRAY(gatherings, kGoals);
  VRIMMEL_POLYGONS(rooms, kGoals);

  const RoutingNeeds& routes = settings.routing;
  const size_t tiles = size_t{routes.delay_grid.columns} * routes.delay_grid.rows;
  // An agent has weight on at most four tiles.
  const size_t crowded_tiles = std::min(tiles, 4 * sizes.people / delays::kFewestInTile);
  const size_t jam_bins = routes.jam_steps > 0 ? size_t{routes.portals} * portals::kJamBins : 0;
  VRIMMEL_ARRAY(aims, kState.by_id().when(settings.keeps_arrivals || settings.journeys.timetables));
  VRIMMEL_ARRAY(awaited_nodes, kState.by_id().when(settings.journeys.timetables));
  VRIMMEL_ARRAY(route_habits, kConstant.by_id().when(routes.has_habits));
  VRIMMEL_ARRAY(delay_grid.tiles, kZeroed.of_length(tiles));
  VRIMMEL_ARRAY(delay_grid.crowded_tiles, kZeroed.of_length(crowded_tiles + 1).when(tiles > 0));
  VRIMMEL_ARRAY(delay_grid.heads, kScratch.of_length(crowded_tiles * delays::kTileNodes));
  VRIMMEL_ARRAY(delay_grid.slowness, kScratch.of_length(crowded_tiles * delays::kTileNodes));
  VRIMMEL_ARRAY(delay_grid.walled_tiles, kShared);
  VRIMMEL_ARRAY(delay_grid.walkable_shares, kShared);
  VRIMMEL_ARRAY(door_queues, kScratch.of_length(sizes.doors * kDoorQueueBins)
                                 .when(routes.by_time && settings.journeys.capped_doors));
  VRIMMEL_ARRAY(portal_traffic, kScratch.of_length(jam_bins));
  VRIMMEL_ARRAY(jam_costs, kState.of_length(portals::kInformedClasses * jam_bins));

  const size_t claims = std::min(16 * sizes.entrants, size_t{1} << 20U);
  VRIMMEL_ARRAY(entrants, kConstant);
  VRIMMEL_ARRAY(entrant_lists, kConstant);
  VRIMMEL_ARRAY(entry_places, kScratch.of_length(sizes.entrants));
  VRIMMEL_ARRAY(entry_claims, kZeroed.of_length(claims == 0 ? 0 : std::bit_ceil(claims)));
  VRIMMEL_ARRAY(entry_step, kResult.of_length(sizes.entrants));

  const bool guesses_limits = sizes.is_on_gpu && settings.lists_neighbours;
  VRIMMEL_ARRAY(cell_starts, kScratch.of_length(words_of_cells(sizes.cells, sizes.people)));
  VRIMMEL_ARRAY(cell_counts, kZeroed.of_length(sizes.cells).when(sizes.is_on_gpu));
  VRIMMEL_ARRAY(tile_sums, kZeroed.of_length(sizes.cells / kScanTile + 1).when(sizes.is_on_gpu));
  VRIMMEL_ARRAY(sort_state, kZeroed.of_length(1));
  VRIMMEL_ARRAY(search_limits, kScratch.by_slot().when(guesses_limits));
  VRIMMEL_ARRAY(next_search_limits, kZeroed.by_slot().when(guesses_limits));
  // Behaviours can set anybody in motion, and a large body can touch more agents than it lists.
  VRIMMEL_ARRAY(
      sleep, kZeroed.by_slot()
                 .written_by(neighbours)
                 .when(settings.journeys.standing && settings.model == WalkingModel::pedestrian &&
                       !steers.has_program && settings.large_radius == 0.0F));
  VRIMMEL_ARRAY(neighbours, kScratch.by_slot(kMaxNeighbours).written_by(neighbours, sight));
  VRIMMEL_ARRAY(large_body_bids, kZeroed.by_slot().when(settings.large_radius > 0.0F));
  VRIMMEL_ARRAY(surroundings, kScratch.by_slot().written_by(walls));
  VRIMMEL_ARRAY(wall_planes, kScratch.by_slot(kMaxWallPlanes).written_by(walls));
  VRIMMEL_ARRAY(preferred_headings, kOverlay.by_slot().written_by(route, steer));
  VRIMMEL_ARRAY(preferred_speeds, kOverlay.by_slot().written_by(route, steer));
  VRIMMEL_ARRAY(proposals, kOverlay.by_slot().written_by(avoid, overlaps));
  VRIMMEL_ARRAY(targets, kOverlay.by_slot().written_by(overlaps).when(settings.model ==
                                                                      WalkingModel::pedestrian));

  VRIMMEL_ARRAY(program.groups, kConstant);
  VRIMMEL_ARRAY(program.states, kConstant);
  VRIMMEL_ARRAY(program.rules, kConstant);
  VRIMMEL_ARRAY(program.switches, kConstant);
  VRIMMEL_ARRAY(program.circles, kConstant);
  VRIMMEL_ARRAY(program.waypoints, kConstant);
  VRIMMEL_ARRAY(program.roadmap, kConstant);
  VRIMMEL_ARRAY(program.fields, kConstant);
  VRIMMEL_ARRAY(program.field_values, kConstant);
  VRIMMEL_ARRAY(program.memories, kState);
  VRIMMEL_ARRAY(program.steering_states, kState.by_id().when(steers.has_program));
  VRIMMEL_ARRAY(models, kConstant.by_id().when_given());
  VRIMMEL_ARRAY(given_ids, kConstant.by_id().when_given());
  VRIMMEL_ARRAY(slots_by_id, kZeroed.of_length(sizes.slots())
                                 .when(steers.steering || settings.journeys.parties ||
                                       settings.large_radius > 0.0F));
  VRIMMEL_ARRAY(poses, kScratch.by_slot().written_by(perceive).when(steers.steering));
  VRIMMEL_ARRAY(avoidance_params,
                kScratch.by_slot().written_by(perceive).when(steers.has_avoidance_params));
  VRIMMEL_ARRAY(flocks, kScratch.by_slot().written_by(perceive).when(steers.flocks));

  VRIMMEL_ARRAY(itineraries.stages, kConstant);
  VRIMMEL_ARRAY(itineraries.options, kConstant);
  VRIMMEL_ARRAY(itineraries.durations, kConstant);
  VRIMMEL_ARRAY(itineraries.service_points, kConstant);
  VRIMMEL_ARRAY(itineraries.queue_points, kConstant);
  VRIMMEL_ARRAY(itineraries.zone_factors, kConstant);
  VRIMMEL_POLYGONS(itineraries.zones, kConstant);
  VRIMMEL_ARRAY(itineraries.trips, kState.by_id().when(settings.journeys.trips));
  VRIMMEL_ARRAY(itineraries.service_point_states, kState);
  VRIMMEL_ARRAY(itineraries.nearer_than, kState);
  VRIMMEL_ARRAY(itineraries.waits, kResult);
  VRIMMEL_ARRAY(itineraries.services, kResult);
  VRIMMEL_ARRAY(itineraries.waiting_areas, kConstant);
  VRIMMEL_ARRAY(itineraries.toward_points, kConstant);
  VRIMMEL_ARRAY(itineraries.waiting_area_states, kState);
  VRIMMEL_ARRAY(itineraries.parties, kState.by_id().when(settings.journeys.parties));
  VRIMMEL_ARRAY(itineraries.stances, kState.by_id().when(settings.journeys.held_places));
  VRIMMEL_ARRAY(party_courses, kScratch.by_slot().when(settings.journeys.parties));
  VRIMMEL_ARRAY(wait_states, kScratch.by_slot().when(settings.journeys.trips));
  VRIMMEL_ARRAY(doors, kState);
  VRIMMEL_ARRAY(door_rules, kConstant);
  VRIMMEL_ARRAY(door_claims, kState.of_length(sizes.doors).when(settings.journeys.priority_doors));
  VRIMMEL_ARRAY(velocity_overrides, kState.by_id().when_given());

  VRIMMEL_ARRAY(lifts.all, kConstant);
  VRIMMEL_ARRAY(lifts.landings, kConstant);
  VRIMMEL_ARRAY(lifts.cabins, kConstant);
  VRIMMEL_ARRAY(lifts.cabin_triangles, kConstant);
  VRIMMEL_ARRAY(lifts.cars, kState);
  VRIMMEL_ARRAY(lifts.rides, kState.by_id().when(settings.landings > 0));
  VRIMMEL_ARRAY(lifts.calls, kZeroed.of_length(settings.landings));
  VRIMMEL_ARRAY(lifts.tallies, kZeroed.of_length(settings.landings));
  VRIMMEL_ARRAY(lifts.queues, kScratch.of_length(size_t{settings.landings} * kDoorQueueBins));
  VRIMMEL_ARRAY(lifts.outlooks, kScratch.of_length(settings.landings));

  VRIMMEL_ARRAY(exits.first_parts, kConstant);
  VRIMMEL_ARRAY(exits.parts, kConstant);
  VRIMMEL_ARRAY(exits.edges, kConstant);
  VRIMMEL_ARRAY(exits.flow_limits, kConstant);
  VRIMMEL_ARRAY(exits.next_substeps, kState);
  VRIMMEL_ARRAY(exits.bids, kZeroed);
  VRIMMEL_ARRAY(arrivals, kResult.by_id().when(settings.keeps_arrivals));
  VRIMMEL_ARRAY(closest, kResult.by_id().when(settings.keeps_arrivals));  // Standoffs read it too.

  VRIMMEL_ARRAY(measurements.lines, kConstant);
  VRIMMEL_ARRAY(measurements.line_points, kConstant);
  VRIMMEL_POLYGONS(measurements.areas, kConstant);
  VRIMMEL_ARRAY(measurements.active_cell_mask, kConstant);
  VRIMMEL_ARRAY(measurements.tracks, kResult.by_id().when_given());
  VRIMMEL_ARRAY(measurements.trails, kResult.by_id().when_given());
  VRIMMEL_ARRAY(measurements.crossings, kResult);
  VRIMMEL_ARRAY(measurements.counted, kScratch);
  VRIMMEL_ARRAY(measurements.occupancies, kResult);
  VRIMMEL_ARRAY(measurements.nodes, kResult);
  VRIMMEL_ARRAY(measurements.level_grids, kConstant);
  VRIMMEL_ARRAY(measurements.level_ends, kResult);
  VRIMMEL_ARRAY(measurements.grounds, kConstant);
  VRIMMEL_ARRAY(measurements.histories, kResult);
  VRIMMEL_ARRAY(measurements.service_samples, kResult);
  VRIMMEL_ARRAY(measurements.progress, kResult.by_id().when_given());
  VRIMMEL_ARRAY(measurements.free_speeds, kConstant.by_id().when_given());
  VRIMMEL_ARRAY(measurements.slope_speeds, kConstant.by_id().when_given());
  VRIMMEL_ARRAY(measurements.visits, kResult);
  VRIMMEL_ARRAY(measurements.level_paces, kConstant);
  VRIMMEL_POLYGONS(measurements.zones, kConstant);
  VRIMMEL_ARRAY(measurements.zone_factors, kConstant);
  VRIMMEL_WALL_GRID(measurements.passages);
  VRIMMEL_ARRAY(measurements.passings, kScratch);
  VRIMMEL_ARRAY(stripes, kZeroed.of_length(measuring::kStripes * sizes.measured_areas));

  VRIMMEL_ARRAY(route_requests, kScratch);
  VRIMMEL_ARRAY(route_updates, kScratch);
  VRIMMEL_ARRAY(detour_requests, kScratch);
  VRIMMEL_ARRAY(detour_request_count, kZeroed.of_length(1).when(settings.obstacles.version > 0));
  VRIMMEL_ARRAY(found_agents, kScratch);
  VRIMMEL_ARRAY(agent_edits, kScratch);
  VRIMMEL_ARRAY(override_edits, kScratch);
  VRIMMEL_ARRAY(frame, kScratch);
#undef VRIMMEL_WALL_GRID
#undef VRIMMEL_POLYGONS
#undef VRIMMEL_ARRAY
}
// NOLINTEND(bugprone-macro-parentheses, readability-function-size)

template <class>
using OneWord = uint64_t;
template <class>
using TwoWords = std::array<uint64_t, 2>;

constexpr bool lists_every_array() {
  size_t listed = 0;
  for_each_array({}, [&listed](const ArraySpec& /*spec*/) { ++listed; });
  return listed * sizeof(uint64_t) == sizeof(ArraysOf<TwoWords>) - sizeof(ArraysOf<OneWord>);
}
static_assert(lists_every_array(), "a member of ArraysOf has no line in for_each_array()");

}  // namespace vrimmel
