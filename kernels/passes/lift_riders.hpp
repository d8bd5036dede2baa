// Agents wait for a lift, board it, ride in it and alight.
#pragma once

#include "passes/door_priority.hpp"
#include "passes/gather.hpp"

namespace vrimmel {

/// Overrides the preferred velocity of agents at a lift or in one, and makes their calls.
class UseLifts : public EachMovingAgent {
 public:
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    lifts::Ride& ride = world.lifts.rides[world.person_at(slot)];
    if (ride.phase < RidePhase::queueing) return;
    const UseLifts agent(world, slot, ride);
    agent.advance(ride);
    if (ride.phase == RidePhase::none) return;
    if (ride.phase == RidePhase::queueing) return agent.queue(ride);

    lifts::Tally& tally = world.lifts.tallies[agent.landing_.lift];
    atomic_add(tally.load, lifts::places_for(agent.radius_));
    if (ride.phase == RidePhase::alighting) {
      atomic_add(tally.alighting, 1);
      return agent.pass_door(-1.0F);
    }
    atomic_max(world.lifts.calls[ride.destination].is_stop, 1);
    if (ride.phase == RidePhase::aboard && !agent.is_in_doorway()) return agent.stand_in_car();
    atomic_add(tally.boarding, 1);
    agent.pass_door(1.0F);
  }

 private:
  using RidePhase = lifts::RidePhase;
  using CarPhase = lifts::CarPhase;

  VRIMMEL_HD UseLifts(const World& world, Slot slot, const lifts::Ride& ride)
      : world_(&world),
        slot_(slot),
        radius_(world.agents.params[slot].radius),
        car_(world.lifts.cars[world.lifts.landings[ride.landing].lift]),
        at_(ride.phase >= RidePhase::aboard ? car_.landing : ride.landing),
        landing_(world.lifts.landings[at_]),
        local_(into_frame(landing_.inward,
                          offset_between(landing_.door, world.agents.body[slot].position))) {}

  VRIMMEL_HD bool is_in_service() const {
    return world_->doors[world_->door_of_landing(at_)].is_closed == 0;
  }

  VRIMMEL_HD bool is_inside() const {
    const Wall& door = world_->door_grid.walls[2 * size_t{world_->door_of_landing(at_)}];
    return side_of(door.start, door.end, world_->agents.body[slot_].position) < 0 &&
           magnitude(local_.y) < landing_.half_width && local_.x < world_->settings.longest_move;
  }

  VRIMMEL_HD bool is_in_doorway() const {
    return car_.phase == CarPhase::open && car_.alighting == 0 && local_.x < radius_ &&
           magnitude(local_.y) < landing_.half_width;
  }

  VRIMMEL_HD void advance(lifts::Ride& ride) const {
    const bool is_open = car_.is_open_at(at_);
    if (ride.phase == RidePhase::queueing) {
      if (is_open && AgentId{car_.admitted} == world_->agents.params[slot_].id)
        ride.phase = RidePhase::admitted;
    } else if (ride.phase == RidePhase::admitted) {
      ride.cabin = at_;
      if (!is_open || !is_in_service()) ride.phase = RidePhase::queueing;
      if (is_inside()) ride.phase = RidePhase::aboard;
    } else if (ride.phase == RidePhase::aboard) {
      if (is_open && (at_ == ride.destination || car_.is_emptying != 0))
        ride.phase = RidePhase::alighting;
    } else if (local_.x < -0.5F * radius_) {
      ride = {};
    }
  }

  VRIMMEL_HD void go(Vec2 local_heading, float wanted, float least,
                     journeys::WaitState wait) const {
    const World& world = *world_;
    world.preferred_headings[slot_].heading = out_of_frame(landing_.inward, unit(local_heading));
    PreferredSpeed& pace = world.preferred_speeds[slot_];
    pace.wanted = lesser(wanted, pace.free);
    pace.least = lesser(least, pace.wanted);
    world.wait_states[slot_] = wait;
  }

  VRIMMEL_HD void queue(const lifts::Ride& ride) const {
    constexpr float kStandOff = 0.45F;  // m
    constexpr float kBraking = 0.5F;    // s
    constexpr float kAisle = 3.0F;      // m
    const World& world = *world_;
    const Vec2 to_door{
        -local_.x,
        clamped(local_.y, -0.5F * landing_.half_width, 0.5F * landing_.half_width) - local_.y};
    const float distance = length(to_door);
    go(to_door - Vec2{radius_, 0.0F}, greater(distance - radius_ - kStandOff, 0.0F) / kBraking,
       0.0F, {journeys::WaitMode::barred, 0, kNoIndex});
    world.preferred_headings[slot_].remaining = kBeyondRoutes + distance;
    const bool is_there = car_.target == at_ && car_.phase != CarPhase::closing;
    const bool riders_come = car_.phase == CarPhase::open ? car_.alighting > 0 : car_.load > 0;
    if (is_there && riders_come && distance < kAisle) {
      const Wall& door = world.door_grid.walls[2 * size_t{world.door_of_landing(at_)}];
      stand_aside(world, slot_, door, seen_from(door, world.agents.body[slot_].position));
    }
    call(ride, distance);
  }

