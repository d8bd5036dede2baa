// What is to be simulated, as plain values in metres and seconds. docs/scenarios.md describes the
// file that they are read from, with each range.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "vrimmel/errors.hpp"
#include "vrimmel/journey.hpp"
#include "vrimmel/measuring.hpp"
#include "vrimmel/plan_file.hpp"
#include "vrimmel/planner_settings.hpp"
#include "vrimmel/steering.hpp"

namespace vrimmel {

/// A part of the plan that routes avoid or prefer, that changes people's speed, or that some
/// groups may not enter.
struct Region {
  std::string name;
  Area area;
  /// Of a metre walked there, against 1 elsewhere. Where regions with a cost overlap, the last
  /// counts.
  std::optional<double> cost = {};
  std::vector<std::string> closed_to = {};               ///< The names of groups.
  std::optional<std::vector<std::string>> open_to = {};  ///< If given, it is closed to all others.
  std::optional<double> speed_factor = {};  ///< Where regions with one overlap, the last counts.

  bool admits(std::string_view group) const;
};

/// The nearest on foot of these exits, by name.
struct ToExits {
  std::vector<std::string> names;
};

/// Nowhere, exits, a point to stay at, or a direction to walk in for good.
using Destination = std::variant<std::monostate, ToExits, Position, Direction>;

/// One person, whose own values take the place of the group's.
struct Start {
  Position position;
  double time = 0.0;  ///< When they enter, or as soon after as their spot is free.
  std::optional<float> speed = {};
  std::optional<float> radius = {};
  std::optional<Position> goal = {};
  std::uint32_t line = 0;  ///< In Group::starts_file.
  std::optional<float> priority = {};
};

/// Has either `starts`, or a `count` of people who are placed at random.
struct Group {
  std::string name;
  std::vector<Start> starts;
  std::string starts_file;  ///< Where the starts were read, for messages.
  std::uint32_t count = 0;
  std::optional<Area> area;  ///< The whole plan if absent.
  Destination goal;
  Distribution speed = Normal{1.34, 0.26, 0.5, 2.2};
  std::optional<Distribution> radius;  ///< The model's own if absent.

  Distribution priority =
      1.0;  ///< Of two agents, each does a share of the avoiding in proportion to the other's.
  bool non_overlap = false;
  std::vector<State> states;  ///< It begins in the first. With none, it only walks to its goal.
  std::optional<Locomotion> locomotion;
  Perception perception;
  std::optional<PlannerSettings> planner;  ///< Shortest paths if absent.

  std::optional<Source> source;     ///< Without one, all of `count` are there from the start.
  Distribution pre_movement = 0.0;  ///< How long each stands after entering the run.
  Journey journey;                  ///< What comes before the goal.
  ExitChoice exit_choice = ExitChoice::nearest;

  std::size_t size() const { return starts.size() + count; }
  /// A goal or a direction, for the group or for any of its starts.
  bool has_goal() const;
};

struct Exit {
  std::string name;
  Area area;
  Timetable timetable = {};
  /// People per second. An exit on a wall also passes no more than a door of its width.
  std::optional<double> max_flow = {};
};

enum class Model : std::uint8_t { pedestrian, orca, rvo, hrvo, vo, none };

/// Read by `orca`, `vo`, `rvo` and `hrvo`.
struct OrcaSettings {
  double neighbour_distance = 3.0;
  double time_horizon = 2.0;
  double wall_time_horizon = 2.0;
  double top_speed = 2.0;  ///< Or a person's own speed, if that is higher.
};

/// A run then goes on until all are done or nobody makes progress. See Simulation::step_limit().
inline constexpr double kNoTimeLimit = std::numeric_limits<double>::infinity();

struct Scenario {
  std::uint64_t seed = 1;
  double time_step = 0.05;
  double time_limit = kNoTimeLimit;
  Model model = Model::pedestrian;
  OrcaSettings orca;

  Area walkable;
  /// If `walkable` was traced from the map or image that its origin names: metres per cell.
  std::optional<double> scale;
  std::vector<Area> obstacles;
  std::vector<Region> regions;
  std::vector<Exit> exits;
  std::vector<Group> groups;  ///< Ids count from 1, in the order of groups and their starts.
  std::vector<Door> doors;
  std::vector<Stop> stops;
  std::optional<Measuring> measuring;  ///< Without it, a run gathers no survey.

  /// Its `crs` is stored with the results, and its warnings are passed on.
  PlanReading reading;
  /// Where each key was written, as in "simulation.seed" or "group.2.speed"; for messages only.
  std::map<std::string, Location> origins;
  /// The files that it was read from.
  std::vector<std::filesystem::path> files;
};

/// Each override reads KEY=VALUE, as in "group.visitors.speed=1.0". Throws InputError, also if it
/// has nobody in it.
Scenario load_scenario(const std::filesystem::path& file,
                       const std::vector<std::string>& overrides = {});

/// Starts that a scenario's text names as it would name a file.
using StartTables = std::map<std::string, std::vector<Start>>;

/// The same for text, which may leave all people to be added later. `file` names it in messages,
/// and other files are looked for beside it.
Scenario parse_scenario(std::string_view toml, const std::filesystem::path& file = "scenario",
                        const std::vector<std::string>& overrides = {},
                        const StartTables& starts = {});

/// Throws InputError for a value out of range or a name that is unknown. What takes geometry to
/// find is reported by check() and by Simulation, which both call this first.
void validate(const Scenario& scenario);

/// Of every value that decides a run or its survey, except the time limit.
std::uint64_t fingerprint(const Scenario& scenario);

std::string_view name_of(Model model);

}  // namespace vrimmel
