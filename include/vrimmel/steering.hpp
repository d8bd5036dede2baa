// What a group does besides walking to a goal. docs/behaviours.md lists every behaviour.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "vrimmel/errors.hpp"
#include "vrimmel/position.hpp"

namespace vrimmel {

/// A target: the nearest member of a group that the agent can perceive.
struct NearestOf {
  std::string group;
};

/// A target: one particular agent, at any distance. With no group, `number` is an agent id.
struct Member {
  std::string group;
  std::uint32_t number = 1;
};

using Target = std::variant<std::monostate, Position, NearestOf, Member>;

/// Blends smoothly from `near` at `from` metres from the target to `far` at `to` metres.
struct WeightByDistance {
  double near = 1.0;
  double far = 0.0;
  double from = 0.0;
  double to = 10.0;
};

/// Vectors at the nodes of a grid, row by row from the least y.
struct VectorField {
  std::uint32_t columns = 0;
  std::vector<Direction> values;
  /// The first and last node's positions. If absent, nodes are centres of cells tiling the plan.
  std::optional<std::pair<Position, Position>> corners;
};

struct Behaviour {
  std::string kind;
  Target target = {};
  std::map<std::string, std::variant<double, std::string>> parameters = {};
  std::variant<double, WeightByDistance> weight = 1.0;
  double probability = 1.0;  ///< Chance of being chosen under Combining::dither.
  Target other = {};         ///< The second target of `interpose`.
  std::string among = {};    ///< The group that a flocking force reacts to, if not its own.
  std::vector<Position> points = {};
  std::optional<VectorField> field = {};
  Location origin = {};
};

/// A transition to the state `to`. Every condition that is set must hold.
struct Switch {
  std::string to;
  std::string near = {};      ///< A member of this group is perceived `within` metres.
  std::string clear_of = {};  ///< No member of this group is perceived `within` metres.
  std::optional<double> within = {};
  std::optional<double> after = {};  ///< Seconds in the state.
  std::optional<double> at = {};     ///< Seconds since the start of the run.
  bool arrived = false;
  Location origin = {};
};

enum class Combining : std::uint8_t { sum, priority, dither };

struct State {
  std::string name;
  std::vector<Behaviour> behaviours;
  std::vector<Switch> switches = {};  ///< The first that holds is taken.
  Combining combining = Combining::sum;
  double smoothing = 0.0;  ///< A time constant.
  double pace = 1.0;       ///< A factor on each agent's speed.
  Location origin = {};
};

enum class Integrator : std::uint8_t { euler, runge_kutta };

struct PointMass {
  double mass = 70.0;
  double max_force = 350.0;
  double reaction_time = 0.5;
  Integrator integrator = Integrator::euler;
};

struct Locomotion {
  std::optional<PointMass> point_mass = {};  ///< Otherwise the velocity changes at once.
  std::optional<double> top_speed = {};      ///< If absent, each agent's speed at its fastest pace.
  std::optional<double> turn_rate = {};      ///< Degrees per second.
  std::optional<Direction> heading = {};     ///< The initial heading; random if absent.
};

/// For finding the nearest member of a group.
struct Perception {
  double range = 30.0;
  double field_of_view = 360.0;  ///< Degrees.
};

}  // namespace vrimmel
