#pragma once

#include "steering/roadmap.hpp"

namespace vrimmel::steering {

/// Steers to the nearest roadmap node that the target cannot see, and moves on when it can.
struct Hide : Behaviour {
  static constexpr std::string_view kName = "hide";
  static constexpr unsigned kInputs = kTarget | kRoadmap;
  static constexpr bool kActsWithoutTarget =
      true;  // Losing sight of it is no reason to stop short.
  static constexpr std::array kParameters{Parameter{"spacing", 2.0F, 0.2F, 1000.0F, "m"},
                                          Parameter{"margin", 0.5F, 0.0F, 100.0F, "m"}};
  static constexpr uint32_t memory_words(uint32_t /*nodes*/) { return RoadmapFollower::kWords; }
  float spacing;
  float margin;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const RoadmapFollower follower(at);
    if (!follower.join()) return no_output();
    const Point threat = at.target.place.point;
    const auto is_hidden = [&](uint32_t node) {
      const Point spot = follower.point(node);
      const Vec2 aside = left_of(unit(offset_between(threat, spot))) * (at.radius + margin);
      for (int side = -1; side <= 1; ++side) {
        const Point edge = shifted(spot, aside * static_cast<float>(side));
        if (in_sight(at.world.plan, at.target.place, edge)) return false;
      }
      return true;
    };
    if (at.is_first_stage && at.target.found &&
        (follower.aim() == RoadmapFollower::kNowhere || !is_hidden(follower.aim()))) {
      // Nodes that are nearer to the threat than to the agent are penalised.
      const auto cost = [&](uint32_t i) {
        return follower.distance(i) +
               greater(follower.distance(i) - distance_between(threat, follower.point(i)), 0.0F);
      };
      follower.choose(cost, is_hidden);
    }
    if (follower.aim() == RoadmapFollower::kNowhere)
      return at.target.found ? go(at.full_speed(-at.target.offset)) : no_output();
    if (at.is_first_stage) follower.advance();
    at.has_arrived = at.has_arrived || follower.distance(follower.aim()) < at.radius + margin;
    return go(follower.velocity());
  }
};

}  // namespace vrimmel::steering