  /// An agent calls once it is at the door, or can get no nearer. At an open door, its call is a
  /// bid for a place in the car.
  VRIMMEL_HD void call(const lifts::Ride& ride, float distance) const {
    constexpr float kAtButton = 1.5F;  // m
    constexpr float kInTime = 4.0F;    // m
    constexpr float kStanding = 0.3F;  // m/s
    const World& world = *world_;
    const bool is_open = car_.is_open_at(at_);
    const bool has_come =
        distance < (is_open ? kInTime : kAtButton) ||
        (distance < kInTime && length(world.agents.body[slot_].velocity) < kStanding);
    const bool fits = car_.load == 0 || car_.load + lifts::places_for(radius_) <=
                                            world.lifts.all[landing_.lift].capacity;
    if (!has_come || !is_in_service() || (is_open && !fits)) return;
    atomic_max(world.lifts.calls[at_].bids[ride.goes_up() ? 1 : 0],
               journeys::bid_of(distance, static_cast<uint32_t>(world.agents.params[slot_].id)));
  }

  /// `way` is 1 into the car, and -1 out of it.
  VRIMMEL_HD void pass_door(float way) const {
    constexpr float kMargin = 0.03F;   // m
    constexpr float kJamb = 0.12F;     // m
    constexpr float kPressing = 0.4F;  // m/s
    const float free = greater(landing_.half_width - radius_ - kMargin, 0.0F);
    const float aside = clamped(local_.y, -0.7F * free, 0.7F * free) - local_.y;
    const float before = -way * local_.x - radius_ - kJamb;
    const bool is_lined_up = magnitude(local_.y) <= free + kMargin;
    go({way * greater(before, is_lined_up ? 0.3F : 0.0F), aside}, kBeyondRoutes, kPressing, {});
    // Those who pass the door have right of way, the foremost first.
    world_->preferred_headings[slot_].remaining =
        0.5F * kBeyondRoutes + magnitude(aside) - way * local_.x;
  }

  /// Riders move to the back while others board, and otherwise keep their distance.
  VRIMMEL_HD void stand_in_car() const {
    constexpr float kGap = 0.2F;         // m
    constexpr float kShuffle = 0.25F;    // m/s
    constexpr float kMakingRoom = 0.7F;  // m/s
    const World& world = *world_;
    // It waits behind nobody.
    const journeys::WaitState alone{journeys::WaitMode::barred, 0,
                                    kNoIndex - 1 - world.person_at(slot_)};
    const Vec2 push = into_frame(landing_.inward, push_of_neighbours(world, slot_, kGap));
    if (car_.phase == CarPhase::open && car_.boarding > 0) {
      go(Vec2{1.0F, 0.0F} + limited(push, 0.8F), kMakingRoom, kShuffle, alone);
    } else {
      const float speed =
          car_.phase == CarPhase::moving ? 0.0F : kShuffle * lesser(length(push), 1.0F);
      go(push, speed, 0.0F, alone);
    }
    world.preferred_headings[slot_].remaining = kBeyondRoutes;
  }

  const World* world_;
  Slot slot_;
  float radius_;
  lifts::Car car_;
  uint32_t at_;  ///< The landing at which the agent waits, or at which its car is.
  lifts::Landing landing_;
  Vec2 local_;  ///< The agent's position from that landing's door: inward, and to the left.
};

/// Follows Move. Riders go to the car's own level when it sets out, and to a floor when it stops.
struct MoveWithLifts : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const lifts::LiftsOf<View>& lifts = world.lifts;
    lifts::Ride& ride = lifts.rides[world.person_at(slot)];
    if (ride.phase != lifts::RidePhase::aboard) return;
    const uint32_t index = lifts.landings[ride.landing].lift;
    const lifts::Car car = lifts.cars[index];
    const bool is_moving = car.phase == lifts::CarPhase::moving;
    const uint32_t cabin = is_moving ? lifts.landings.size() + index : car.landing;
    if (cabin == ride.cabin) return;

    const lifts::Cabin from = lifts.cabins[ride.cabin];
    const lifts::Cabin to = lifts.cabins[cabin];
    const Vec2 local =
        into_frame(from.axis, offset_between(from.centre, world.agents.body[slot].position));
    const float radius = world.agents.params[slot].radius;
    const Vec2 half = lifts.all[index].half_size;
    const Vec2 free{greater(half.x - radius, 0.0F), greater(half.y - radius, 0.0F)};
    const Point position =
        shifted(to.centre, out_of_frame(to.axis, Vec2{clamped(local.x, -free.x, free.x),
                                                      clamped(local.y, -free.y, free.y)}));
    const int32_t triangle =
        lifts.cabin_triangles[world.access_class_of(slot) * lifts.cabins.size() + cabin];
    const Place place = step_toward(world.plan, {to.centre, triangle}, position);
    ride.cabin = cabin;
    world.agents.body[slot] = {place.point, {0.0F, 0.0F}};
    world.agents.nav[slot].triangle = place.triangle;
    move_anchor(world, slot, car.landing, is_moving);
  }

 private:
  VRIMMEL_HD static void move_anchor(const World& world, Slot slot, uint32_t landing,
                                     bool is_moving) {
    const Goal& goal = world.goals[world.agents.params[slot].goal];
    const uint32_t index = goal.on_graph ? world.lift_node(goal, landing) : kNoIndex;
    if (index == kNoIndex) return;
    const portals::GraphRoutes routes = world.graph_routes(goal);
    const portals::ClusterNode& node = routes.node(is_moving ? routes.node(index).twin : index);
    const Place anchor = follow(world.route_mesh(goal), {node.at, node.triangle},
                                world.agents.body[slot].position, IgnoreTriangles{});
    world.agents.anchor[slot] = anchor.point;
    world.agents.nav[slot].route_triangle = anchor.triangle;
    world.aims[world.person_at(slot)] = {};
  }
};

}  // namespace vrimmel
