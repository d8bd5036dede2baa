// Spawns the agents that are due (entrants), wherever there is space for them.
#pragma once

#include "core/random.hpp"
#include "neighbours/nearest.hpp"

namespace vrimmel {

/// The cells are from this step's sort, so the range allows for the move made since.
VRIMMEL_HD float entry_search_range(const StepSettings& settings) {
  return 2.0F * settings.greatest_radius + settings.greatest_entry_gap + settings.longest_move;
}

enum class Blocker : uint8_t { nobody, stays, passes };

VRIMMEL_HD Blocker blocker_at(const World& world, Place place, float radius) {
  const float range = entry_search_range(world.settings) * kTicksPerMetre;
  Blocker blocker = Blocker::nobody;
  for_slots_near(
      world, place.point, [range] { return range * range; },
      [&](Slot slot) {
        const Point position = world.agents.body[slot].position;
        const AgentParams params = world.agents.params[slot];
        if (blocker == Blocker::passes ||
            distance_between(place.point, position) >= radius + params.radius)
          return;
        const Status status = world.agents.nav[slot].status;
        if (status == Status::left || !in_sight(world.plan, place, position)) return;
        const bool stays = status != Status::walking ||
                           world.goals[params.goal].kind == GoalKind::none ||
                           world.wait_mode_of(slot) != journeys::WaitMode::free;
        blocker = stays ? Blocker::stays : Blocker::passes;
      });
  return blocker;
}

/// Whether a body fits at `to`, with no door between it and `from`.
VRIMMEL_HD bool is_clear_of_walls(const World& world, const Agent& agent, Point from, Point to) {
  const WallGridView& grid = world.wall_grid;
  const float radius = agent.params.radius;
  const WallCell cell = grid.cell_at(to, world.goals[agent.params.goal].access_class);
  for (uint32_t i = 0; i < cell.count && grid.near[cell.first + i].least_distance < radius; ++i) {
    const Wall& wall = grid.walls[grid.near[cell.first + i].wall];
    if (length(seen_from(wall, to).nearest()) < radius) return false;
  }
  bool meets_door = false;
  if (world.doors.size() > 0)
    for_doors_crossed(world.door_grid, from, to, [&](uint32_t, const Wall&) { meets_door = true; });
  return !meets_door;
}

/// The entrant whose start position is tried in this attempt: first the agent's own, then those of
/// random entrants from the same source that use the same route mesh.
VRIMMEL_HD uint32_t spot_to_try(const World& world, uint32_t index, uint32_t attempt) {
  const Entrant& entrant = world.entrants[index];
  if (attempt == 0 || entrant.peer_count == 0) return index;
  const uint64_t draw = hash_with(hash_with(world.counters().step, index), attempt);
  const uint32_t peer =
      world.entrant_lists[entrant.first_peer + static_cast<uint32_t>(draw) % entrant.peer_count];
  const bool is_alike = world.goals[world.entrants[peer].agent.params.goal].mesh ==
                        world.goals[entrant.agent.params.goal].mesh;
  return is_alike ? peer : index;
}

/// Finds a spawn position. An entrant waits for a passing agent, and spawns beside a standing one.
VRIMMEL_HD EntryPlace place_to_enter(const World& world, uint32_t index) {
  constexpr uint32_t kSpotsOfSource = 5;
  constexpr int kTriesBeside = 40;
  constexpr Vec2 kGoldenTurn{-0.7373689F, 0.6754903F};
  const Entrant& entrant = world.entrants[index];
  const Agent& agent = entrant.agent;
  // The members of a party have points beside one another, and keep to them for a while.
  const bool keeps_spot =
      world.settings.journeys.parties &&
      world.itineraries.parties[static_cast<uint32_t>(agent.params.id) - 1].size > 0 &&
      world.counters().step < entrant.step + 2 * world.settings.patience_steps;
  const uint32_t spots = entrant.peer_count > 0 && !keeps_spot ? kSpotsOfSource : 1;
  VRIMMEL_NO_UNROLL
  for (uint32_t attempt = 0; attempt < spots; ++attempt) {
    const uint32_t spot = spot_to_try(world, index, attempt);
    const Agent& there = world.entrants[spot].agent;
    const Place centre{there.body.position, there.nav.triangle};
    // Only the last spot is searched around, along a spiral that begins anywhere.
    const int tries = attempt + 1 == spots ? kTriesBeside : 1;
    const uint64_t turn = hash_with(world.counters().step, index);
    Vec2 way = unit(Vec2{unit_float(turn) - 0.5F, unit_float(scrambled(turn)) - 0.5F}) *
               agent.params.radius;
    VRIMMEL_NO_UNROLL
    for (int i = 0; i < tries; ++i, way = out_of_frame(kGoldenTurn, way)) {
      const Point point = shifted(centre.point, way * square_root(static_cast<float>(i)));
      const WalkEnd end = walk(world.plan, centre, point);
      if (i > 0 && (!end.reached() || !is_clear_of_walls(world, agent, centre.point, point)))
        continue;
      const Blocker blocker =
          blocker_at(world, {point, end.triangle}, agent.params.radius + entrant.gap);
      if (blocker == Blocker::nobody) return {{point, end.triangle}, spot};
      if (blocker == Blocker::passes) break;
    }
  }
  return {{agent.body.position, kNone}, index};
}

/// Keeps the entrants of one step from overlapping. Each claims its cell, and the highest claim
/// wins. A claim's high bits are the step number, so the table needs no clearing.
class EntryClaims {
 public:
  VRIMMEL_HD EntryClaims(const World& world, uint32_t index)
      : world_(world), index_(index), entry_(world.entry_places[index]) {
    const StepSettings& settings = world.settings;
    const int32_t size =
        rounded((2.0F * settings.greatest_radius + settings.greatest_entry_gap) * kTicksPerMetre);
    const auto cell_of = [size](int32_t ticks) {
      return static_cast<uint32_t>(ticks + kMaxCoordinate) / static_cast<uint32_t>(size + 1);
    };
    cell_ = {cell_of(entry_.place.point.x), cell_of(entry_.place.point.y)};
    // An explicit start that is free always wins: earlier entrants there have already entered.
    const Entrant& entrant = world.entrants[index];
    is_given_ = entrant.peer_count == 0 && entry_.place.point == entrant.agent.body.position;
    own_ = uint64_t{world.counters().step + 1} << 32U | (is_given_ ? ~index : ~index & kIndexBits);
  }

