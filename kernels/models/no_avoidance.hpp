// `none`: agents pass through each other, and stop at walls only on touching them.
#pragma once

#include "models/orca.hpp"
#include "models/pedestrian/model.hpp"

namespace vrimmel {

struct NoAvoidance {
  using AtWalls = Pedestrian;
  using OnRoute = Orca;
  static constexpr bool kHasFallback = false;
  static constexpr bool kMaySleep = false;

  template <class F>
  VRIMMEL_HD static F speed_limit(const StepSettings& /*settings*/, F speed) {
    return speed;
  }

  template <class Batch>
  class NeighbourResponse : public Orca::NeighbourResponse<Batch> {
   public:
    using F = typename Batch::Float;

    VRIMMEL_HD explicit NeighbourResponse(const World& world)
        : Orca::NeighbourResponse<Batch>(world) {}

    VRIMMEL_HD void meet(const World& /*world*/, const Batch& /*batch*/,
                         const AgentLanes<Batch>& /*self*/, const Neighbourhood<Batch>& near,
                         HalfPlane<F>* planes) const {
      for (int i = 0; i < near.size(); ++i) planes[i] = no_constraint<F>();
    }
  };
};

}  // namespace vrimmel
