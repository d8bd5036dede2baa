// The fast path of FollowRoute. It handles agents without a route, and those who walk undisturbed
// toward an aim from a shortest path map or the portal graph.
#pragma once

#include "cpu/wall_lanes.hpp"
#include "models/models.hpp"
#include "passes/route.hpp"

namespace vrimmel::VRIMMEL_ISA {

/// The leading fields of each lane's goal.
struct GoalLanes {
  Int flags;  ///< The kind, and the three flags after it.
  Float clearance;
  Int mesh;
  Int map;

  VRIMMEL_HD GoalLanes(const World& world, const Spilled<Int>& goals) {
    static_assert(offsetof(Goal, kind) == 0 && offsetof(Goal, clearance) == 4 &&
                  offsetof(Goal, mesh) == 8 && offsetof(Goal, map) == 12);
    const auto words = load_parts(world.goals.data(), goals, 0);
    flags = words[0];
    clearance = as_float(words[1]);
    mesh = words[2];
    map = words[3];
  }

  VRIMMEL_HD Mask is(GoalKind kind) const { return (flags & 0xff) == static_cast<int32_t>(kind); }
  VRIMMEL_HD Mask is_routed() const { return is_at_least(GoalKind::exits); }
  VRIMMEL_HD Mask is_point() const { return is_at_least(GoalKind::shared_point); }
  VRIMMEL_HD Mask on_graph() const { return has_flag(offsetof(Goal, on_graph)); }
  VRIMMEL_HD Mask has_path() const { return has_flag(offsetof(Goal, has_path)); }

 private:
  VRIMMEL_HD Mask is_at_least(GoalKind kind) const {
    return Int(static_cast<int32_t>(kind) - 1) < (flags & 0xff);
  }
  VRIMMEL_HD Mask has_flag(size_t byte) const { return !((flags & 1 << 8 * byte) == 0); }
};

/// Takes a few vectors through each stage together, so that their loads and divisions overlap.
template <class Model>
class RouteBlock {
 public:
  static constexpr uint32_t kAgents = 128;

  /// The agents must fill whole vectors. Lists those who need the scalar pass in `rest`, and
  /// returns their number. `last` is the end of the range that may be prefetched.
  VRIMMEL_HD uint32_t run(const World& world, Slot first, Slot end, Slot last, Slot* rest) {
    const uint32_t vectors = (end - first) / kLanes;
    stale_count_ = 0;
    for (uint32_t v = 0; v < vectors; ++v) read_aims(world, first + v * kLanes, legs_[v]);
    renew_aims(world, first);
    for (uint32_t v = 0; v < vectors; ++v) find_leg(legs_[v]);
    uint32_t count = 0;
    for (uint32_t v = 0; v < vectors; ++v, first += kLanes) {
      if (first + kAgents + kLanes <= last) prefetch_inputs(world, first + kAgents, legs_[v]);
      count += store_marked(rest + count, !store_preferred(world, first, legs_[v]),
                            lane_numbers() + static_cast<int32_t>(first));
    }
    return count;
  }

 private:
  using Batch = WideBatch<Order::whole>;

  /// What the stages know of one vector.
  struct Legs {
    /// Until find_leg(), the direction is the whole offset, and the remaining distance is the
    /// aim's.
    LegOf<Float> leg;
    Mask has_aim;
    Mask is_usual;
    Mask moves;
    Mask to_point;
  };

  /// `now` belongs to the vector in hand, which the later one is likely to resemble.
  VRIMMEL_HD static void prefetch_inputs(const World& world, Slot first, const Legs& now) {
    VRIMMEL_UNROLL
    for (size_t lane = first; lane < first + kLanes; lane += 4) {
      prefetch_read(world.agents.params.data() + lane + kAgents);
      prefetch_read(&world.preferred_headings[lane]);
      prefetch_read(&world.preferred_speeds[lane]);
    }
    if constexpr (std::is_same_v<Model, Pedestrian>) prefetch_neighbours(world, first, 3);
    if (!any(now.has_aim)) return;
    prefetch_read(&world.agents.anchor[first]);
    VRIMMEL_UNROLL
    for (size_t lane = first; lane < first + kLanes; lane += 4) {
      prefetch_read(world.agents.body.data() + lane + kRowsAhead);
      prefetch_read(&world.agents.nav[lane]);
      prefetch_read(&world.surroundings[lane]);
    }
    VRIMMEL_UNROLL
    for (Slot lane = 0; lane < kLanes; ++lane)
      prefetch_read(&world.aims[world.person_at(first + lane)]);
  }

