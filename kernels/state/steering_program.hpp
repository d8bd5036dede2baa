// What the groups of a scenario do, as flat arrays: a group has states, and a state has rules (its
// behaviours) and switches. docs/behaviours.md describes them from the outside.
#pragma once

#include <array>

#include "mesh/walk.hpp"

namespace vrimmel::steering {

/// A stretch of one of the program's arrays.
struct Span {
  uint32_t first;
  uint32_t end;
};

struct Target {
  enum class Kind : uint8_t { none, point, agent, nearest };

  Kind kind;
  Place place;  ///< Of a point.
  Span ids;     ///< One agent, or a whole group.
};

inline constexpr int kMaxParameters = 4;

enum GroupForce : uint8_t { kSeparation, kAlignment, kCohesion, kGroupForces };

struct Rule {
  uint32_t behaviour;  ///< Its place in Behaviours.
  std::array<float, kMaxParameters> values;
  /// The weight blends from `near_weight` at `near` metres from the target to `far_weight` at
  /// `far`.
  float near_weight;
  float far_weight;
  float near;
  float far;
  float probability;
  Target target;
  Target other;
  Span data;        ///< Its path, its lookouts or its field.
  uint32_t memory;  ///< Where its words begin among an agent's.
  GroupForce force;
};

/// Every condition must hold.
struct Switch {
  uint32_t to;
  uint32_t after_steps;
  uint32_t from_step;
  bool needs_arrival;
  bool needs_company;  ///< Whether somebody of `company` must be within reach, or must not.
  Target company;
  float within;
};

enum class Combining : uint8_t { sum, priority, dither };

struct State {
  Span rules;
  Span switches;
  Combining combining;
  bool only_flocks;  ///< SteerFlocks takes it in the place of Steer.
  bool has_route;
  float pace;
  float keep;  ///< The share of the last step's wish that smoothing keeps.
};

/// That of a group which does not steer.
inline constexpr uint32_t kNoState = 0;

enum class Integrator : uint8_t { direct, euler, runge_kutta };

struct Locomotion {
  Integrator integrator;
  float reaction_time;
  float top_acceleration;
  Vec2 sharpest_turn;  ///< The cosine and sine of the most in one step.
};

struct Sight {
  float range;
  float cosine;  ///< Of half the field of view.
};

struct SteeringGroup {
  Span ids;
  bool steers;
  bool is_watched;  ///< By somebody's target, and so in need of a heading and of a known slot.
  bool is_solid;
  Locomotion locomotion;
  Sight sight;
  uint32_t memory;  ///< Where its first member's words begin.
  uint32_t memory_stride;
};

/// All that steering remembers of an agent. It is kept by id, so the sort does not carry it.
struct alignas(8) SteeringState {
  Vec2 heading;
  Vec2 velocity_lead;  ///< From the last step's mean velocity to that at its end.
  Vec2 desired;        ///< The smoothed velocity that the behaviours ask for.
  float cruise;
  float priority;
  uint32_t steps_in_state;
  uint32_t state;

  VRIMMEL_FIELDS(heading, velocity_lead, desired, cruise, priority, steps_in_state, state)
};

/// By slot, for one step.
struct alignas(16) AgentPose {
  Vec2 heading;
  uint32_t state;
  uint32_t group;

  VRIMMEL_FIELDS(heading, state, group)
};

/// By slot: how steering changes what avoidance does. All are floats, for loading into lanes.
struct alignas(16) AvoidanceParams {
  float priority;
  float speed_limit;  ///< Negative where the model's own holds.
  float has_inertia;  ///< Positive if the model is to add none.
  float is_solid;

  VRIMMEL_FIELDS(priority, speed_limit, has_inertia, is_solid)
};

/// Whom one of the three group forces takes notice of. Each state has one for each.
struct alignas(16) Circle {
  float radius;
  float cosine;
  Span ids;
};

/// By slot: the crowding away from others, their mean velocity, and the offset to their centre.
using Flock = std::array<Vec2, kGroupForces>;

/// A place to go to or to look at. They form trees, listed in preorder, whose edges can be walked.
struct RoadmapNode {
  Point point;
  uint32_t parent;  ///< Itself at a root. Both count from the rule's first lookout.
  uint32_t end;     ///< Of its subtree.
};

struct Field {
  Point corner;  ///< The first node.
  Vec2 nodes_per_metre;
  int32_t columns;
  int32_t rows;
  uint32_t first;
};

template <template <class> class Array>
struct ProgramOf {
  Array<SteeringGroup> groups;
  Array<State> states;
  Array<Rule> rules;
  Array<Switch> switches;
  Array<Circle> circles;
  Array<Point> waypoints;
  Array<RoadmapNode> roadmap;
  Array<Field> fields;
  Array<Vec2> field_values;
  Array<SteeringState> steering_states;
  Array<uint32_t> memories;
};

/// What a scene needs of steering. One that needs nothing launches and allocates nothing for it.
struct Needs {
  bool has_avoidance_params;
  bool steering;
  bool flocks;
  bool more_than_flocks;
  bool solids;
  float longest_search;  ///< In the grid of cells, in metres.
  uint64_t seed;
};

}  // namespace vrimmel::steering
