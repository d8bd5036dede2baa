// What a building with several levels adds to the step: agents see and step across the seams
// between levels, and slopes and escalators set their speed.
#pragma once

#include <numbers>

#include "core/random.hpp"
#include "neighbours/nearest.hpp"
#include "passes/move.hpp"

namespace vrimmel {

VRIMMEL_HD SeamEdge seam_edge(const World& world, uint32_t access_class, uint32_t seam) {
  return world.levels.edges[access_class * world.levels.seams.walls.size() + seam];
}

/// Calls `visit(seam, distance)` for each seam that `position` faces from within `reach` metres.
template <class Visit>
VRIMMEL_HD void for_seams_near(const World& world, Point position, float reach, Visit&& visit) {
  const WallGridView& grid = world.levels.seams;
  const WallCell cell = grid.cell_at(position, 0);
  for (uint32_t i = 0; i < cell.count && grid.near[cell.first + i].least_distance < reach; ++i) {
    const uint32_t seam = grid.near[cell.first + i].wall;
    const WallInSight seen = seen_from(grid.walls[seam], position);
    const float distance = length(seen.nearest());
    if (seen.height >= 0.0F && distance < reach) visit(seam, distance);
  }
}

/// Adds the visible agents of other levels to the lists of neighbours. Sight passes up to two
/// seams, so that agents see across a short flight or a landing.
struct SeeAcrossSeams : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot self) {
    const Point position = world.agents.body[self].position;
    if (world.levels.seams.cell_at(position, 0).count == 0) return;
    const Slot last = world.neighbour(self, kMaxNeighbours - 1);
    const float reach =
        last == self
            ? world.settings.neighbour_distance
            : distance_between(position, world.agents.body[last].position) + kMetresPerTick;
    bool is_near = false;
    for_seams_near(world, position, reach, [&](uint32_t, float) { is_near = true; });
    if (!is_near) return;

    NearestSoFar nearest(world, self, range_squared(world.settings));
    const auto reach_now = [&] {
      return square_root(nearest.bound()) * kMetresPerTick + kMetresPerTick;
    };
    for_seams_near(world, position, reach, [&](uint32_t first, float distance) {
      if (distance >= reach_now()) return;
      add_beyond(world, self, first, kNoIndex, nearest);
      for_seams_near(world, position + shift_across(world.levels.seams, first), reach_now(),
                     [&](uint32_t second, float /*distance*/) {
                       if (second != (first ^ 1U)) add_beyond(world, self, first, second, nearest);
                     });
    });
    nearest.store(world);
  }

 private:
  /// Offers the agents that are in sight through the first seam and, if there is one, the second.
  VRIMMEL_HD static void add_beyond(const World& world, Slot self, uint32_t first, uint32_t second,
                                    NearestSoFar& nearest) {
    const uint32_t access_class = world.access_class_of(self);
    const Place place = world.place_of(self);
    Point shift = shift_across(world.levels.seams, first);
    if (second != kNoIndex) shift = shift + shift_across(world.levels.seams, second);
    const Wall& window = world.levels.seams.walls[first];
    const auto sees = [&](Slot other) {
      Place from = place;
      Point to = world.agents.body[other].position - shift;
      if (side_of(from.point, to, window.start) > 0 || side_of(from.point, to, window.end) < 0)
        return false;
      VRIMMEL_NO_UNROLL
      for (int hop = 0;; ++hop) {
        const uint32_t seam = hop == 0 ? first : (hop == 1 ? second : kNoIndex);
        // A flight is convex, and the odd seams are those of flights.
        const bool is_on_flight =
            access_class == 0 && second == kNoIndex && (first % 2 == 1) == (hop == 0);
        if (is_on_flight && seam == kNoIndex) return true;
        if (!is_on_flight) {
          const WalkEnd end = walk(world.plan, from, to);
          if (seam == kNoIndex) return end.reached();
          const SeamEdge edge = seam_edge(world, access_class, seam);
          if (end.triangle != edge.triangle || end.wall != edge.edge) return false;
        }
        const Point across = shift_across(world.levels.seams, seam);
        from = {from.point + across, seam_edge(world, access_class, seam ^ 1U).triangle};
        to = to + across;
      }
    };
    const Point centre = place.point + shift;
    const Level& level = world.levels.all[world.settings.atlas.level_at(centre)];
    const int32_t reach = reach_along_row(nearest.bound(), 0.0F);
    const auto later = [](int32_t a, int32_t b) { return a > b ? a : b; };
    const auto earlier = [](int32_t a, int32_t b) { return a < b ? a : b; };
    const Point low{later(centre.x - reach, level.low.x), later(centre.y - reach, level.low.y)};
    const Point high{earlier(centre.x + reach, level.high.x),
                     earlier(centre.y + reach, level.high.y)};
    if (low.x > high.x || low.y > high.y) return;
    auto offer = [&](Slot other) {
      nearest.offer(world, other, separation_squared(centre, world.agents.body[other].position),
                    sees);
    };
    for_runs_in_box(world, low, high, EachInRun<decltype(offer)>{offer});
  }
};

