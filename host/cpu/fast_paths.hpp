// For most agents the scalar passes are trivial: no wall is near, or the move stays within one
// triangle. A fast path handles those agents in SIMD, with exactly the pass's result. It returns a
// mask of the remaining lanes, for which the scalar pass then runs.
#pragma once

#include "cpu/wide_batch.hpp"
#include "models/models.hpp"
#include "passes/move.hpp"
#include "passes/neighbours.hpp"
#include "passes/walls.hpp"

namespace vrimmel::VRIMMEL_ISA {

/// The kind, mesh and map of each lane's goal.
struct GoalLanes {
  Int kind;
  Int mesh;
  Int map;

  VRIMMEL_HD GoalLanes(const World& world, const Spilled<Int>& goals) {
    static_assert(offsetof(Goal, kind) == 0 && offsetof(Goal, mesh) == 8 &&
                  offsetof(Goal, map) == 12);
    const auto words = load_parts(world.goals.data(), goals, 0);
    kind = words[0] & 0xff;
    mesh = words[2];
    map = words[3];
  }

  VRIMMEL_HD Mask is(GoalKind other) const { return kind == static_cast<int32_t>(other); }
  VRIMMEL_HD Mask is_routed() const { return !(kind < static_cast<int32_t>(GoalKind::exits)); }
};

/// Handles agents in a cell that has no walls listed.
template <class Model>
VRIMMEL_HD Mask fast_path(SenseWalls<Model> /*pass*/, const World& world, Slot first) {
  const WallGridView& grid = world.wall_grid;
  if (grid.access_classes > 1) return Mask(true);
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

/// Handles agents whose neighbours are all nearer than any wall, or that have only one wall near.
VRIMMEL_HD Mask fast_path(DropHiddenNeighbours /*pass*/, const World& world, Slot first) {
  const auto around = load_adjacent_records(&world.surroundings[first]);
  const Float clearance = as_float(around[0]);
  const Mask by_walls = clearance < world.settings.neighbour_distance &&
                        (around[3] & std::bit_cast<Point>(NearWalls{.has_single_wall = 1}).y) == 0;
  if (!any(by_walls)) return by_walls;
  const auto own = load_adjacent_records(&world.agents.body[first]);
  const Int last = load_lanes<Int>(&world.neighbour(first, kMaxNeighbours - 1));
  const auto theirs = load_records(world.agents.body.data(), last);
  const Float open = clearance * kTicksPerMetre;
  const Mask is_full = !(last == lane_numbers() + static_cast<int32_t>(first));
  return by_walls && !(is_full && separation_squared<Int>({own[0], own[1]},
                                                          {theirs[0], theirs[1]}) < open * open);
}

/// Handles agents without a route: they walk in a fixed direction, or have no goal.
VRIMMEL_HD Mask fast_path(FollowRoute<Orca> /*pass*/, const World& world, Slot first) {
  const auto params = load_adjacent_records(&world.agents.params[first]);
  const Spilled<Int> goals(params[3]);
  const GoalLanes goal(world, goals);
  if (!any(!goal.is_routed())) return Mask(true);
  const auto direction = load_parts(world.goals.data(), goals, offsetof(Goal, direction) - 8);
  const Mask moves = goal.is(GoalKind::direction);
  store_adjacent_records(&world.preferred_headings[first],
                         {only(moves, direction[2]), only(moves, direction[3]),
                          as_int(Float(kNoRightOfWay)), params[1]});
  store_adjacent_records(&world.preferred_speeds[first], {only(moves, params[2]), params[2], 0, 0});
  return goal.is_routed();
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
