#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Follows a polyline, heading for a point on it a little ahead.
struct FollowPath : Behaviour {
  static constexpr std::string_view kName = "follow_path";
  static constexpr unsigned kInputs = kPath;
  static constexpr std::array kParameters{Parameter{"mode", 0.0F, 0.0F, 2.0F, "once|loop|patrol"},
                                          Parameter{"start", 0.0F, 0.0F, 1.0F, "first|nearest"},
                                          Parameter{"look_ahead", 1.0F, 0.05F, 1000.0F, "m"},
                                          Parameter{"shortcut", 0.0F, 0.0F, 1e5F, "m"}};
  /// Two words: the current leg plus 1, and whether the agent left the line for a shortcut.
  static constexpr uint32_t memory_words(uint32_t /*points*/) { return 2; }
  float mode;
  float starts_nearest;
  float look_ahead;
  float shortcut;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    uint32_t& next_leg = at.memory[0];
    uint32_t& goes_straight = at.memory[1];
    if (next_leg == 0) {
      next_leg = 1 + (starts_nearest > 0.0F ? nearest_leg(at) : 0);
      goes_straight = starts_nearest > 0.0F ? 0 : 1;
    }
    const uint32_t leg = next_leg - 1;
    const bool is_last = mode == kOnce && leg + 1 == count(at);
    const Vec2 end = at.offset_to(point(at, leg));
    const Vec2 span = end - at.offset_to(point(at, leg + period(at) - 1));
    const float to_go = goes_straight != 0 ? length(end) : dot(end, unit(span));
    if (at.is_first_stage && !is_last) {
      const bool cuts = length(end) < shortcut && at.can_walk_to(point(at, leg + 1));
      if (cuts || to_go < look_ahead) {
        next_leg = 1 + (leg + 1) % period(at);
        goes_straight = cuts ? 1 : 0;
      }
    }
    if (is_last) at.has_arrived = at.has_arrived || length(end) < look_ahead;
    const Vec2 way = goes_straight != 0
                         ? end
                         : end - unit(span) * clamped(to_go - look_ahead, 0.0F, length(span));
    return go(is_last ? unit(way) * length(at.approach(end, 1.0F)) : at.full_speed(way));
  }

 private:
  static constexpr float kOnce = 0.0F;
  static constexpr float kPatrol = 2.0F;

  VRIMMEL_HD static uint32_t count(const SteeringContext& at) {
    return at.rule->data.end - at.rule->data.first;
  }

  /// The number of legs in one cycle, including a patrol's way back. Leg n ends at point n.
  VRIMMEL_HD uint32_t period(const SteeringContext& at) const {
    return mode == kPatrol ? 2 * count(at) - 2 : count(at);
  }

  VRIMMEL_HD Point point(const SteeringContext& at, uint32_t number) const {
    number %= period(at);
    return at.world.program
        .waypoints[at.rule->data.first + (number < count(at) ? number : period(at) - number)];
  }

  VRIMMEL_HD uint32_t nearest_leg(const SteeringContext& at) const {
    const uint32_t legs = mode == kOnce || mode == kPatrol ? count(at) - 1 : count(at);
    uint32_t nearest = 1;
    float least = 1e30F;
    for (uint32_t leg = 1; leg <= legs; ++leg) {
      const Vec2 start = at.offset_to(point(at, leg - 1));
      const Vec2 span = at.offset_to(point(at, leg)) - start;
      const float distance =
          length(start + span * clamped(-dot(start, span) / (dot(span, span) + kTiny), 0.0F, 1.0F));
      if (distance >= least) continue;
      least = distance;
      nearest = leg;
    }
    return nearest % period(at);
  }
};

}  // namespace vrimmel::steering
