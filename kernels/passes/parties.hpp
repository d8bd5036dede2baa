// The members of a party walk abreast in the open and in file elsewhere, take the way of the first
// of them, and wait for those who fall behind.
#pragma once

#include "journeys/choice.hpp"
#include "mesh/side_walls.hpp"

namespace vrimmel {

struct LocateParties : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    const uint32_t person = world.person_at(slot);
    if (world.itineraries.parties[person].size > 0) world.slots_by_id[person] = slot;
  }
};

/// Reads the preferred velocities of all members, and writes only the agent's own PartyCourse.
struct ChoosePartyCourse : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    using namespace journeys;
    const Party party = world.itineraries.parties[world.person_at(slot)];
    if (party.size == 0) return;
    PartyCourse course{world.preferred_headings[slot].heading, world.preferred_speeds[slot].wanted,
                       kNoOption};
    const Company company = company_of(world, slot, party);
    const Trip& trip = world.trip_of(slot);
    if (company.leader != slot && trip.phase == Phase::approaching &&
        world.itineraries.stages[trip.stage].chooses)
      course.option = option_of(world, company.leader, trip);
    if (world.wait_states[slot].mode == WaitMode::free && is_underway(world, slot)) {
      const bool is_open = is_in_the_open(world, slot);
      if (company.leader != slot) follow(world, slot, company.leader, course);
      if (company.near > 1) keep_formation(world, slot, party, company, is_open, course);
      // An agent that stopped in a doorway or a crowd would hold up the one that it waits for.
      constexpr float kSlack = 2.0F;  // m
      const float least = is_open && !is_near_stranger(world, slot, party) ? 0.0F : 0.6F;
      course.speed *= clamped(1.0F - 0.5F * (company.lead - kSlack), least, 1.0F);
    }
    world.party_courses[slot] = course;
  }

 private:
  static constexpr float kNear = 3.0F;  // m

  /// The other members, as one agent sees them.
  struct Company {
    Slot leader;    ///< The first that is at the same stage. It may be the agent itself.
    uint32_t near;  ///< How many walk with the agent, itself included.
    uint32_t rank;  ///< The agent's own among those, by id.
    Vec2 centre;    ///< Of those, from the agent.
    Vec2 heading;
    float lead;  ///< In metres, over the member that is farthest behind.
  };

  VRIMMEL_HD static bool is_underway(const World& world, Slot slot) {
    const journeys::Phase phase = world.trip_of(slot).phase;
    return world.agents.nav[slot].status == Status::walking &&
           phase != journeys::Phase::spreading &&
           !(world.preferred_headings[slot].heading == Vec2{0.0F, 0.0F});
  }

  VRIMMEL_HD static uint32_t stages_done(const World& world, Slot slot) {
    return world.trip_of(slot).stage - world.itineraries.parties[world.person_at(slot)].first_stage;
  }

  /// Calls `visit(slot)` for each member that is present and still belongs to the party.
  template <class Visit>
  VRIMMEL_HD static void for_members(const World& world, journeys::Party party, Visit&& visit) {
    for (uint32_t person = party.first; person < party.first + party.size; ++person) {
      const Slot member = world.slot_of(person);
      if (member != kNoIndex && world.itineraries.parties[person].size > 0) visit(member);
    }
  }

  VRIMMEL_HD static bool is_on_same_level(const World& world, Slot slot, Slot member) {
    return world.settings.atlas.level_at(world.agents.body[slot].position) ==
           world.settings.atlas.level_at(world.agents.body[member].position);
  }

  VRIMMEL_HD static bool walks_with(const World& world, Slot slot, Slot member) {
    const PreferredHeading own = world.preferred_headings[slot];
    const PreferredHeading theirs = world.preferred_headings[member];
    return member == slot || (is_on_same_level(world, slot, member) &&
                              length(world.offset_to(slot, member)) < kNear &&
                              dot(own.heading, theirs.heading) > 0.7F &&
                              world.wait_states[member].mode == journeys::WaitMode::free &&
                              is_underway(world, member));
  }

  VRIMMEL_HD static Company company_of(const World& world, Slot slot, journeys::Party party) {
    Company company{kNoIndex, 0, 0, {0.0F, 0.0F}, {0.0F, 0.0F}, 0.0F};
    const uint32_t done = stages_done(world, slot);
    const PreferredHeading own = world.preferred_headings[slot];
    for_members(world, party, [&](Slot member) {
      const uint32_t theirs_done = stages_done(world, member);
      const PreferredHeading theirs = world.preferred_headings[member];
      const Vec2 offset = world.offset_to(slot, member);
      if (company.leader == kNoIndex && theirs_done == done) company.leader = member;
      if (member == slot) company.rank = company.near;
      if (walks_with(world, slot, member)) {
        ++company.near;
        company.centre = company.centre + offset;
        company.heading = company.heading + theirs.heading;
      }
      // Nobody waits for a member that a door has cut off for good.
      if (theirs_done > done || world.agents.nav[member].status != Status::walking ||
          world.access_of(member) == Access::never)
        return;
      const bool is_routed = world.goals[world.agents.params[slot].goal].is_routed();
      const float behind = is_routed ? theirs.remaining - own.remaining : -dot(offset, own.heading);
      float lead = theirs_done < done ? length(offset) : lesser(length(offset), behind);
      if (theirs_done == done && is_routed && !is_on_same_level(world, slot, member)) lead = behind;
      company.lead = greater(company.lead, lead);
    });
    company.centre = company.centre * (1.0F / static_cast<float>(company.near));
    company.heading = unit(company.heading);
    return company;
  }

  /// The leader's exit or queue, among the agent's own options.
  VRIMMEL_HD static uint32_t option_of(const World& world, Slot leader,
                                       const journeys::Trip& trip) {
    const journeys::Trip& theirs = world.trip_of(leader);
    if (theirs.option == journeys::kNoOption) return journeys::kNoOption;
    return world.itineraries.stages[trip.stage].first_option + theirs.option -
           world.itineraries.stages[theirs.stage].first_option;
  }

  /// Whether there is room to walk abreast.
  VRIMMEL_HD static bool is_in_the_open(const World& world, Slot slot) {
    constexpr float kNarrow = 1.6F;   // m
    constexpr float kCrowded = 1.1F;  // m, to the sixth neighbour. That is 1.6 agents per m².
    const Slot sixth = world.neighbour(slot, 5);
    if (sixth != slot && length(world.offset_to(slot, sixth)) < kCrowded) return false;
    const auto around = own_surroundings(world, SingleAgent(slot));
    if (around.clearance >= kNarrow) return true;
    const SideWalls<float> walls = side_walls_of(
        world.wall_grid, around.first_near, around.near_count, world.agents.body[slot].position,
        world.preferred_headings[slot].heading, kNarrow);
    return walls.left.distance + walls.right.distance >= kNarrow;
  }

  VRIMMEL_HD static bool is_near_stranger(const World& world, Slot slot, journeys::Party party) {
    constexpr float kNearGap = 0.3F;  // m
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      const Slot other = world.neighbour(slot, rank);
      if (other == slot) break;
      if (world.person_at(other) - party.first < party.size) continue;
      return length(world.offset_to(slot, other)) <
             world.agents.params[slot].radius + world.agents.params[other].radius + kNearGap;
    }
    return false;
  }

  /// A member whose own route leads elsewhere walks after the leader, while that is in sight.
  VRIMMEL_HD static void follow(const World& world, Slot slot, Slot leader,
                                journeys::PartyCourse& course) {
    constexpr float kSameWay = 0.95F;   // The cosine of 18 degrees.
    constexpr float kStanding = 0.05F;  // m/s
    constexpr float kSight = 15.0F;     // m
    const PreferredHeading theirs = world.preferred_headings[leader];
    const Vec2 offset = world.offset_to(slot, leader);
    const bool is_ahead = dot(offset, theirs.heading) < -0.5F;
    if (dot(course.heading, theirs.heading) > kSameWay || is_ahead || length(offset) > kSight ||
        !is_on_same_level(world, slot, leader) ||
        world.wait_states[leader].mode != journeys::WaitMode::free || !is_underway(world, leader) ||
        lesser(theirs.remaining, world.preferred_headings[slot].remaining) < 1.0F)
      return;
    if (length(world.agents.body[leader].velocity) < kStanding) return;
    const MeshView mesh = world.route_mesh(world.goals[world.agents.params[slot].goal]);
    const Place anchor = world.anchor_of(slot);
    const Vec2 way = offset + theirs.heading * kNear;
    const bool is_free = in_sight(mesh, anchor, shifted(anchor.point, way));
    // Walking at a leader who is close by would block it.
    if (!is_free &&
        (length(offset) < 0.5F * kNear || !in_sight(mesh, anchor, world.agents.anchor[leader])))
      return;
    course.heading = unit(is_free ? way : offset);
  }

  /// Up to three walk in a row, and each keeps its present order from left to right.
  VRIMMEL_HD static void keep_formation(const World& world, Slot slot, journeys::Party party,
                                        const Company& company, bool is_open,
                                        journeys::PartyCourse& course) {
    constexpr float kSideBySide = 0.6F;  // m, to which the members' sidestepping adds.
    constexpr float kRowGap = 0.7F;      // m, between two bodies.
    constexpr float kTurning = 1.0F;     // 1/m
    constexpr float kCatchingUp = 0.5F;  // 1/m
    const float radius = world.agents.params[slot].radius;
    Vec2 error = into_frame(company.heading, company.centre);
    const float row_spacing = 2.0F * radius + kRowGap;
    if (is_open) {
      const uint32_t width = company.near == 4 ? 2 : 3;
      const uint32_t row = company.rank / width;
      uint32_t rank = 0;
      float rows = 0.0F;
      float place_in_row = 0.0F;
      for_members(world, party, [&](Slot member) {
        if (!walks_with(world, slot, member)) return;
        const uint32_t their_row = rank++ / width;
        rows += static_cast<float>(their_row);
        if (their_row != row || member == slot) return;
        const float left = cross(company.heading, world.offset_to(slot, member));
        place_in_row += left < 0.0F || (left == 0.0F && rank <= company.rank) ? 0.5F : -0.5F;
      });
      error.x += row_spacing * (rows / static_cast<float>(company.near) - static_cast<float>(row));
      error.y += place_in_row * greater(kSideBySide, 2.0F * radius + 0.2F);
    } else {
      const float slack = 0.5F * row_spacing * static_cast<float>(company.near - 1);
      error = {error.x - clamped(error.x, -slack, slack), 0.0F};
    }
    // An agent that is held up, or nearly at its goal, keeps to its route.
    const float freedom = lesser(lesser(world.preferred_headings[slot].remaining,
                                        2.0F * length(world.agents.body[slot].velocity)),
                                 1.0F);
    course.heading =
        unit(course.heading +
             left_of(company.heading) * (freedom * clamped(kTurning * error.y, -0.7F, 0.7F)));
    course.speed *= 1.0F + clamped(kCatchingUp * error.x, -0.3F, 0.15F);
  }
};

struct TakePartyCourse : EachMovingAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    if (world.itineraries.parties[world.person_at(slot)].size == 0) return;
    const journeys::PartyCourse course = world.party_courses[slot];
    world.preferred_headings[slot].heading = course.heading;
    world.preferred_speeds[slot].wanted = course.speed;
    journeys::Trip& trip = world.trip_of(slot);
    if (course.option == journeys::kNoOption) return;
    const journeys::Option option = world.itineraries.options[course.option];
    if (world.access_at(world.goals[option.goal], world.agents.nav[slot].route_triangle) !=
        Access::open)
      return;
    take_option(world, slot, world.itineraries.stages[trip.stage], trip, course.option);
    trip.due_step = ~0U;  // The leader reconsiders for the whole party.
  }
};

}  // namespace vrimmel
