// The step, written once over an executor. An executor supplies:
//
//   allocate<T>(size), a Buffer<T>   memory where the step runs, not initialised
//   release(buffer)                  frees it, once no work that is under way needs it
//   upload, download, zero           copies, and clearing
//   scan_cells(world, bound)         CountCells, the cells' starts, and open_step()
//   gather_by_cell                   GatherByCell
//   for_each<Pass>(world, bound)     Pass::run for each item; the host knows count <= bound
//   for_each_batch<Pass>             the same for a pass over lanes
//   find_neighbours                  FindNeighbours, or anything with the same result
//   find_neighbours_of_woken         FindNeighboursOfWoken, likewise
//   choose_velocities<Model>         ChooseVelocity and ChooseLeastViolation, likewise
//   submit()                         starts the work given so far, which a GPU may have kept back
//   beside(work), join()             on a GPU, work that later calls do not wait for until join()
//   is_serial()                      whether one thread runs every item
//   send, receive<T>()               a copy to the host that later work need not wait for
//   timed(pass, work), seconds()     the time spent in each pass
//   start_stopwatch, stopwatch       the time spent in all
//
// Nothing in a step allocates, or waits for the executor.
#pragma once

#include <algorithm>
#include <utility>

#include "models/models.hpp"
#include "passes/avoid.hpp"
#include "passes/bin.hpp"
#include "passes/choose_aim.hpp"
#include "passes/controlled.hpp"
#include "passes/door_priority.hpp"
#include "passes/doors.hpp"
#include "passes/edits.hpp"
#include "passes/enter.hpp"
#include "passes/exit_load.hpp"
#include "passes/give_way.hpp"
#include "passes/jams.hpp"
#include "passes/keep_apart.hpp"
#include "passes/large_bodies.hpp"
#include "passes/levels.hpp"
#include "passes/lift_cars.hpp"
#include "passes/lift_choice.hpp"
#include "passes/lift_riders.hpp"
#include "passes/measure.hpp"
#include "passes/move.hpp"
#include "passes/neighbours.hpp"
#include "passes/obstacles.hpp"
#include "passes/parties.hpp"
#include "passes/perceive.hpp"
#include "passes/route.hpp"
#include "passes/sleep.hpp"
#include "passes/standoff.hpp"
#include "passes/steer.hpp"
#include "passes/steer_flocks.hpp"
#include "passes/velocity_overrides.hpp"
#include "passes/waiting.hpp"
#include "passes/walls.hpp"
#include "passes/without_neighbours.hpp"
#include "step/backend.hpp"
#include "step/storage.hpp"

namespace vrimmel {

template <class Executor>
class Schedule {
 protected:
  template <class... Arguments>
  explicit Schedule(const Arguments&... arguments) : executor_(arguments...) {}

  template <class Model>
  void run_with(Pass pass) {
    using OnRoute = typename Model::OnRoute;
    const steering::Needs& needs = world_.settings.steering;
    const bool has_trips = world_.settings.journeys.trips;
    switch (pass) {
      case Pass::bin:
        return bin();
      case Pass::measure:
        return measure();
      case Pass::neighbours:
        if (std::exchange(ahead_, Ahead::nothing) == Ahead::nothing) list_neighbours();
        if (world_.settings.lists_neighbours) return;
        return executor_.template for_each_batch<MeasureOverlaps>(world_, bound());
      case Pass::walls:
        return sense_walls<typename Model::AtWalls>();
      case Pass::sight:
        return sight();
      case Pass::journey:
        return journey();
      case Pass::route:
        return route<OnRoute>();
      case Pass::perceive:
        if (needs.has_program) executor_.template for_each<GatherPoses>(world_, bound());
        if (world_.settings.has_controlled)
          executor_.template for_each<AnnounceControlled>(world_, bound());
        if (needs.flocks) executor_.template for_each_batch<SumFlocks>(world_, bound());
        return;
      case Pass::steer:
        if (needs.flocks) executor_.template for_each_batch<SteerFlocks>(world_, bound());
        if (needs.more_than_flocks) executor_.template for_each<Steer>(world_, bound());
        if (has_trips || world_.itineraries.zone_factors.size() + world_.smoke.layers.size() > 0)
          executor_.template for_each<ApplySpeedFactors>(world_, bound());
        if (world_.settings.model == WalkingModel::pedestrian) give_way();
        if (has_seams()) executor_.template for_each<WalkOnSlopes>(world_, bound());
        if (world_.velocity_overrides.size() > 0)
          executor_.template for_each<ApplyVelocityOverrides>(world_, bound());
        return;
      case Pass::avoid:
        executor_.template choose_velocities<Model>(world_, bound());
        if (world_.allows_sleep) executor_.template for_each<StayPut>(world_, bound());
        return;
      case Pass::overlaps:
        return correct_moves(OnRoute::kCorrectsPositions);
      case Pass::move:
        return move<OnRoute>();
      case Pass::enter:
        return enter();
    }
  }

