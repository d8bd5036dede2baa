// The passes of a plain `orca` step from FindNeighbours to ChooseVelocity, as one kernel. An
// agent's results stay in shared memory, and go to global memory only if a later pass needs them.
#pragma once

#include "cuda/fusion.hpp"

namespace vrimmel {

/// A SingleAgent whose neighbours and own records lie in the memory of its finished search.
class ResidentAgent : public SingleAgent {
 public:
  VRIMMEL_HD ResidentAgent(Slot slot, ShortlistSearch& search)
      : SingleAgent(afresh(slot)), search_(&search) {}

  VRIMMEL_HD Slot slot() const { return slots(); }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): passes know the batch type.
  VRIMMEL_HD Int neighbours(const World& /*world*/, int rank) const {
    return static_cast<Int>(search_->spare(rank));
  }
  template <class Record>
  VRIMMEL_HD std::array<Int, 4> neighbour_words(const World& world, View<Record> records,
                                                int rank) const {
    return words(records, neighbours(world, rank));
  }
  template <class Record>
  VRIMMEL_HD std::array<Int, 4> own_words(View<Record> records) const {
    if constexpr (constexpr int kAt = kPlaceOf<Record>; kAt == 0) {
      return SingleAgent::own_words(records);
    } else {
      return std::bit_cast<std::array<Int, 4>>(
          std::array{search_->spare(kAt), search_->spare(kAt + 1), search_->spare(kAt + 2),
                     search_->spare(kAt + 3)});
    }
  }

  template <class Record>
  VRIMMEL_HD void keep(Record record) const {
    const auto parts = std::bit_cast<std::array<Slot, 4>>(record);
    VRIMMEL_UNROLL
    for (int i = 0; i < 4; ++i) search_->spare(kPlaceOf<Record> + i) = parts[i];
  }
  template <class Record>
  VRIMMEL_HD void write_back(View<Record> records) const {
    store_words(records, own_words(records));
  }

  VRIMMEL_HD void read_list(const World& world) const {
    VRIMMEL_UNROLL
    for (int rank = 0; rank < kMaxNeighbours; ++rank)
      search_->spare(rank) = world.neighbour(slot(), rank);
  }
  VRIMMEL_HD void write_list(const World& world) const {
    VRIMMEL_UNROLL
    for (int rank = 0; rank < kMaxNeighbours; ++rank)
      world.neighbour(slot(), rank) = search_->spare(rank);
  }

 private:
  /// The records follow the list. Those with 0 are not resident.
  template <class Record>
  static constexpr int kPlaceOf = std::is_same_v<Record, Surroundings>       ? kMaxNeighbours
                                  : std::is_same_v<Record, PreferredHeading> ? kMaxNeighbours + 4
                                  : std::is_same_v<Record, PreferredSpeed>   ? kMaxNeighbours + 8
                                                                             : 0;

  ShortlistSearch* search_;
};

/// Each stage makes a new ResidentAgent, so that it holds no registers for the stages before it.
struct OrcaPasses : EachMovingAgent {
  /// Otherwise an agent depends on what these passes find for its neighbours.
  static bool suit(const World& world) {
    return world.settings.least_radius == world.settings.greatest_radius &&
           !world.settings.steering.has_avoidance_params && world.wall_grid.access_classes == 1;
  }

  VRIMMEL_HD static void run(const World& world, Slot slot) {
    ShortlistSearch search(world, slot);
    if (!search.run(world, [&](int rank, Slot other) { search.spare(rank) = other; })) {
      FindNeighbours::run_exactly(world, afresh(slot));
      ResidentAgent(slot, search).read_list(world);
    }
    if (sense_walls(world, {slot, search})) {
      list_visible(world, afresh(slot));
      ResidentAgent(slot, search).read_list(world);
    }
    follow_route(world, {slot, search});
    StepConstraints<float> all;
    if (!ChooseVelocity<Orca>::choose(world, ResidentAgent(slot, search), all).feasible)
      list_as_infeasible(world, {slot, search});
  }

 private:
  /// Returns whether a wall hides one of the neighbours.
  VRIMMEL_HD static bool sense_walls(const World& world, const ResidentAgent& agent) {
    const Surroundings around = SenseWalls<Orca>::sense(world, agent.slot());
    agent.keep(around);
    if (around.wall_planes > 0) world.surroundings[agent.slot()] = around;
    if (!DropHiddenNeighbours::may_hide(world, around)) return false;
    const Place place = world.place_of(afresh(agent.slot()));
    VRIMMEL_NO_UNROLL
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      if (!DropHiddenNeighbours::is_visible(world, place, agent.neighbours(world, rank),
                                            around.clearance))
        return true;
    }
    return false;
  }

  /// As find_nearest(), but without its short cut for crowded cells, which takes more registers.
  VRIMMEL_HD static void list_visible(const World& world, Slot slot) {
    const Place place = world.place_of(slot);
    NearestSoFar nearest(slot, range_squared(world.settings));
    for_slots_near(
        world, place.point, [&] { return nearest.bound(); },
        [&](Slot other) {
          const Point position = world.agents.body[other].position;
          nearest.offer(world, other, separation_squared(place.point, position),
                        [&](Slot /*other*/) { return in_sight(world.plan, place, position); });
        });
    nearest.store(world);
  }

  VRIMMEL_HD static void follow_route(const World& world, const ResidentAgent& agent) {
    const Goal& goal = world.goals[world.agents.params[agent.slot()].goal];
    if (goal.is_point()) agent.write_list(world);  // For goal_is_taken().
    const Preferred preferred = FollowRoute<Orca>::follow_route(world, agent.slot());
    if (goal.is_routed()) world.preferred_headings[agent.slot()] = preferred.heading;  // For Move.
    agent.keep(preferred.heading);
    agent.keep(preferred.speed);
  }

  VRIMMEL_HD static void list_as_infeasible(const World& world, const ResidentAgent& agent) {
    world.infeasible[atomic_add(world.counters().infeasible, 1)] = agent.slot();
    agent.write_list(world);
    agent.write_back(world.surroundings);
    agent.write_back(world.preferred_headings);
    agent.write_back(world.preferred_speeds);
  }
};

struct OrcaKernel : ThreadPerItem<OrcaPasses> {
  /// As many as fit on a multiprocessor for the kernels that it replaces.
  static constexpr int kLeastBlocks = 6;
};

}  // namespace vrimmel
