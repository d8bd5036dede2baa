// Chooses the quickest exit or queue. An agent passes once it has walked there and all nearer
// agents have passed, one headway apart. passes/exit_load.hpp counts those agents by distance.
#pragma once

#include "state/world.hpp"

namespace vrimmel::journeys {

/// Bins widen with distance: 0.5 m at 1 m, and 5 m at 100 m.
VRIMMEL_HD float bin_at(float distance) {
  return lesser(4.0F * square_root(distance), kDistanceBins - 0.001F);
}

VRIMMEL_HD float people_nearer(const World& world, uint32_t service_point, float distance) {
  const View<uint32_t> counts =
      world.itineraries.nearer_than.from(size_t{service_point} * kDistanceBins);
  const float place = bin_at(distance);
  const int32_t bin = truncated(place);
  const uint32_t before = bin > 0 ? counts[bin - 1] : 0;
  return static_cast<float>(before) +
         static_cast<float>(counts[bin] - before) * (place - to_float(bin));
}

inline constexpr float kOutOfReach = RouteEstimate::kUnreachable;

/// The route length to an option's exit, or to the head of its queue. An option that is cut off
/// counts only if its door will open within the hour.
VRIMMEL_HD float distance_by(const World& world, const Option& option, Place anchor) {
  constexpr float kAnHoursWalk = 4800.0F;  // m
  const Goal& goal = world.goals[option.goal];
  const float distance = world.distance_to(goal, anchor);
  const bool is_open = world.access_at(goal, anchor.triangle) == Access::open;
  if (distance >= (is_open ? kOutOfReach : kAnHoursWalk)) return kOutOfReach;
  return distance + world.itineraries.service_points[option.service_point].length;
}

VRIMMEL_HD float seconds_by(const World& world, const Option& option, Place anchor, float speed) {
  constexpr float kEffort = 0.5F;  // Walking counts for something even where it saves no time.
  const float distance = distance_by(world, option, anchor);
  if (distance == kOutOfReach) return kOutOfReach;
  const float walk = distance / greater(speed, 0.1F);
  const float wait = people_nearer(world, option.service_point, distance) *
                     world.itineraries.service_point_states[option.service_point].headway;
  return greater(walk, wait) + kEffort * walk;
}

struct Pick {
  uint32_t option;
  float cost;
};

/// The result's option is kNoOption if none can be reached now.
template <class Cost>
VRIMMEL_HD Pick cheapest_option(const World& world, const Stage& stage, Cost&& cost_of) {
  Pick best{kNoOption, kOutOfReach};
  for (uint32_t i = stage.first_option; i < stage.first_option + stage.option_count; ++i) {
    const float cost = cost_of(world.itineraries.options[i]);
    if (cost < best.cost) best = {i, cost};
  }
  return best;
}

VRIMMEL_HD Pick quickest_option(const World& world, Slot slot, const Stage& stage) {
  const Place anchor = world.anchor_of(slot);
  const float speed = world.agents.params[slot].speed;
  return cheapest_option(
      world, stage, [&](const Option& option) { return seconds_by(world, option, anchor, speed); });
}

VRIMMEL_HD void take_option(const World& world, Slot slot, const Stage& stage, Trip& trip,
                            uint32_t option) {
  trip.option = option;
  world.agents.params[slot].goal =
      option == kNoOption ? stage.goal : world.itineraries.options[option].goal;
}

}  // namespace vrimmel::journeys
