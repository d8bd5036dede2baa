// Finds the room around a point from the plan alone. A doorway is a neck: a place where the plan,
// eroded by some radius, falls apart into pieces that are clearly wider than the neck itself.
#pragma once

#include "site/plan.hpp"

namespace vrimmel {

/// The ends of an opening in a room's border, in ticks. The room is on the left of the way from the
/// first to the second.
struct Doorway {
  Coordinates first;
  Coordinates second;
};

struct Room {
  Shape shape;
  std::vector<Doorway> doorways;
};

/// Nothing if no doorway of up to about 5 m parts the point's surroundings from the rest.
std::optional<Room> room_around(const Plan& plan, Place place);

}  // namespace vrimmel