  void bin() {
    are_slots_noted_ = false;
    if (ahead_ != Ahead::under_way) {
      ahead_ = Ahead::nothing;
      return sort();
    }
    if constexpr (Executor::kIsGpu) take_up_look_ahead();
  }

  /// See Backend::look_ahead(). The sort only reads the agents and writes to `unsorted`, so with
  /// its own copy of the counters it leaves the state as it is.
  void begin_look_ahead() {
    if (ahead_ == Ahead::under_way) return;
    executor_.template for_each<CopyCountersAhead>(world_, 1);
    std::swap(world_.counter_cell, world_.counters_ahead);
    executor_.beside([&] {
      sort();
      list_neighbours();
    });
    std::swap(world_.counter_cell, world_.counters_ahead);
    swap_columns();
    ahead_ = Ahead::under_way;
  }

  void take_up_look_ahead() {
    executor_.join();
    ahead_ = Ahead::taken_up;
    swap_columns();
    executor_.template for_each<TakeUpSort>(world_, 1);
    if (late_routes_.size() == 0) return;
    world_.route_updates = std::exchange(late_routes_, {});
    executor_.template for_each<SortRouteUpdates>(world_, world_.route_updates.size());
    world_.route_updates = {};
  }

  /// Must come before any change to the agents or to the rules for their neighbours.
  void drop_look_ahead() {
    if constexpr (Executor::kIsGpu) {
      if (ahead_ == Ahead::under_way) executor_.join();
    }
    ahead_ = Ahead::nothing;
    late_routes_ = {};
  }

  /// Velocities that a program sets, and obstacles that it adds, may move any agent.
  void decide_on_sleep() {
    world_.allows_sleep =
        world_.sleep.size() > 0 && world_.velocity_overrides.size() == 0 && !has_obstacles();
  }

  void swap_columns() {
    std::swap(world_.agents, world_.unsorted);
    reuse_unsorted(world_);
  }

  void sort() {
    const CellGrid grid = grid_for(bound(), extent_, world_.settings);
    // Copying an equal grid could change its padding, and a GPU's queue compares worlds by bytes.
    if (grid.size != world_.grid.size) world_.grid = grid;
    world_.subcell_starts = world_.cell_starts.from(size_t{grid.size} + 1);
    executor_.scan_cells(world_, bound());
    swap_columns();
    if (bound() >= grid.crowded) executor_.template for_each<SortSubcells>(world_, bound());
    executor_.gather_by_cell(world_, bound());
  }

  void list_neighbours() {
    if (!world_.settings.lists_neighbours) return;
    if (world_.allows_sleep) executor_.template for_each<FallAsleep>(world_, bound());
    executor_.find_neighbours(world_, bound());
    if (!world_.allows_sleep) return;
    executor_.template for_each<WakeNeighbours>(world_, bound());
    executor_.find_neighbours_of_woken(world_, bound());
    executor_.template for_each<SenseNothing>(world_, bound());
  }

  template <class Model>
  void sense_walls() {
    executor_.template for_each<SenseWalls<Model>>(world_, bound());
    if (has_obstacles()) executor_.template for_each<SenseObstacles<Model>>(world_, bound());
    if (world_.doors.size() > 0) executor_.template for_each<SenseDoors>(world_, bound());
  }

  void sight() {
    if (!world_.settings.lists_neighbours) return;
    executor_.template for_each<DropHiddenNeighbours>(world_, bound());
    if (has_seams()) executor_.template for_each<SeeAcrossSeams>(world_, bound());
    if (world_.settings.has_invisible)
      executor_.template for_each<DropInvisibleNeighbours>(world_, bound());
    if (world_.settings.large_radius == 0.0F) return;
    executor_.template for_each<AnnounceLargeBodies>(world_, bound());
    executor_.template for_each<ListLargeBodies>(world_, bound());
  }

  void correct_moves(bool corrects_overlaps) {
    const StepSettings& settings = world_.settings;
    if (settings.steering.solids) executor_.template for_each_batch<KeepApart>(world_, bound());
    if (corrects_overlaps) executor_.template for_each_batch<CorrectOverlaps>(world_, bound());
    if (world_.allows_sleep) executor_.template for_each<ComeToRest>(world_, bound());
    if (settings.journeys.held_places) executor_.template for_each<HoldPlaces>(world_, bound());
    if (settings.has_controlled) executor_.template for_each<DriveControlled>(world_, bound());
    if (has_obstacles()) executor_.template for_each<KeepOutOfObstacles>(world_, bound());
  }

