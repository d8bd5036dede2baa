#pragma once

#include "steering/context.hpp"

namespace vrimmel::steering {

/// Steers to a point behind the leader, but first out of the strip in front of the leader.
struct FollowLeader : Behaviour {
  static constexpr std::string_view kName = "follow_leader";
  static constexpr unsigned kInputs = kTarget;
  static constexpr std::array kParameters{Parameter{"behind", 1.5F, 0.0F, 1000.0F, "m"},
                                          Parameter{"clear_length", 4.0F, 0.0F, 1000.0F, "m"},
                                          Parameter{"clear_width", 2.0F, 0.0F, 1000.0F, "m"}};
  float behind;
  float clear_length;
  float clear_width;

  VRIMMEL_HD SteeringOutput output(SteeringContext& at) const {
    const Sighting& leader = at.target;
    const Vec2 own = into_frame(leader.heading, -leader.offset);
    if (own.x <= 0.0F || own.x >= clear_length) {
      return go(at.keep_station(leader.offset - leader.heading * behind, leader.velocity));
    }
    // A follower level with the strip heads for its edge, and passes the leader there.
    const float side = own.y >= 0.0F ? 1.0F : -1.0F;
    const float depth = 0.5F * clear_width - magnitude(own.y);
    return go(at.full_speed(out_of_frame(
        leader.heading, Vec2{depth > 0.0F ? 0.0F : -1.0F, side * (depth + at.radius)})));
  }
};

}  // namespace vrimmel::steering
