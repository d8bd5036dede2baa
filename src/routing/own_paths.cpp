#include "routing/own_paths.hpp"

#include <utility>

namespace vrimmel {

std::vector<Corner> OwnPaths::corners_of(const RouteMesh& mesh, const Route& route) {
  const std::vector<Turn>& turns = route.turns;
  std::vector<Corner> path(
      turns.size() - 1, Corner{nearest_point(turns.back().at), {0, 0}, {0.0F, 0.0F}, 0.0F, 0.0F});
  double remaining = 0.0;
  for (size_t i = turns.size() - 2; i > 0; --i) {
    const Coordinates onward = turns[i + 1].at - turns[i].at;
    const bool turns_left = cross(turns[i].at - turns[i - 1].at, onward) > 0.0;
    remaining += norm(onward) / CoordinateFrame::kTicks;
    // A turn in the open is a corner of no width.
    path[i - 1] = turns[i].vertex != kNoNode
                      ? mesh.corner_at(turns[i].vertex, onward, turns_left, remaining)
                      : Corner{nearest_point(turns[i].at),
                               {0, 0},
                               direction_of(onward),
                               static_cast<float>(remaining),
                               turns_left ? kMetresPerTick : -kMetresPerTick};
  }
  return path;
}

void OwnPaths::replace(Goal& goal, std::span<const Corner> path) {
  in_use_ += path.size() - goal.count;
  goal.first = static_cast<uint32_t>(corners_.size());
  goal.count = static_cast<uint32_t>(path.size());
  corners_.insert(corners_.end(), path.begin(), path.end());
}

void OwnPaths::recount(std::span<const Goal> goals) {
  in_use_ = 0;
  for (const Goal& goal : goals) in_use_ += goal.count;
}

bool OwnPaths::compact(std::span<Goal> goals) {
  if (corners_.size() <= 2 * in_use_) return false;
  std::vector<Corner> kept;
  kept.reserve(in_use_);
  for (Goal& goal : goals) {
    if (!goal.has_path) continue;
    const auto first = corners_.begin() + std::exchange(goal.first, kept.size());
    kept.insert(kept.end(), first, first + goal.count);
  }
  corners_ = std::move(kept);
  return true;
}

}  // namespace vrimmel
