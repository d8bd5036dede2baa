// The registry of steering behaviours. Each has its own file in behaviours/.
#pragma once

#include "steering/behaviours/alignment.hpp"
#include "steering/behaviours/arrive.hpp"
#include "steering/behaviours/cohesion.hpp"
#include "steering/behaviours/evade.hpp"
#include "steering/behaviours/explore.hpp"
#include "steering/behaviours/flee.hpp"
#include "steering/behaviours/flow_field.hpp"
#include "steering/behaviours/follow_leader.hpp"
#include "steering/behaviours/follow_path.hpp"
#include "steering/behaviours/follow_wall.hpp"
#include "steering/behaviours/hide.hpp"
#include "steering/behaviours/interpose.hpp"
#include "steering/behaviours/offset_pursuit.hpp"
#include "steering/behaviours/pursue.hpp"
#include "steering/behaviours/repel.hpp"
#include "steering/behaviours/route.hpp"
#include "steering/behaviours/seek.hpp"
#include "steering/behaviours/separation.hpp"
#include "steering/behaviours/shadow.hpp"
#include "steering/behaviours/wall_beam.hpp"
#include "steering/behaviours/wall_feelers.hpp"
#include "steering/behaviours/wander.hpp"

namespace vrimmel::steering {

template <class... Each>
struct BehaviourList {
  /// Builds the rule's behaviour, whose members are its parameters in order, and evaluates it.
  VRIMMEL_HD static SteeringOutput output(SteeringContext& at) {
    SteeringOutput answer = no_output();
    uint32_t index = 0;
    static_cast<void>(((index++ == at.rule->behaviour && (answer = ask<Each>(at), true)) || ...));
    return answer;
  }

  template <class Visit>
  static void for_each(Visit visit) {
    (visit(Each{}), ...);
  }

 private:
  template <class One>
  VRIMMEL_HD static SteeringOutput ask(SteeringContext& at) {
    if ((One::kInputs & kTarget) != 0 && !One::kActsWithoutTarget && !at.target.found)
      return no_output();
    One behaviour{};
    if constexpr (!std::is_empty_v<One>) {
      static_assert(sizeof(One) == std::tuple_size_v<decltype(One::kParameters)> * sizeof(float));
      static_assert(sizeof(One) <= sizeof(Rule::values));
      __builtin_memcpy(static_cast<void*>(&behaviour), at.rule->values.data(), sizeof(One));
    }
    return behaviour.output(at);
  }
};

using Behaviours =
    BehaviourList<Seek, Flee, Arrive, Pursue, Evade, OffsetPursuit, Interpose, Hide, Shadow,
                  WallFeelers, WallBeam, FollowWall, FollowPath, Wander, Explore, FlowField,
                  Separation, Alignment, Cohesion, FollowLeader, Repel, Route>;

}  // namespace vrimmel::steering
