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

  Vec2 middle() const { return (left + right) * 0.5F; }
  float width() const { return length(left - right); }
  Vec2 outward() const { return unit(left_of(right - left)); }
  float distance() const { return dot(outward(), right); }
};

/// The ends of rays in all directions, relative to the viewpoint.
std::vector<Vec2> view_from(const Navmesh& mesh, Place viewpoint) {
  constexpr Vec2 kTurn{0.99879546F, 0.049067674F};  // From one fine ray to the next.
  static_assert(kFineRays == 128);
  std::vector<Vec2> ends;
  for (Vec2 direction{1.0F, 0.0F}; ends.size() < kFineRays;
       direction = out_of_frame(kTurn, direction))
    ends.push_back(direction * distance_to_wall(mesh, viewpoint, direction));
  return ends;
}

/// Rays that graze a wall also differ much in length. Only at a protruding corner does the
/// difference remain when the angle between the rays is halved again and again.
bool has_corner_between(const Navmesh& mesh, Place viewpoint, Vec2 near, Vec2 far) {
  constexpr int kHalvings = 6;
  constexpr float kLeastLeap = 0.3F;  // m
  for (int i = 0; i < kHalvings; ++i) {
    const Vec2 direction = unit(unit(near) + unit(far));
    const float distance = distance_to_wall(mesh, viewpoint, direction);
    (distance - length(near) < length(far) - distance ? near : far) = direction * distance;
  }
  return length(far) > 1.05F * length(near) + kLeastLeap;
}

/// At a doorway the rays get longer at one jamb, and shorter again at the other.
std::vector<Doorway> doorways_among(const Navmesh& mesh, Place viewpoint,
                                    std::span<const Vec2> ends) {
  constexpr float kWidest = 5.0F;  // m
  constexpr int kMostRays = 2 * kFineRays / 5;
  const auto end_at = [&](int ray) { return ends[ray % kFineRays]; };
  const auto leaps = [&](int from, int to) {
    return length(end_at(to)) > 1.25F * length(end_at(from)) + 0.3F &&
           has_corner_between(mesh, viewpoint, end_at(from), end_at(to));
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

/// A door cannot be made out from close to its own wall. So the search also looks from more open
/// places nearby, and from points around those. The jambs are relative to the goal.
std::vector<Doorway> doorways_around(const Navmesh& mesh, Place goal) {
  constexpr float kNear = 5.0F;      // m
  constexpr float kLongest = 30.0F;  // m
  std::vector<Doorway> found;
  const auto look_from = [&](Place viewpoint) {
    const std::vector<Vec2> ends = view_from(mesh, viewpoint);
    const Vec2 shift = offset_between(goal.point, viewpoint.point);
    for (const Doorway& seen : doorways_among(mesh, viewpoint, ends)) {
      const Doorway doorway{seen.right + shift, seen.left + shift};
      const auto is_same = [&](const Doorway& other) {
        return length(other.middle() - doorway.middle()) <
               0.5F * std::max(other.width(), doorway.width());
      };
      const auto known = std::ranges::find_if(found, is_same);
      if (known == found.end()) {
        found.push_back(doorway);
      } else if (doorway.width() < known->width() &&
                 dot(doorway.outward(), known->outward()) > 0.0F) {
        *known = doorway;
      }
    }
    return ends;
  };
  const auto place_inside = [&](Place from, Vec2 way) -> std::optional<Place> {
    const Point to = shifted(from.point, way);
    const auto is_crossed = [&](const Doorway& one) {
      return crosses(shifted(goal.point, one.right), shifted(goal.point, one.left), from.point, to);
    };
    if (!in_sight(mesh.view(), from, to) || std::ranges::any_of(found, is_crossed))
      return std::nullopt;
    return mesh.locate(to);
  };

  Place centre = goal;
  std::vector<Vec2> ends = look_from(centre);
  for (int round = 0; round < 2; ++round) {
    Vec2 sum{0.0F, 0.0F};
    for (const Vec2 end : ends) sum = sum + limited(end, kNear);
    centre = place_inside(centre, sum * (1.0F / kFineRays)).value_or(centre);
    ends = look_from(centre);
  }
  for (int ray = 0; ray < kFineRays; ray += kFineRays / 8) {
    if (length(ends[ray]) < kNear || length(ends[ray]) > kLongest) continue;
    if (const auto viewpoint = place_inside(centre, ends[ray] * 0.6F)) look_from(*viewpoint);
  }
  return found;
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
  constexpr float kClearOfDoorway = 1.2F;  // m
  const std::vector<Vec2> ends = view_from(plan.mesh(), goal);
  std::vector<Doorway> doorways = doorways_around(plan.mesh(), goal);
  std::vector<Doorway> visible = doorways;
  std::erase_if(visible, [&](const Doorway& one) {
    return one.distance() <= 0.0F ||
           !in_sight(plan.mesh().view(), goal,
                     shifted(goal.point, one.middle() - one.outward() * 0.3F));
  });

  GatheringGround ground{};
  Gathering& gathering = ground.gathering;
  for (int i = 0; i < Gathering::kRays; ++i) {
    Vec2& ray = gathering.rays[i] = ends[i * kFineRays / Gathering::kRays];
    // The crowd is centred on ground that ends short of each doorway's wall.
    for (const Doorway& doorway : visible) {
      const float most = std::max(doorway.distance() - kClearOfDoorway, 0.5F * doorway.distance());
      if (const float toward = dot(ray, doorway.outward()); toward > most)
        ray = ray * (most / toward);
    }
  }
  gathering.area = gathering.area_within(kFarthest);
  std::ranges::stable_sort(doorways, {}, [](const Doorway& one) { return length(one.middle()); });
  gathering.doorway_count = std::min(size_of(doorways), Gathering::kMaxDoorways);
  for (uint32_t i = 0; i < gathering.doorway_count; ++i) {
    gathering.doorways[i] = doorways[i].middle();
    gathering.doorway_widths[i] = doorways[i].width();
  }
  if (!doorways.empty()) ground.room = room_within(plan, goal.point, doorways);
  gathering.room_area =
      ground.room ? static_cast<float>(ground.room->square_metres()) : gathering.area;
  gathering.room = kNoRoom;
  return ground;
}

}  // namespace vrimmel
