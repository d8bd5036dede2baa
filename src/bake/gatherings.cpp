#include "bake/gatherings.hpp"

#include <algorithm>

#include "mesh/rays.hpp"

namespace vrimmel {
namespace {

constexpr int kRays = Gathering::kRays;
using Lengths = std::array<float, kRays>;

/// The rays so many turns to either side of one.
struct SideRays {
  float shorter;
  float longer;
  float between;  ///< How far the ray goes to the straight line between their ends.

  SideRays(const Lengths& lengths, int ray, int turns, float cosine)
      : shorter(std::min(lengths[(ray + turns) % kRays], lengths[(ray + kRays - turns) % kRays])),
        longer(std::max(lengths[(ray + turns) % kRays], lengths[(ray + kRays - turns) % kRays])),
        between(2.0F * cosine * shorter * longer / (shorter + longer + kTiny)) {}
};

}  // namespace

Gathering gathering_at(const Navmesh& plan, Place goal) {
  constexpr float kFarthest = 2000.0F;             // m
  constexpr float kClearOfDoorway = 1.2F;          // m
  constexpr float kInsideDoorway = 0.2F;           // m
  constexpr Vec2 kTurn{0.98078528F, 0.19509032F};  // From one ray to the next.
  static_assert(kRays == 32);

  std::array<Vec2, kRays> directions{};
  Lengths to_wall{};
  for (int i = 0; i < kRays; ++i) {
    directions[i] = i == 0 ? Vec2{1.0F, 0.0F} : out_of_frame(kTurn, directions[i - 1]);
    to_wall[i] = cast_ray(plan.view(), goal, directions[i] * kFarthest).share * kFarthest;
  }

  // A ray that is much longer than those to either side goes through a doorway, and ends before it.
  Lengths in_room = to_wall;
  for (int i = 0; i < kRays; ++i) {
    for (const auto& [turns, ratio] : {std::pair(4, 3.0F), std::pair(2, 1.2F)}) {
      const SideRays flanks(to_wall, i, turns, directions[turns].x);
      if (to_wall[i] > ratio * flanks.longer)
        in_room[i] = std::max(flanks.between - kInsideDoorway, 0.5F * flanks.between);
    }
  }

  // One that is much shorter ends at a pillar, round which the crowd closes.
  Gathering gathering{};
  for (int i = 0; i < kRays; ++i) {
    const SideRays flanks(in_room, i, 2, directions[2].x);
    const bool meets_pillar = to_wall[i] < 0.7F * flanks.shorter;
    const float length = meets_pillar ? flanks.between : in_room[i];
    gathering.room[i] = directions[i] * length;
    gathering.rays[i] =
        directions[i] *
        (in_room[i] < to_wall[i] ? std::max(length - kClearOfDoorway, 0.5F * length) : length);
  }
  gathering.area = gathering.area_within(kFarthest);
  return gathering;
}

}  // namespace vrimmel
