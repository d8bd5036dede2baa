#include "routing/gatherings.hpp"

#include <algorithm>

#include "mesh/rays.hpp"
#include "state/scene.hpp"

namespace vrimmel {
namespace {

constexpr int kFineRays = 4 * Gathering::kRays;
constexpr float kFarthest = 2000.0F;  // m

/// Whether a wall is part of the outline of something as small as a pillar or a table.
bool is_of_pillar(const Navmesh& mesh, MeshCorner wall) {
  constexpr float kLongestOutline = 8.0F;  // m
  const uint32_t first = mesh.vertex_at(wall);
  float length = 0.0F;
  for (uint32_t vertex = first; length < kLongestOutline;) {
    const MeshVertex& here = mesh.vertices()[vertex];
    length += distance_between(here.at, here.next);
    vertex = mesh.vertex_at({here.first.triangle, next_of(here.first.corner)});
    if (vertex == first) break;
  }
  return length < kLongestOutline;
}

/// A ray's length in metres. It continues behind pillars, because a crowd closes round them.
float distance_to_wall(const Navmesh& mesh, Place goal, Vec2 direction) {
  constexpr float kStride = 0.1F;  // m
  constexpr int kMostStrides = 40;
  float distance = 0.0F;
  for (std::optional<Place> from = goal; from && distance < kFarthest;) {
    const Vec2 ray = direction * (kFarthest - distance);
    const WalkEnd end = walk(mesh.view(), *from, shifted(from->point, ray));
    distance += cast_ray(mesh.view(), *from, ray).share * (kFarthest - distance);
    if (end.reached() || !is_of_pillar(mesh, {end.triangle, end.wall})) break;
    from.reset();
    for (int i = 1; i <= kMostStrides && !from; ++i) {
      const float beyond = distance + kStride * static_cast<float>(i);
      from = mesh.locate(shifted(goal.point, direction * beyond));
      if (from) distance = beyond;
    }
  }
  return distance;
}

/// A doorway's jambs, relative to the goal. The left one is counter-clockwise of the right one.
struct Doorway {
  Vec2 right;
  Vec2 left;

  Vec2 outward() const { return unit(left_of(right - left)); }
  float distance() const { return dot(outward(), right); }
};

/// Finds doorways where the ray lengths jump up past one jamb, and drop again at the other.
std::vector<Doorway> doorways_among(std::span<const Vec2> ends) {
  constexpr float kWidest = 5.0F;  // m
  constexpr int kMostRays = 2 * kFineRays / 5;
  const auto end_at = [&](int ray) { return ends[ray % kFineRays]; };
  const auto leaps = [&](int from, int to) {
    return length(end_at(to)) > 1.25F * length(end_at(from)) + 0.3F;
  };
  std::vector<Doorway> doorways;
  for (int right = 0; right < kFineRays; ++right) {
    if (!leaps(right, right + 1)) continue;
    std::optional<Doorway> narrowest;
    for (int left = right + 2; left < right + kMostRays; ++left) {
      const float width = length(end_at(left) - end_at(right));
      if (width < (narrowest ? length(narrowest->left - narrowest->right) : kWidest) &&
          leaps(left, left - 1))
        narrowest = {end_at(right), end_at(left)};
    }
    if (narrowest) doorways.push_back(*narrowest);
  }
  return doorways;
}

/// The piece of the plan round the goal that the doorways cut off.
std::optional<Shape> room_within(const Plan& plan, Point goal, std::span<const Doorway> doorways) {
  constexpr float kOverlap = 0.05F;  // m
  std::vector<Outline> cuts;
  for (const Doorway& doorway : doorways) {
    const Vec2 along = unit(doorway.left - doorway.right) * kOverlap;
    const Vec2 across = doorway.outward() * kOverlap;
    const Vec2 right = doorway.right - along;
    const Vec2 left = doorway.left + along;
    Ring& ring = cuts.emplace_back().outer;
    for (const Vec2 corner :
         {right - across, right + across, left + across, left - across, right - across})
      ring.push_back(plan.frame().to_metres(shifted(goal, corner)));
  }
  constexpr double kLargestRoom = 300.0;  // m, from its doorways.
  const Shape doors = Shape::covering(cuts, plan.frame());
  for (const Shape& piece : plan.shape().within(doors.box(kLargestRoom)).without(doors).pieces()) {
    if (piece.contains(to_coordinates(goal))) return piece;
  }
  return std::nullopt;
}

}  // namespace

GatheringGround gathering_at(const Plan& plan, Place goal) {
  constexpr float kClearOfDoorway = 1.2F;           // m
  constexpr Vec2 kTurn{0.99879546F, 0.049067674F};  // From one fine ray to the next.
  static_assert(kFineRays == 128);
  std::vector<Vec2> ends;
  for (Vec2 direction{1.0F, 0.0F}; ends.size() < kFineRays;
       direction = out_of_frame(kTurn, direction))
    ends.push_back(direction * distance_to_wall(plan.mesh(), goal, direction));
  std::vector<Doorway> doorways = doorways_among(ends);

  GatheringGround ground{};
  Gathering& gathering = ground.gathering;
  for (int i = 0; i < Gathering::kRays; ++i) {
    Vec2& ray = gathering.rays[i] = ends[i * kFineRays / Gathering::kRays];
    // The crowd is centred on ground that ends short of each doorway's wall.
    for (const Doorway& doorway : doorways) {
      const float most = std::max(doorway.distance() - kClearOfDoorway, 0.5F * doorway.distance());
      if (const float toward = dot(ray, doorway.outward()); toward > most)
        ray = ray * (most / toward);
    }
  }
  gathering.area = gathering.area_within(kFarthest);
  std::ranges::stable_sort(doorways, {},
                           [](const Doorway& one) { return length(one.left + one.right); });
  gathering.doorway_count = std::min(size_of(doorways), Gathering::kMaxDoorways);
  for (uint32_t i = 0; i < gathering.doorway_count; ++i) {
    gathering.doorways[i] = (doorways[i].left + doorways[i].right) * 0.5F;
    gathering.doorway_widths[i] = length(doorways[i].left - doorways[i].right);
  }
  if (!doorways.empty()) ground.room = room_within(plan, goal.point, doorways);
  gathering.room_area =
      ground.room ? static_cast<float>(ground.room->square_metres()) : gathering.area;
  gathering.room = kNoRoom;
  return ground;
}

}  // namespace vrimmel