  void journey() {
    const journeys::Needs& needs = world_.settings.journeys;
    if (!needs.trips) return;
    const auto service_points = static_cast<uint32_t>(world_.itineraries.service_points.size());
    executor_.template for_each<AdvanceTrip>(world_, bound());
    if (const size_t areas = world_.itineraries.waiting_areas.size(); areas > 0)
      executor_.template for_each<AdmitToWaitingAreas>(world_, areas);
    if (needs.queues) executor_.template for_each<CallNext>(world_, service_points);
    if (needs.exit_load_steps == 0 || steps_launched_ % needs.exit_load_steps != 0) return;
    executor_.template for_each<ClearExitLoad>(world_, service_points);
    executor_.template for_each<CountExitLoad>(world_, bound());
    executor_.template for_each<SumExitLoad>(world_, service_points);
    executor_.template for_each<Reconsider>(world_, bound());
  }

  void choose_lifts() {
    if (!has_lifts() || steps_launched_ % world_.settings.routing.refresh_steps != 0) return;
    executor_.template for_each<ClearLiftQueues>(world_, world_.lifts.queues.size());
    executor_.template for_each<CountLiftQueues>(world_, bound());
    executor_.template for_each<ForecastLifts>(world_, world_.lifts.all.size());
    executor_.template for_each<ChooseLift>(world_, bound());
  }

  void choose_aims() {
    const RoutingNeeds& needs = world_.settings.routing;
    if (world_.delay_grid.tiles.size() == 0 || steps_launched_ % needs.refresh_steps != 0) return;
    if (steps_launched_ / needs.refresh_steps % 2 != 0)
      return executor_.template for_each<DropHiddenAims>(world_, bound());
    const size_t most_tiles = world_.delay_grid.crowded_tiles.size() - 1;
    executor_.template for_each<FindCrowdedTiles>(world_, bound());
    executor_.template for_each<CountHeads>(world_, bound());
    executor_.template for_each<HeadsToDelays>(world_, most_tiles * delays::kTileSide);
    if (world_.door_queues.size() > 0) {
      executor_.template for_each<ClearDoorQueues>(world_, world_.door_queues.size());
      executor_.template for_each<CountDoorQueues>(world_, bound());
    }
    if (needs.uses_maps) executor_.template for_each<ChooseAim<MapRoutes>>(world_, bound());
    if (needs.uses_paths) executor_.template for_each<ChooseAim<PathRoutes>>(world_, bound());
    if (needs.uses_graphs)
      executor_.template for_each<ChooseAim<portals::GraphRoutes>>(world_, bound());
    executor_.template for_each<ClearTiles>(world_, bound());
  }

  /// It follows all that reads the jams in this step, so they always match the host's tables.
  void estimate_jams() {
    const RoutingNeeds& needs = world_.settings.routing;
    if (world_.portal_traffic.size() == 0 || steps_launched_ % needs.jam_steps != 0) return;
    executor_.template for_each<ClearTraffic>(world_, world_.portal_traffic.size());
    executor_.template for_each<CountTraffic>(world_, bound());
    executor_.template for_each<UpdateJams>(world_, needs.portals);
  }

  template <class Model>
  void route() {
    if (world_.allows_sleep) executor_.template for_each<StandStill>(world_, bound());
    choose_lifts();
    choose_aims();
    if (world_.settings.routing.uses_graphs)
      executor_.template for_each<AimOnGraph>(world_, bound());
    estimate_jams();
    const size_t gatherings = world_.gatherings.size();
    if (gatherings > 0) {
      executor_.template for_each<SampleGatherings>(world_, bound());
      executor_.template for_each<CentreGatherings>(world_, gatherings);
    }
    executor_.template for_each<FollowRoute<Model>>(world_, bound());
    if (world_.detours.size() > 0)
      executor_.template for_each<FollowDetour<Model>>(world_, bound());
    if (gatherings > 0) executor_.template for_each<MakeRoom>(world_, bound());
    const journeys::Needs& needs = world_.settings.journeys;
    if (needs.parties) {
      executor_.template for_each<LocateParties>(world_, bound());
      executor_.template for_each<ChoosePartyCourse>(world_, bound());
      executor_.template for_each<TakePartyCourse>(world_, bound());
    }
    if (needs.trips) executor_.template for_each<ApplyWaitMode>(world_, bound());
    if (needs.queues && has_obstacles())
      executor_.template for_each<PassObstaclesInLine>(world_, bound());
    if (has_lifts()) {
      executor_.template for_each<UseLifts>(world_, bound());
      executor_.template for_each<RunLifts>(world_, world_.lifts.all.size());
    }
    if (!needs.priority_doors) return;
    executor_.template for_each<ClaimDoors>(world_, bound());
    executor_.template for_each<YieldAtDoors>(world_, bound());
  }