  VRIMMEL_HD void claim() const { atomic_max(claim_at(0, 0), own_); }

  VRIMMEL_HD bool is_granted() const {
    if (is_given_) return true;
    if (claim_at(0, 0) != own_) return false;
    const Entrant& entrant = world_.entrants[index_];
    VRIMMEL_NO_UNROLL
    for (int around = 0; around < 9; ++around) {
      const uint64_t claim = claim_at(around % 3 - 1, around / 3 - 1);
      if (claim <= own_) continue;
      const uint32_t other = ~static_cast<uint32_t>(claim) & kIndexBits;
      const float apart =
          entrant.agent.params.radius + world_.entrants[other].agent.params.radius + entrant.gap;
      if (distance_between(entry_.place.point, world_.entry_places[other].place.point) < apart)
        return false;
    }
    return true;
  }

 private:
  static constexpr uint32_t kIndexBits = ~0U >> 1U;

  VRIMMEL_HD uint64_t& claim_at(int32_t right, int32_t up) const {
    const uint64_t hash = hash_with(hash_with(0, cell_.x + right), cell_.y + up);
    return world_.entry_claims[hash & (world_.entry_claims.size() - 1)];
  }

  const World& world_;
  uint32_t index_;
  EntryPlace entry_;
  Pair<uint32_t> cell_;
  bool is_given_;
  uint64_t own_;
};

/// The items are the entrants from the first that waits to the last that is due by the step's end.
struct EachEntrant {
  VRIMMEL_HD static uint32_t count(const World& world) {
    const Counters& counters = world.counters();
    if (counters.finished != 0) return 0;
    // A search in steps that double, because few are due at once.
    const View<const Entrant> rest = world.entrants.from(counters.first_waiting);
    const auto are_due = [&](size_t first) {
      return first <= rest.size() && rest[first - 1].step <= counters.step + 1;
    };
    size_t stride = 1;
    while (are_due(2 * stride)) stride *= 2;
    size_t due = 0;
    for (; stride > 0; stride /= 2) due += are_due(due + stride) ? stride : 0;
    return static_cast<uint32_t>(due);
  }
};

struct FindEntryPlaces : EachEntrant {
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    const uint32_t index = world.counters().first_waiting + item;
    const Entrant& entrant = world.entrants[index];
    world.entry_places[index] = {{{0, 0}, kNone}, index};
    if (world.entry_step[index] != 0) return;
    Counters& counters = world.counters();
    atomic_max(counters.longest_entry_delay, counters.step + 1 - entrant.step);
    for (uint32_t i = 0; i < entrant.ahead_count; ++i) {
      if (world.entry_step[world.entrant_lists[entrant.first_ahead + i]] == 0) return;
    }
    world.entry_places[index] = place_to_enter(world, index);
    if (world.entry_places[index].place.triangle != kNone) EntryClaims(world, index).claim();
  }
};

struct AppendEntrants : EachEntrant {
  VRIMMEL_HD static void run(const World& world, uint32_t item) {
    const uint32_t index = world.counters().first_waiting + item;
    const EntryPlace entry = world.entry_places[index];
    if (entry.place.triangle == kNone || !EntryClaims(world, index).is_granted()) return;
    Agent agent = world.entrants[index].agent;
    agent.body.position = entry.place.point;
    agent.nav.triangle = entry.place.triangle;
    if (entry.spot != index) {
      const Agent& peer = world.entrants[entry.spot].agent;
      agent.body.velocity = unit(peer.body.velocity) * length(agent.body.velocity);
      agent.anchor = peer.anchor;
      agent.nav.route_triangle = peer.nav.route_triangle;
      agent.nav.wants_route = world.goals[agent.params.goal].has_path ? 1 : 0;
    }
    // At walking speed, it would press into those who wait at the closed door on its way.
    if (world.access_at(world.goals[agent.params.goal], agent.nav.route_triangle) != Access::open)
      agent.body.velocity = {0.0F, 0.0F};
    Counters& counters = world.counters();
    world.entry_step[index] = counters.step + 1;
    put_agent(world.agents, atomic_add(counters.slots, 1), agent);
  }
};

struct CloseStep : Once {
  VRIMMEL_HD static void run(const World& world, uint32_t /*item*/) {
    Counters& counters = world.counters();
    if (counters.finished != 0) return;
    ++counters.step;
    counters.finished =
        world.settings.ends_on_arrival && counters.arrived == world.settings.with_goal ? 1 : 0;
    // first_waiting only serves to shrink launches, so it may lag behind a burst.
    constexpr int kMostAtOnce = 256;
    for (int i = 0; i < kMostAtOnce && counters.first_waiting < world.entrants.size() &&
                    world.entrants[counters.first_waiting].step <= counters.step &&
                    world.entry_step[counters.first_waiting] != 0;
         ++i) {
      ++counters.first_waiting;
    }
  }
};

}  // namespace vrimmel
