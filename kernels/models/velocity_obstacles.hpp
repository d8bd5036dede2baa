// `vo`, `rvo` and `hrvo`. They treat routes and walls as `orca` does.
#pragma once

#include "avoidance/cones.hpp"
#include "models/orca.hpp"

namespace vrimmel {

struct VelocityObstacles {
  using AtWalls = Orca;
  using OnRoute = Orca;
  static constexpr bool kHasFallback = false;
  static constexpr bool kMaySleep = false;

  template <class F>
  VRIMMEL_HD static F speed_limit(const StepSettings& settings, F speed) {
    return Orca::speed_limit(settings, speed);
  }

  template <class Batch>
  class NeighbourResponse : public Orca::NeighbourResponse<Batch> {
   public:
    using F = typename Batch::Float;

    VRIMMEL_HD explicit NeighbourResponse(const World& world)
        : Orca::NeighbourResponse<Batch>(world) {}

    VRIMMEL_HD void meet(const World& world, const Batch& batch, const AgentLanes<Batch>& /*self*/,
                         const Neighbourhood<Batch>& near, HalfPlane<F>* planes) {
      const StepSettings& settings = world.settings;
      for (int i = 0; i < near.size(); ++i) {
        const Encounter<F>& pair = near.pairs[i];
        const F effort =
            settings.model == WalkingModel::vo ? lesser(2.0F * pair.share, F(1.0F)) : pair.share;
        Cone<F>& cone = cones_[count_++];
        cone = cone_of(pair, effort, settings.model == WalkingModel::hrvo,
                       F(1.0F / settings.time_horizon), F(1.0F / settings.time_step));
        for (HalfPlane<F>& side : cone)
          side = only_where<F>(near.is_present(world, batch, i), side);
        planes[i] = no_constraint<F>();
      }
    }

    /// Chooses a velocity, and writes to `all` the side of each cone that it satisfies.
    VRIMMEL_HD Choice<F> choose(StepConstraints<F>& all, Pair<F> preferred) const {
      Choice<F> choice = nearest_allowed_velocity(all, preferred);
      choice = ConeSearch(all, cones_, preferred).run(choice, count_);
      for (int i = 0; i < count_; ++i)
        all.planes[all.hard_count + i] = easiest_side(cones_[i], choice.velocity);
      return choice;
    }

   private:
    std::array<Cone<F>, kMaxNeighbours> cones_;
    int count_ = 0;
  };
};

}  // namespace vrimmel
