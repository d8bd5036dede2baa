// For most agents the scalar passes are trivial: no wall is near, or the move stays within one
// triangle. A fast path handles those agents in SIMD, with exactly the pass's result. It returns a
// mask of the remaining lanes, for which the scalar pass then runs.
#pragma once

#include "cpu/route_lanes.hpp"
#include "models/models.hpp"
#include "passes/move.hpp"
#include "passes/neighbours.hpp"
#include "passes/walls.hpp"

namespace vrimmel::VRIMMEL_ISA {

/// Handles agents in a cell that has no walls listed.
template <class Model>
VRIMMEL_HD Mask fast_path(SenseWalls<Model> /*pass*/, const World& world, Slot first) {
  const WallGridView& grid = world.wall_grid;
  if (grid.access_classes > 1) return Mask(true);
  VRIMMEL_UNROLL
  for (size_t ahead = first + 2 * kListBlock; ahead < first + 2 * kListBlock + kLanes; ahead += 4) {
    prefetch_read(world.agents.body.data() + ahead);
    prefetch_read(world.surroundings.data() + ahead);
  }
  const auto body = load_adjacent_records(&world.agents.body[first]);
  const Int bit = wall_cell_bit<Int>({body[0] >> grid.cell_shift, body[1] >> grid.cell_shift},
                                     grid.listed.size());
  const Int is_listed = WideBatch<Order::adjacent>::each(
      bit, [&](uint32_t one) { return int32_t{grid.is_listed(one)}; });
  const Quad open = std::bit_cast<Quad>(Surroundings{grid.reach, 0, {}});
  VRIMMEL_UNROLL
  for (size_t lane = 0; lane < kLanes; ++lane)
    reinterpret_cast<Quad*>(&world.surroundings[first])[lane] = open;
  return is_listed == 1;
}

/// Follows the fast path for the `count` agents in `slots`, whose cells may have walls. It handles
/// those that need no half-plane, leaves the others in the list, and returns their number.
template <class Model>
VRIMMEL_HD uint32_t measure_clearances(const World& world, Slot* slots, uint32_t count) {
  const WallGridView& grid = world.wall_grid;
  if (grid.access_classes > 1 || world.velocity_overrides.size() > 0) return count;
  // The table is far too large for the cache, and a long burst of prefetches is partly dropped.
  constexpr uint32_t kAhead = 32;
  for (uint32_t i = 0; i < std::min(kAhead, count); ++i)
    SenseWalls<Model>::prefetch_inputs(world, 0, slots[i]);
  for (uint32_t i = 0; i < count; ++i) {
    if (i + kAhead < count) SenseWalls<Model>::prefetch_inputs(world, 0, slots[i + kAhead]);
    const Point at = grid.cell_of(world.agents.body[slots[i]].position, 0);
    const WallCell& cell = grid.cells[wall_cell_slot(grid.cells, at)];
    world.surroundings[slots[i]].near = {cell.first, cell.count, cell.has_single_wall};
    prefetch_read(grid.near.data() + cell.first);
  }
  uint32_t kept = 0;
  uint32_t done = 0;
  for (; done + kLanes <= count; done += kLanes) {
    const WideBatch<Order::listed> batch(load_lanes<Int>(slots + done), kLanes);
    const Pair<Int> position = own_bodies(batch, world.agents.body).position;
    const auto params = batch.own_words(world.agents.params);
    const auto around = own_surroundings(world, batch);
    const Float reach = Model::wall_reach(world.settings, as_float(params[1]), as_float(params[2]));
    Float clearance = grid.reach;
    for_listed_walls(
        grid, around.first_near, around.near_count, [&] { return greater(reach, clearance); },
        [&](const WallOf<Int, Float>& wall, Mask is_wanted) {
          const WallInSightOf<Float> seen = seen_from(wall, position);
          clearance = select(is_wanted && seen.height >= 0.0F,
                             lesser(clearance, length(seen.nearest())), clearance);
        });
    batch.store([&](Slot slot, float metres) { world.surroundings[slot].clearance = metres; },
                clearance);
    kept += store_marked(slots + kept, clearance < reach, batch.slots());
  }
  while (done < count) slots[kept++] = slots[done++];
  return kept;
}

/// Handles agents whose neighbours are all nearer than any wall, or that have only one wall near.
VRIMMEL_HD Mask fast_path(DropHiddenNeighbours /*pass*/, const World& world, Slot first) {
  const auto around = load_adjacent_records(&world.surroundings[first]);
  const Float clearance = as_float(around[0]);
  const Mask by_walls = clearance < world.settings.neighbour_distance &&
                        (around[3] & std::bit_cast<Point>(NearWalls{.has_single_wall = 1}).y) == 0;
  if (!any(by_walls)) return by_walls;
  prefetch_neighbours(world, first + 2 * kListBlock, kMaxNeighbours - 1);
  const auto own = load_adjacent_records(&world.agents.body[first]);
  const Int last = load_lanes<Int>(&world.neighbour(first, kMaxNeighbours - 1));
  const auto theirs = load_records(world.agents.body.data(), last);
  const Float open = clearance * kTicksPerMetre;
  const Mask is_full = !(last == lane_numbers() + static_cast<int32_t>(first));
  return by_walls && !(is_full && separation_squared<Int>({own[0], own[1]},
                                                          {theirs[0], theirs[1]}) < open * open);
}

/// A conservative holds() in floats: false wherever rounding could have decided the result.
VRIMMEL_HD Mask surely_holds(MeshView mesh, Int triangles, Pair<Int> point) {
  const Spilled<Int> indices(triangles);
  const auto front = load_parts(mesh.data(), indices, 0);
  const auto back = load_parts(mesh.data(), indices, 16);
  const Pair<Float> a{to_float(front[0] - point.x), to_float(front[1] - point.y)};
  const Pair<Float> b{to_float(front[2] - point.x), to_float(front[3] - point.y)};
  const Pair<Float> c{to_float(back[0] - point.x), to_float(back[1] - point.y)};
  const auto turns_left = [](Pair<Float> from, Pair<Float> to) __attribute__((always_inline)) {
    // Each product is off by less than 2e-7 of itself.
    const Float product = from.x * to.y;
    return product - from.y * to.x > magnitude(product) * 1e-6F;
  };
  return turns_left(a, b) && turns_left(b, c) && turns_left(c, a);
}

/// Handles agents that touch no wall, stay in their triangles, and cannot arrive in this step.
template <class Model>
VRIMMEL_HD Mask fast_path(Move<Model> /*pass*/, const World& world, Slot first) {
  if (world.doors.size() > 0) return Mask(true);
  // The hardware prefetcher does not keep up with so many streams.
  VRIMMEL_UNROLL
  for (size_t lane = 0; lane < kLanes; lane += 4) {
    const size_t ahead = size_t{first} + kListBlock + lane;
    prefetch_read(world.agents.body.data() + ahead);
    prefetch_read(world.agents.nav.data() + ahead);
    prefetch_read(world.agents.params.data() + ahead);
    prefetch_read(world.proposals.data() + ahead);
  }
  const auto body = load_adjacent_records(&world.agents.body[first]);
  const auto nav = load_adjacent_records(&world.agents.nav[first]);
  const auto params = load_adjacent_records(&world.agents.params[first]);
  const auto proposal = load_adjacent_records(&world.proposals[first]);
  const Pair<Int> from{body[0], body[1]};
  Pair<Int> to{proposal[0], proposal[1]};
  Mask is_plain(true);
  if constexpr (Model::kCorrectsPositions) {
    to = load_pairs(&world.targets[first]);
    const Float clearance = as_float(load_adjacent_records(&world.surroundings[first])[0]);
    is_plain = clearance - as_float(params[1]) >= length(offset_between(from, to));
  }
  is_plain = is_plain && surely_holds(world.plan, nav[0], to);

  const GoalLanes goal(world, Spilled<Int>(params[3]));
  Mask to_exits = is_plain && goal.is(GoalKind::exits);
  if (any(to_exits)) {
    const PreferredHeadingLanes<Float> preferred =
        as_headings(load_adjacent_records(&world.preferred_headings[first]));
    Int in_exit = only(!(preferred.remaining > far_from_exit(world.settings)), Int(1));
    if (!world.settings.routing.uses_graphs) {
      in_exit = WideBatch<Order::adjacent>::each(
          only(to_exits, goal.map + nav[1]),
          [&](uint32_t region) { return int32_t{world.maps.regions[region].in_exit != 0}; });
    }
    to_exits = to_exits && in_exit == 0 &&
               preferred.remaining - dot(offset_between(from, to), preferred.heading) > 0.0F &&
               surely_holds(world.route_meshes, only(to_exits, goal.mesh + nav[1]), to);
    Point* anchors = &world.agents.anchor[first];
    store_pairs(anchors, select(to_exits, to, load_pairs(anchors)));
  }
  is_plain = (is_plain && !goal.is_routed()) || to_exits;
  store_adjacent_records(
      &world.agents.body[first],
      {select(is_plain, to.x, body[0]), select(is_plain, to.y, body[1]),
       select(is_plain, proposal[2], body[2]), select(is_plain, proposal[3], body[3])});
  return !is_plain;
}

}  // namespace vrimmel::VRIMMEL_ISA
