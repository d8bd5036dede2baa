#pragma once

#include <glm/vec2.hpp>

#include "playback/frame_source.hpp"
#include "playback/surface.hpp"

namespace vrimmel {

/// The static geometry, in metres from `origin`.
struct Scenery {
  struct ExitPatch {
    std::string name;
    Surface floor;
    glm::vec2 middle;
    Timetable timetable;
  };

  struct DoorPatch {
    Surface floor;
    Timetable timetable;
  };

  struct RegionPatch {
    std::string name;
    Surface floor;
    std::uint32_t colour;
  };

  /// Zero, unless the plan is so far from (0, 0) that floats would lose precision.
  Position origin;
  std::string crs;
  bool has_plan = false;  ///< If false, the floor is a box around all agents, with no walls.
  Surface floor;          ///< The navmesh.
  /// Obstacles, and a rim around the plan. They are 1 m high: scale z for another height.
  Surface walls;
  std::vector<std::pair<glm::vec2, glm::vec2>> wall_edges;
  std::vector<ExitPatch> exits;
  std::vector<DoorPatch> doors;
  double first_time = 0.0;           ///< The first frame's time on the timetables.
  std::vector<RegionPatch> regions;  ///< None overlaps another.
  std::vector<std::string> group_names;

  glm::vec2 local(Position position) const {
    return {position.x - origin.x, position.y - origin.y};
  }
};

/// Low enough to see over.
inline constexpr double kDefaultWallHeight = 1.0;

/// Throws InputError. `file` is for messages.
Scenery make_scenery(FrameSource& frames, const Location& file);

}  // namespace vrimmel
