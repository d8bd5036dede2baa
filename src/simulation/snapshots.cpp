#include "simulation/snapshots.hpp"

#include <cmath>

namespace vrimmel {

Snapshot between(const Snapshot& before, const Snapshot& after, double share) {
  Snapshot frame{std::lerp(before.time, after.time, share), {}, {}, {}};
  for (size_t i = 0, j = 0; j < after.ids.size(); ++j) {
    while (i < before.ids.size() && before.ids[i] < after.ids[j]) ++i;
    if (i == before.ids.size() || before.ids[i] != after.ids[j]) continue;
    frame.ids.push_back(after.ids[j]);
    frame.positions.push_back({std::lerp(before.positions[i].x, after.positions[j].x, share),
                               std::lerp(before.positions[i].y, after.positions[j].y, share)});
    frame.velocities.push_back(after.velocities[j]);
    if (after.levels.empty()) continue;
    frame.levels.push_back(share < 0.5 ? before.levels[i] : after.levels[j]);
    frame.heights.push_back(std::lerp(before.heights[i], after.heights[j], share));
  }
  return frame;
}

}  // namespace vrimmel
