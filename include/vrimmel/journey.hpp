// When agents enter, where they stop on the way, and when doors and exits open and close.
// docs/journeys.md describes each setting with its range.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "vrimmel/distribution.hpp"
#include "vrimmel/position.hpp"
#include "vrimmel/shapes.hpp"

namespace vrimmel {

/// A batch of people due to enter between `start` and `end`, which may be equal.
struct Wave {
  double start = 0.0;
  double end = 0.0;
  std::uint32_t people = 0;
};

/// Spawns a group over time. The people in its waves must add up to the group's count.
struct Source {
  std::vector<Wave> waves;
  bool is_random = false;  ///< Within a wave, people are due at random times rather than evenly.
};

/// When a door or an exit is open. Each time in `switches` toggles between open and closed.
struct Timetable {
  bool starts_open = true;
  std::vector<double> switches = {};  ///< In ascending order.

  bool is_open_at(double time) const {
    return starts_open == ((std::ranges::upper_bound(switches, time) - switches.begin()) % 2 == 0);
  }
  bool ever_closes() const { return !starts_open || !switches.empty(); }
};

/// A direction through a door, as seen along its line from the first point to the second.
enum class DoorDirection : std::uint8_t { left_to_right, right_to_left };

/// A straight line from wall to wall.
struct Door {
  std::string name;
  Line line;
  Timetable timetable = {};
  std::optional<double> max_flow = {};        ///< People per second, both ways together.
  std::optional<DoorDirection> one_way = {};  ///< The only direction in which it can be passed.
  /// Agents who cross in the other direction stand aside until these have passed.
  std::optional<DoorDirection> priority = {};
};

/// A stop that is complete as soon as the agent enters its area.
struct Waypoint {
  Area area;
  /// If set, only the part of the area that is visible from this point counts.
  std::optional<Position> centre = {};
};

/// Agents spread over the area and wait. Each leaves `duration` after its arrival or after `until`,
/// whichever is later.
struct WaitingArea {
  Area area;
  Distribution duration = 0.0;
  std::optional<double> until = {};
  /// Further agents wait outside. If absent, as many as fit at 3.5 per square metre.
  std::optional<std::uint32_t> capacity = {};
  std::optional<Line> toward = {};  ///< Agents gather toward it and face it, as at a stage.
};

/// People join at the line's last point, and are served one at a time at its first.
struct Queue {
  Line line;
  Distribution service = 0.0;
  double spacing = 0.6;  ///< From one person's centre to the next.
};

struct Stop {
  std::string name;
  std::variant<Waypoint, WaitingArea, Queue> kind;
};

struct Branch;

/// Holds either names of stops or branches. Among several queues an agent takes the quickest, and
/// among other stops the nearest.
struct JourneyStep {
  std::vector<std::string> stops;
  std::vector<Branch> branches;
  Location origin;
};

using Journey = std::vector<JourneyStep>;

/// One alternative of a journey step. Each agent draws one, weighted by `share`.
struct Branch {
  double share = 1.0;
  Journey via = {};
  std::vector<std::string> exits = {};  ///< If not empty, these replace the group's goal.
};

/// How an agent chooses among several exits.
enum class ExitChoice : std::uint8_t { nearest, quickest };

}  // namespace vrimmel