  VRIMMEL_HD void read_aims(const World& world, Slot first, Legs& to) {
    const Batch batch(first);
    const auto params = batch.own_words(world.agents.params);
    const Spilled<Int> goals(params[3]);
    const GoalLanes goal(world, goals);
    to.is_usual = !goal.is_routed();
    to.moves = goal.is(GoalKind::direction);
    to.has_aim = to.to_point = Mask(false);
    Pair<Float> direction{0.0F, 0.0F};
    if (any(to.is_usual)) {
      const auto words = load_parts(world.goals.data(), goals, offsetof(Goal, direction) - 8);
      direction = {as_float(words[2]), as_float(words[3])};
    }
    to.leg = {direction, kNoRightOfWay, kNoRightOfWay, 0.0F, direction};
    if (!any(goal.is_routed())) return;

    const BodyLanes<Batch> body = own_bodies(batch, world.agents.body);
    const Pair<Int> anchor = load_pairs(&world.agents.anchor[first]);
    const Pair<Float> adrift = offset_between(body.position, anchor);
    const Float near = lesser(goal.clearance, kNearAnchor * 0.9F);
    // The last word of NavState is zero for an agent that walks, is not held up and has its route.
    static_assert(offsetof(NavState, steps_held_up) == 12 && Status::walking == Status{0});
    to.has_aim = goal.is_routed() && !goal.has_path() &&
                 batch.own_words(world.agents.nav)[3] == 0 && dot(adrift, adrift) <= near * near;
    to.is_usual = to.is_usual || to.has_aim;
    to.moves = to.moves || to.has_aim;
    to.to_point = goal.is_point();

    static_assert(offsetof(Aim, remaining) == 16 && offsetof(Aim, is_detour) == 28);
    const Spilled<Int> people(params[0] - 1);
    const auto front = load_parts(world.aims.data(), people, 0);
    const auto back = load_parts(world.aims.data(), people, 16);
    const Pair<Float> offset = offset_between(anchor, {front[0], front[1]});
    to.leg = {select(to.has_aim, offset, direction),
              kNoRightOfWay,
              select(to.has_aim, as_float(back[0]), kNoRightOfWay),
              as_float(only(to.has_aim, back[1])),
              {as_float(front[2]), as_float(front[3])}};
    const Mask is_detour = !((back[3] & 0xff) == 0);
    const Mask keeps_aim = back[2] == params[3] + 1 &&
                           (is_detour || Mask(!is_refresh_step(world))) &&
                           is_far_aim(world.settings, offset, is_detour, as_float(params[2]),
                                      [&] { return body.velocity; });
    stale_count_ += store_marked(&stale_[stale_count_],
                                 to.has_aim && !keeps_aim && !goal.on_graph(), batch.slots());
  }

  /// If the scalar pass takes one of these agents after all, it finds the same aim.
  VRIMMEL_HD void renew_aims(const World& world, Slot first) {
    for (uint32_t i = 0; i < stale_count_; ++i) prefetch_read(region_of(world, stale_[i]));
    for (uint32_t i = 0; i < stale_count_; ++i) {
      if (i + kConesAhead < stale_count_) prefetch_cones(world, stale_[i + kConesAhead]);
      const Slot slot = stale_[i];
      Aim& aim = world.aims[world.person_at(slot)];
      aim_on_map(world, slot, world.goals[world.agents.params[slot].goal], aim);
      const Vec2 offset = offset_between(world.agents.anchor[slot], aim.at);
      LegOf<Float>& leg = legs_[(slot - first) / kLanes].leg;
      const uint32_t lane = (slot - first) % kLanes;
      leg.direction.x.raw[lane] = offset.x;
      leg.direction.y.raw[lane] = offset.y;
      leg.remaining.raw[lane] = aim.remaining;
      leg.passage.raw[lane] = aim.passage;
      leg.onward.x.raw[lane] = aim.onward.x;
      leg.onward.y.raw[lane] = aim.onward.y;
    }
  }

  VRIMMEL_HD static void find_leg(Legs& in) {
    if (!any(in.has_aim)) return;
    LegOf<Float>& leg = in.leg;
    const LegOf<Float> found =
        eased_at_cost_portal(leg_along(leg.direction, leg.onward, leg.remaining, leg.passage));
    leg.direction = select(in.has_aim, found.direction, leg.direction);
    leg.length = select(in.has_aim, found.length, leg.length);
    leg.remaining = select(in.has_aim, found.remaining, leg.remaining);
  }

  /// Returns the lanes whose results are right.
  VRIMMEL_HD static Mask store_preferred(const World& world, Slot first, const Legs& in) {
    if (!any(in.is_usual)) return in.is_usual;
    const Batch batch(first);
    const auto params = batch.own_words(world.agents.params);
    const WalkingDirection<Float> way = Model::walking_direction(world, batch, in.leg);
    Float speed = as_float(only(in.moves, params[2]));
    Mask is_usual = in.is_usual;
    if (any(in.to_point)) {
      speed = select(in.to_point, FollowRoute<Model>::braked(world, speed, in.leg), speed);
      const Pair<Float> velocity = own_bodies(batch, world.agents.body).velocity;
      is_usual = is_usual && !(in.to_point && dot(velocity, in.leg.direction) < kHeldUpSpeed);
    }
    batch.store_words(world.preferred_headings,
                      {only(in.moves, as_int(way.heading.x)), only(in.moves, as_int(way.heading.y)),
                       as_int(in.leg.remaining), params[1]});
    const Int room = PreferredSpeed::room_of(way.clearance_left, way.clearance_right, way.merging);
    batch.store_words(
        world.preferred_speeds,
        {as_int(speed), params[2], only(in.moves, as_int(way.least_speed)), only(in.moves, room)});
    return is_usual;
  }

  static constexpr uint32_t kConesAhead = 4;

  std::array<Legs, kAgents / kLanes> legs_;
  std::array<Slot, kAgents + kLanes> stale_;  ///< The agents whose aims must be looked up.
  uint32_t stale_count_;
};

}  // namespace vrimmel::VRIMMEL_ISA
