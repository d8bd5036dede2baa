#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "vrimmel/scenario.hpp"

namespace vrimmel {

struct GroupDescription {
  std::string name;
  std::uint32_t people = 0;
};

/// A time in which somebody was on their way. Outside of their walks, people sit, wait, have
/// arrived or have nothing to do.
struct Walk {
  enum class End : std::uint8_t {
    underway,  ///< It goes on toward a goal. For a stuck agent, `end` is its last progress.
    pause,     ///< They wait, and have a goal still to reach.
    arrival,   ///< At a point goal.
    exit,
    removal,  ///< A program took them out of the run.
    endless,  ///< It goes on, with no goal.
  };

  std::uint32_t id = 0;
  double start = 0.0;  ///< Like `end`, in seconds from frame number 0.
  double end = 0.0;
  End kind = End::underway;
  std::uint32_t exit = 0;  ///< In RunDescription::exits, if it ends at one.
  Position position = {};  ///< Where it ends, if that is at an exit or a point goal.
};

/// What a picture of a run and its measurements need besides positions. A trajectory from another
/// program has less.
struct RunDescription {
  std::string plan_wkt;  ///< The walkable area less its obstacles; empty if it is not known.
  std::vector<Exit> exits = {};
  std::vector<GroupDescription> groups = {};  ///< Ids count from 1, group by group.
  std::vector<float> radii = {};              ///< In order of id.
  std::uint32_t first_frame = 0;              ///< The number of the frame that shows time 0.
  std::vector<Region> regions = {};
  std::vector<Door> doors = {};  ///< Their times and the exits' count from frame number 0.
  std::string crs = {};          ///< As in PlanReading.
  /// By id, then time. Everybody with a goal has at least one. Only a trajectory that has been read
  /// has them here; a run has Simulation::walks().
  std::optional<std::vector<Walk>> walks = {};
};

}  // namespace vrimmel
