// Where agents gather round a point goal that they share.
#pragma once

#include <map>

#include "site/access_classes.hpp"
#include "state/scene.hpp"

namespace vrimmel {

struct GatheringGround {
  Gathering gathering;
  std::optional<Shape> room;  ///< Nothing for a goal in the open.
};

class Gatherings {
 public:
  /// Writes the scene's gatherings and rooms, and the `destination` of each point goal.
  void lay_out(const AccessClasses& access_classes, std::span<Goal> goals, Scene& scene);

 private:
  /// By access class and point.
  std::map<std::tuple<uint32_t, int32_t, int32_t>, GatheringGround> grounds_;
};

}  // namespace vrimmel
