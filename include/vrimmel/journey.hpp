// When people come, where they stop on their way, and what opens and closes meanwhile.
// docs/journeys.md describes each with its range.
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

/// The people who are due between two times, or at one.
struct Wave {
  double start = 0.0;
  double end = 0.0;
  std::uint32_t people = 0;
};

/// Lets a group in over time. Its waves hold as many people as the group's count.
struct Source {
  std::vector<Wave> waves;
  bool is_random = false;  ///< Within a wave, people are due at random times rather than evenly.
};

/// Each time switches between open and closed.
struct Timetable {
  bool starts_open = true;
  std::vector<double> switches = {};  ///< Rising.

  bool is_open_at(double time) const {
    return starts_open == ((std::ranges::upper_bound(switches, time) - switches.begin()) % 2 == 0);
  }
  bool ever_closes() const { return !starts_open || !switches.empty(); }
};

/// A straight line from wall to wall.
struct Door {
  std::string name;
  Line line;
  Timetable timetable = {};
  std::optional<double> max_flow = {};  ///< People per second, both ways together.
};

/// Done with on entering its area.
struct Waypoint {
  Area area;
  /// If given, only the part of the area counts from which this point can be seen.
  std::optional<Position> centre = {};
};

/// People spread over it, and leave `duration` after their arrival or after `until`, whichever is
/// later.
struct WaitingArea {
  Area area;
  Distribution duration = 0.0;
  std::optional<double> until = {};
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

/// Has either the names of stops, or branches. Of several queues people take the quickest, and of
/// other stops the nearest.
struct JourneyStep {
  std::vector<std::string> stops;
  std::vector<Branch> branches;
  Location origin;
};

using Journey = std::vector<JourneyStep>;

/// Each person draws one branch, by its share of the sum of shares.
struct Branch {
  double share = 1.0;
  Journey via = {};
  std::vector<std::string> exits = {};  ///< If any, they take the place of the group's goal.
};

/// How somebody picks from several exits.
enum class ExitChoice : std::uint8_t { nearest, quickest };

}  // namespace vrimmel