/// Follows Move, for which a seam is a wall. An agent that it has stopped there takes the rest of
/// its step on the next level.
template <class Model>
struct CrossSeams : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    constexpr float kAtSeam = 0.001F;  // m
    const Proposal proposal = world.proposals[slot];
    if (world.agents.body[slot].velocity == proposal.velocity &&
        !(proposal.velocity == Vec2{0.0F, 0.0F}))
      return;  // Nothing has stopped it.
    const Point position = world.agents.body[slot].position;
    uint32_t seam = kNoIndex;
    for_seams_near(world, position, kAtSeam,
                   [&](uint32_t near, float /*distance*/) { seam = near; });
    if (seam == kNoIndex || !may_change_level(world, slot)) return;
    const uint32_t access_class = world.access_class_of(slot);
    const AgentParams params = world.agents.params[slot];
    Point target = proposal.position;
    if constexpr (Model::kCorrectsPositions)
      target = clear_of_walls(world.wall_grid, access_class, position, world.targets[slot],
                              params.radius);
    const Wall& line = world.levels.seams.walls[seam];
    const SeamEdge beyond = seam_edge(world, access_class, seam ^ 1U);
    if (side_of(line.start, line.end, target) >= 0 || beyond.triangle == kNone) return;

    const Point shift = shift_across(world.levels.seams, seam);
    const Level& level = world.levels.all[world.settings.atlas.level_at(position + shift)];
    Vec2 velocity = proposal.velocity;
    if (level.is_running(world.counters().step) && dot(velocity, level.belt) > 0.0F) {
      // A belt takes over for the rest of the step.
      const float share = length(level.belt) / length(velocity);
      target = shifted(position, offset_between(position, target) * lesser(share, 1.0F));
      velocity = level.belt;
    }
    const Place entry = beside_edge(world.plan, beyond.triangle, beyond.edge, position + shift);
    Place to = step_toward(world.plan, entry, target + shift);
    if (world.doors.size() > 0 && !doors_allow(world, slot, entry.point, to.point)) to = entry;
    const Goal& goal = world.goals[params.goal];
    if (goal.is_routed() && !move_anchor(world, slot, goal, seam ^ 1U, to.point)) return;
    world.agents.body[slot] = {to.point, velocity};
    world.agents.nav[slot].triangle = to.triangle;
  }

 private:
  /// Those who keep a place, or walk to one in a waiting area, are not pushed onto another level.
  VRIMMEL_HD static bool may_change_level(const World& world, Slot slot) {
    return world.follows_route(slot) && !world.goals[world.agents.params[slot].goal].has_path;
  }

  /// Returns false if the seam is too narrow to be in the agent's route mesh.
  VRIMMEL_HD static bool move_anchor(const World& world, Slot slot, const Goal& goal, uint32_t seam,
                                     Point position) {
    const View<const RouteSeam> seams = world.levels.route_seams;
    size_t low = 0;
    for (size_t high = seams.size(); low < high;) {
      const size_t middle = (low + high) / 2;
      if (seams[middle].mesh < goal.mesh ||
          (seams[middle].mesh == goal.mesh && seams[middle].seam < seam)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low == seams.size() || seams[low].mesh != goal.mesh || seams[low].seam != seam)
      return false;
    const Place anchor =
        follow(world.route_mesh(goal), seams[low].place, position, IgnoreTriangles{});
    world.agents.anchor[slot] = anchor.point;
    world.agents.nav[slot].route_triangle = anchor.triangle;
    world.aims[world.person_at(slot)] = {};
    return true;
  }
};