  void give_way() {
    const StepSettings& settings = world_.settings;
    if (settings.journeys.held_places) executor_.template for_each<TurnSideways>(world_, bound());
    if (settings.journeys.trips || settings.routing.has_bystanders)
      executor_.template for_each<GiveWay>(world_, bound());
    if (!FindStandoffs::is_due(settings, steps_launched_)) return;
    executor_.template for_each<FindStandoffs>(world_, bound());
    executor_.template for_each<TurnRound>(world_, bound());
    executor_.template for_each<ClearStandoffMarks>(world_, bound());
  }

  template <class Model>
  void move() {
    const bool has_caps = world_.settings.journeys.capped_doors;
    if (world_.settings.with_goal > 0 && steps_launched_ % world_.settings.progress_steps == 0)
      executor_.template for_each<CheckProgress>(world_, bound());
    if (has_caps) executor_.template for_each<BidForDoors<Model>>(world_, bound());
    executor_.template for_each<Move<Model>>(world_, bound());
    if (has_seams()) executor_.template for_each<CrossSeams<Model>>(world_, bound());
    if (has_lifts()) executor_.template for_each<MoveWithLifts>(world_, bound());
    if (has_caps) executor_.template for_each<ScheduleDoors>(world_, world_.doors.size());
    if (world_.exits.flow_limits.size() == 0) return;
    executor_.template for_each<LeaveInTurn>(world_, bound());
    executor_.template for_each<ScheduleExits>(world_, world_.exits.flow_limits.size());
  }

  void measure() {
    if (world_.settings.measuring.steps_per_frame == 0) return;
    executor_.template for_each<Observe>(world_, bound());
    executor_.template for_each<SampleProgress>(world_, bound());
    executor_.template for_each<RateMaps>(world_, bound());
    executor_.template for_each<SettleMaps>(world_, bound());
    executor_.template for_each<SumStripes>(world_, world_.measurements.areas.polygons.size());
    executor_.template for_each<CloseFrame>(world_, 1);
  }

  uint32_t due_by(uint32_t step) const {
    // NOLINTNEXTLINE(modernize-use-ranges): nvcc 12.0 cannot compile std::ranges::upper_bound.
    const auto after = std::upper_bound(due_steps_.begin(), due_steps_.end(), step);
    return static_cast<uint32_t>(after - due_steps_.begin());
  }

  void enter() {
    entrants_due_ = due_by(++steps_launched_);
    const uint32_t waiting = entrants_due_ - known_entered_;
    executor_.template for_each<FindEntryPlaces>(world_, waiting);
    executor_.template for_each<AppendEntrants>(world_, waiting);
    if (notes_slots_) note_slots();
    executor_.template for_each<CloseStep>(world_, 1);
  }

  void note_slots() {
    executor_.template for_each<NoteSlots>(world_, bound());
    are_slots_noted_ = true;
  }

  bool has_obstacles() const { return world_.obstacles.edges.size() > 0; }

  bool has_seams() const { return world_.levels.seams.walls.size() > 0; }

  bool has_lifts() const { return world_.settings.landings > 0; }

  /// The host's upper bound on the slots in use.
  uint32_t bound() const { return without_entry_ + entrants_due_ - known_gone_; }

  CellGrid grid_for(size_t crowd, Point extent, const StepSettings& settings) const {
    const float range = std::max({settings.neighbour_distance, entry_search_range(settings),
                                  settings.steering.longest_search});
    // A wrapped table mixes distant crowds in a CPU's SIMD lanes, such as sleepers and walkers.
    constexpr uint32_t kMostGrowth = Executor::kIsGpu ? 1 : 4;
    return choose_cell_grid(static_cast<uint32_t>(crowd), extent,
                            rounded(1.01F * range * kTicksPerMetre), search_, kMostGrowth);
  }

  Executor executor_;
  World world_{};
  Point extent_{};
  CellSearch search_ = CellSearch::adaptive;
  std::vector<uint32_t> due_steps_;
  uint32_t without_entry_ = 0;  ///< The agents that were present at the start, or were added.
  uint32_t steps_launched_ = 0;
  uint32_t entrants_due_ = 0;
  uint32_t known_entered_ = 0;  ///< At least this many of the first entrants have entered.
  uint32_t known_gone_ = 0;     ///< At least this many have left and given up their slots.
  /// Once a program has looked an agent up by id, each step notes the slots for its next call.
  bool notes_slots_ = false;
  bool are_slots_noted_ = false;
  enum class Ahead : uint8_t { nothing, under_way, taken_up } ahead_ = Ahead::nothing;
  View<const RouteUpdate> late_routes_;  ///< Those that came after the look-ahead had begun.
};

}  // namespace vrimmel
