#pragma once

#include "steering/lookouts.hpp"

namespace vrimmel::steering {

/// To the nearest place that it has not seen yet, until it has seen all that it can reach.
struct Explore : Behaviour {
  static constexpr std::string_view kName = "explore";
  static constexpr unsigned kInputs = kLookouts;
  static constexpr std::array kParameters{Parameter{"spacing", 2.0F, 0.2F, 1000.0F, "m"},
                                          Parameter{"range", 5.0F, 0.5F, 1e5F, "m"}};
  /// After the tour's own: whether it is done, and a bit for each lookout.
  static constexpr uint32_t memory_words(uint32_t lookouts) {
    return Tour::kWords + 2 + lookouts / 32;
  }
  float spacing;
  float range;

  VRIMMEL_HD Urge urge(Situation& at) const {
    const Tour tour(at);
    uint32_t& is_done = at.memory[Tour::kWords];
    if (is_done == 0 && !tour.join()) return silence();
    if (is_done == 0 && at.is_first_stage) {
      const View<uint32_t> seen = at.memory.from(Tour::kWords + 1);
      const auto is_unseen = [&](uint32_t i) { return (seen[i / 32] >> (i % 32) & 1U) == 0; };
      // Each step looks at every so many, which bounds its cost on a large plan.
      constexpr uint32_t kLooksPerStep = 128;
      const uint32_t stride = tour.count() / kLooksPerStep + 1;
      for (uint32_t i = at.world.counters().step % stride; i < tour.count(); i += stride) {
        if (is_unseen(i) && tour.distance(i) <= range + at.radius &&
            in_sight(at.world.plan, at.place, tour.point(i))) {
          seen[i / 32] |= 1U << (i % 32);
        }
      }
      if (tour.aim() == Tour::kNowhere || !is_unseen(tour.aim())) {
        tour.choose([&](uint32_t i) { return tour.distance(i); }, is_unseen);
      }
      is_done = tour.aim() == Tour::kNowhere ? 1 : 0;
      tour.advance();
    }
    at.has_arrived = at.has_arrived || is_done != 0;
    return is_done != 0 ? silence() : go(tour.velocity());
  }
};

}  // namespace vrimmel::steering
