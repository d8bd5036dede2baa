#pragma once

#include "core/random.hpp"
#include "vrimmel/distribution.hpp"

namespace vrimmel {

/// One person's value, with the same bits on every machine. `occasion` tells apart several draws
/// for one person and purpose. The distribution must have passed validate().
double draw(const Distribution& distribution, uint64_t seed, Purpose purpose, uint32_t id,
            uint32_t occasion = 0);

/// The least and the greatest that can be drawn.
Uniform span_of(const Distribution& distribution);

/// Roughly what share of draws fall within the distribution's bounds.
double share_within_bounds(const Distribution& distribution);

/// The index of the item that a uniform number in [0, 1) picks, weighted by the items' shares.
template <class Things>
size_t pick_by_share(const Things& things, double uniform) {
  double left = 0.0;
  for (const auto& thing : things) left += thing.share;
  left *= uniform;
  size_t picked = 0;
  for (size_t i = 0; i < things.size() && left >= 0.0; ++i) {
    if (things[i].share > 0.0) picked = i;
    left -= things[i].share;
  }
  return picked;
}

}  // namespace vrimmel
