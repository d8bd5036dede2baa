// Everything that a pass can see. Within a pass no item reads what another item writes, so agents
// may be taken in any order, or all at once. Several passes refine the same array in turn, so the
// order of the passes matters.
#pragma once

#include <type_traits>

#include "routing/graph_routes.hpp"
#include "state/arrays.hpp"

namespace vrimmel {

struct Probe;

struct World : ArraysOf<View> {
  StepSettings settings;
  AgentViews agents;
  AgentViews unsorted;  ///< Changes places with `agents` in each sort, and is then its input.
  CellGrid grid;
  bool is_serial;     ///< One thread runs every item, and can count without atomics.
  bool reopens;       ///< The step is taken even if the run has finished.
  bool allows_sleep;  ///< See passes/sleep.hpp.
  View<Probe> probe;
  Exchange exchange;

  // These share the memory of arrays that are not in use at the same time.
  View<uint32_t> subcell_starts;
  View<CellRank> cell_ranks;
  View<Slot> infeasible;
  View<Slot> waiting_at_exits;
  View<float> delays;  ///< Per metre. They replace the delay grid's heads.

  VRIMMEL_HD Counters& counters() const { return counter_cell[0]; }
  VRIMMEL_HD Slot& neighbour(Slot slot, int rank) const {
    return neighbours[list_index(slot, rank, kMaxNeighbours)];
  }
  VRIMMEL_HD MeshView route_mesh(const Goal& goal) const { return route_meshes.from(goal.mesh); }
  /// By triangle of the goal's route mesh. It is empty if all are 1.
  VRIMMEL_HD View<const float> ground_costs(const Goal& goal) const {
    return route_costs.size() > 0 ? route_costs.from(goal.mesh) : route_costs;
  }
  VRIMMEL_HD uint32_t access_class_of(Slot slot) const {
    return wall_grid.access_classes > 1 ? goals[agents.params[slot].goal].access_class : 0;
  }
  VRIMMEL_HD Place place_of(Slot slot) const {
    return {agents.body[slot].position, agents.nav[slot].triangle};
  }
  /// From one agent to another nearby, who may be on another level.
  VRIMMEL_HD Vec2 offset_to(Slot from, Slot to) const {
    return settings.atlas.offset(agents.body[from].position, agents.body[to].position);
  }
  VRIMMEL_HD Place anchor_of(Slot slot) const {
    return {agents.anchor[slot], agents.nav[slot].route_triangle};
  }
  VRIMMEL_HD Access access_at(const Goal& goal, int32_t triangle) const {
    if (!settings.journeys.timetables || !goal.on_graph) return Access::open;
    return portals::label_at(graphs, tables, goal, triangle).access();
  }
  VRIMMEL_HD Access access_of(Slot slot) const {
    if (!settings.journeys.timetables) return Access::open;
    return access_at(goals[agents.params[slot].goal], agents.nav[slot].route_triangle);
  }
  /// Whether the agent heads for a closed door or exit, because it must or because that is
  /// quickest.
  VRIMMEL_HD bool is_barred(Slot slot) const {
    if (!settings.journeys.timetables) return false;
    const Aim& aim = aims[person_at(slot)];
    return access_of(slot) != Access::open ||
           (aim.goal == agents.params[slot].goal + 1 && aim.waits != 0);
  }
  /// Whether a triangle of the route mesh is in an open area of a goal of areas.
  VRIMMEL_HD bool is_in_goal(const Goal& goal, int32_t triangle) const {
    if (!goal.on_graph) return maps.regions[goal.map + triangle].in_exit != 0;
    return portals::label_at(graphs, tables, goal, triangle).has(portals::Label::kInGoal);
  }
  VRIMMEL_HD portals::GraphRoutes graph_routes(const Goal& goal, portals::TableUse use = {}) const {
    View<const uint32_t> jams;
    if (use.kind >= portals::kWithJams)
      jams = jam_costs.from(size_t{use.kind - portals::kWithJams} * settings.routing.portals *
                            portals::kJamBins);
    return {route_meshes, graphs, tables, jams, goal, use};
  }
  /// The metres to a goal that has a map or tables. A wait at a closed door counts as a distance.
  VRIMMEL_HD float distance_to(const Goal& goal, Place anchor) const {
    const RouteEstimate route =
        goal.on_graph ? graph_routes(goal).from(anchor) : MapRoutes(maps, goal).from(anchor);
    return route.waits || !route.is_found() ? route.cost : route.remaining;
  }
  VRIMMEL_HD RouteHabit habit_of(Slot slot) const {
    return settings.routing.has_habits ? route_habits[person_at(slot)] : RouteHabit::usual;
  }
  /// The agent's index in the arrays that are indexed by id.
  VRIMMEL_HD uint32_t person_at(Slot slot) const {
    return static_cast<uint32_t>(agents.params[slot].id) - 1;
  }
  /// The id that tells an agent's group: its own or, if it has joined one, that of its model.
  VRIMMEL_HD uint32_t id_in_group(uint32_t id) const {
    return models.size() > 0 && models[id - 1] != 0 ? models[id - 1] : id;
  }
  /// An id for random draws, which stays the same when the rows of added agents are closed up.
  VRIMMEL_HD uint32_t lasting_id(AgentId id) const {
    const auto own = static_cast<uint32_t>(id);
    return given_ids.size() > 0 && given_ids[own - 1] != 0 ? given_ids[own - 1] : own;
  }
  VRIMMEL_HD Control control_of(Slot slot) const {
    return settings.has_controlled ? velocity_overrides[person_at(slot)].is_set : Control::none;
  }
  /// The agent's own speed, or that of its velocity override if that is higher.
  VRIMMEL_HD float top_speed_of(Slot slot) const {
    const float own = agents.params[slot].speed;
    return velocity_overrides.size() == 0
               ? own
               : greater(own, length(velocity_overrides[person_at(slot)].velocity));
  }
  /// The slot of an agent that a pass of this step has noted in `slots_by_id`, or kNoIndex if the
  /// agent is absent.
  VRIMMEL_HD Slot slot_of(uint32_t person) const {
    const Slot slot = slots_by_id[person];
    return slot < counters().slots && person_at(slot) == person ? slot : kNoIndex;
  }
  VRIMMEL_HD journeys::WaitMode wait_mode_of(Slot slot) const {
    return settings.journeys.trips ? wait_states[slot].mode : journeys::WaitMode::free;
  }
  VRIMMEL_HD bool is_asleep(Slot slot) const {
    return allows_sleep && sleep[slot] == Sleep::kAsleep;
  }
  /// False for an agent that has arrived, or that keeps a place.
  VRIMMEL_HD bool follows_route(Slot slot) const {
    using journeys::WaitMode;
    const WaitMode mode = wait_mode_of(slot);
    return agents.nav[slot].status == Status::walking && mode != WaitMode::paused &&
           mode != WaitMode::settled && mode != WaitMode::in_line && mode != WaitMode::closing_up;
  }
  /// False if the edge between two triangles of a route mesh is a door that bars the way.
  VRIMMEL_HD bool may_step(const portals::GraphRoutes& routes, int32_t from, int32_t to) const {
    const uint32_t node = settings.journeys.timetables ? routes.node_between(from, to) : kNoIndex;
    return node == kNoIndex ||
           (routes.is_passable(node) &&
            (!settings.journeys.one_way_doors || routes.leads_across(routes.node(node))));
  }
  VRIMMEL_HD uint32_t door_of_landing(uint32_t landing) const {
    return static_cast<uint32_t>(doors.size()) - settings.landings + landing;
  }
  /// The node at the centre of a landing's cabin, or kNoIndex if the goal's agents cannot ride.
  VRIMMEL_HD uint32_t lift_node(const Goal& goal, uint32_t landing) const {
    return graphs.lift_nodes[size_t{goal.graph} * settings.landings + landing];
  }
  /// Whether a door is closed to an agent that faces this wall of the door grid.
  VRIMMEL_HD bool is_closed_to(Slot slot, uint32_t door, const Wall& wall) const {
    const DoorSide side = side_of_door(door_grid, door, wall);
    if (door < door_of_landing(0)) {
      return doors[door].is_closed != 0 ||
             (settings.journeys.one_way_doors && door_rules[door].closed_side == side &&
              control_of(slot) < Control::exact);
    }
    const uint32_t landing = door - door_of_landing(0);
    const lifts::Ride ride = lifts.rides[person_at(slot)];
    const bool may_pass = side == DoorSide::left
                              ? ride.phase == lifts::RidePhase::admitted && ride.landing == landing
                              : ride.phase == lifts::RidePhase::alighting;
    return !may_pass || !lifts.cars[lifts.landings[landing].lift].is_open_at(landing);
  }
  VRIMMEL_HD journeys::Trip& trip_of(Slot slot) const { return itineraries.trips[person_at(slot)]; }
};

// A pass has `count(world)` items and a `run(world, item)` for each. It may have a
// `prefetch_inputs(world, soon, later)`, in which a CPU prefetches for two items that are yet to
// come.

struct EachAgent {
  VRIMMEL_HD static uint32_t count(const World& world) { return world.counters().slots; }
};

/// Has no items once the run has finished. For passes that move agents, and their costly inputs.
struct EachMovingAgent {
  VRIMMEL_HD static uint32_t count(const World& world) {
    return world.counters().finished != 0 ? 0 : world.counters().slots;
  }
};

/// Executors skip the agents that are asleep. A pass over lanes may still run for some of them, and
/// must then give the results that passes/sleep.hpp gives them.
struct EachAwakeAgent : EachMovingAgent {};

template <class Model>
using EachAgentOf = std::conditional_t<Model::kMaySleep, EachAwakeAgent, EachMovingAgent>;

template <class Work>
inline constexpr bool kSkipsSleepers = std::is_base_of_v<EachAwakeAgent, Work>;

struct Once {
  VRIMMEL_HD static uint32_t count(const World& /*world*/) { return 1; }
};

}  // namespace vrimmel
