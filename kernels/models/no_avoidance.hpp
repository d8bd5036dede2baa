// `none`: agents pass through each other, and stop at walls only on touching them.
#pragma once

#include "models/orca.hpp"
#include "models/pedestrian/model.hpp"

namespace vrimmel {

struct NoAvoidance {
  using AtWalls = Pedestrian;
  using OnRoute = Orca;
  static constexpr bool kHasFallback = false;

  template <class F>
  VRIMMEL_HD static F speed_limit(const StepSettings& /*settings*/, F speed) {
    return speed;
  }

  template <class Batch>
  class Outlook : public Orca::Outlook<Batch> {
   public:
    using F = typename Batch::Float;

    VRIMMEL_HD explicit Outlook(const World& world) : Orca::Outlook<Batch>(world) {}

    VRIMMEL_HD HalfPlane<F> meet(const World& /*world*/, const Walker<Batch>& /*self*/,
                                 typename Batch::Int /*other*/,
                                 const Encounter<F>& /*pair*/) const {
      return no_constraint<F>();
    }
  };
};

}  // namespace vrimmel