/// Turns the speeds along stairs, ramps and escalators into speeds in plan.
struct WalkOnSlopes : EachAwakeAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const uint32_t index = world.settings.atlas.level_at(world.agents.body[slot].position);
    const Level& level = world.levels.all[index];
    if (level.kind == LevelKind::floor) return board(world, slot);
    if (level.kind == LevelKind::lift) return;
    const AgentParams params = world.agents.params[slot];
    PreferredSpeed& pace = world.preferred_speeds[slot];
    Vec2& heading = world.preferred_headings[slot].heading;
    const float factor = speed_in_plan(world, slot, level, heading) / greater(params.speed, kTiny);
    pace.wanted *= factor;
    pace.free *= factor;
    if (!level.is_running(world.counters().step)) {
      if (level.kind == LevelKind::ramp || world.settings.model != WalkingModel::pedestrian) return;
      // Without a least speed, a descending stream yields too much to one that joins it.
      constexpr float kLeastOnSteps = 0.1F;  // m/s
      const bool climbs = dot(heading, level.uphill) > 0.0F;
      pace.wanted = lesser(pace.wanted, pace.free * share_in_crowd(world, slot, climbs));
      if (!climbs) pace.least = greater(pace.least, lesser(pace.wanted, kLeastOnSteps));
      return;
    }

    const uint64_t bits = random_bits(world.settings.routing.seed, Purpose::riding, index,
                                      world.lasting_id(params.id));
    const float belt = length(level.belt);
    const bool walks = unit_float(bits) < level.walking_share;
    // People walk more slowly on a belt, by about half of its speed.
    const float walking =
        level.gradient > 0.0F ? pace.wanted : greater(pace.wanted - 0.5F * belt, 0.0F);
    if (!walks || dot(heading, level.belt) <= 0.0F) heading = unit(level.belt);
    pace.least = belt;
    pace.wanted = pace.free = belt + (walks ? walking : 0.0F);
  }

 private:
  /// An agent right in front of a belt walks up to it at least at the belt's speed, however densely
  /// its riders stand.
  VRIMMEL_HD static void board(const World& world, Slot slot) {
    constexpr float kBoarding = 2.0F;  // m
    if (!world.settings.journeys.one_way_doors) return;
    for_seams_near(
        world, world.agents.body[slot].position, kBoarding, [&](uint32_t seam, float /*distance*/) {
          const Level& level =
              world.levels
                  .all[world.settings.atlas.level_at(world.levels.seams.walls[seam ^ 1U].start)];
          const bool leads_away =
              cross(world.levels.seams.walls[seam].direction, level.belt) < 0.0F;
          const WallInSight seen =
              seen_from(world.levels.seams.walls[seam], world.agents.body[slot].position);
          if (level.is_running(world.counters().step) && leads_away && seen.start < 0.0F &&
              seen.end > 0.0F && dot(world.preferred_headings[slot].heading, level.belt) > 0.0F)
            world.preferred_speeds[slot].least = length(level.belt);
        });
  }

  /// People keep farther apart on steps than on the level. This is Weidmann's relation for stairs,
  /// with the density of the sixth-nearest neighbour's disc between the walls.
  VRIMMEL_HD static float share_in_crowd(const World& world, Slot slot, bool climbs) {
    constexpr int kCounted = 6;
    const float gamma = climbs ? 3.75F : 6.5F;  // 1/m². The second is fitted.
    constexpr float kJamDensity = 5.4F;         // 1/m²
    constexpr float kLeastShare = 0.3F;
    const Slot last = world.neighbour(slot, kCounted - 1);
    if (last == slot) return 1.0F;
    const float reach = length(world.offset_to(slot, last));
    const float width = world.preferred_speeds[slot].passage_width();
    const float area_each =
        reach * lesser(std::numbers::pi_v<float> * reach, 2.0F * width) * (1.0F / kCounted);
    return greater(1.0F - exponential(-gamma * (area_each - 1.0F / kJamDensity)), kLeastShare);
  }

  VRIMMEL_HD static float speed_in_plan(const World& world, Slot slot, const Level& level,
                                        Vec2 heading) {
    const float gradient = level.gradient * dot(heading, level.uphill);
    SlopeSpeed own{0.0F, 0.0F};
    if (world.levels.speeds.size() > 0 && level.gradient > 0.0F) {
      const OwnSlopeSpeeds speeds = world.levels.speeds[world.person_at(slot)];
      own = level.kind == LevelKind::ramp ? speeds.ramp : speeds.stair;
    }
    const float given = gradient > 0.0F ? own.up : own.down;
    const float share = gradient > 0.0F ? level.shares.up : level.shares.down;
    return (given > 0.0F ? given : share * world.agents.params[slot].speed) /
           square_root(1.0F + gradient * gradient);
  }
};

}  // namespace vrimmel
