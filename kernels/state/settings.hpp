// What is fixed for a step: its passes, in order, and its settings.
#pragma once

#include <array>
#include <string_view>

#include "measuring/buffers.hpp"
#include "mesh/obstacles.hpp"
#include "state/itinerary.hpp"
#include "state/route_choice.hpp"
#include "state/steering_program.hpp"

namespace vrimmel {

/// One step, in order.
enum class Pass : uint8_t {
  bin,
  measure,  ///< The frame shows the end of the last step, and any edits made since.
  neighbours,
  walls,
  sight,
  journey,
  route,
  perceive,
  steer,
  avoid,
  overlaps,
  move,
  enter,
};

inline constexpr std::array<std::string_view, 13> kPassNames{
    "bin",      "measure", "neighbours", "walls",    "sight", "journey", "route",
    "perceive", "steer",   "avoid",      "overlaps", "move",  "enter"};

enum class WalkingModel : uint8_t { pedestrian, orca, rvo, hrvo, vo, none };

struct StepSettings {
  WalkingModel model;
  float time_step;
  float neighbour_distance;
  float time_horizon;  ///< Used by `orca` and the VO models, as are the next two.
  float wall_time_horizon;
  float top_speed;
  float least_radius;  ///< Toward other agents, so it allows for those who turn sideways.
  float greatest_radius;
  /// A body above this radius can touch an agent without being among its nearest. It is 0 if the
  /// crowd has no such body.
  float large_radius;
  float longest_proposal;  ///< The farthest that a chosen velocity takes any agent in one step.
  float longest_move;      ///< The farthest that any agent can get in one step.
  /// Overlap is recorded from this step on, because given starts may overlap.
  uint32_t first_overlap_step;
  uint32_t patience_steps;  ///< How long an agent tries to reach a goal that others stand on.
  uint32_t with_goal;       ///< How many people have a goal, entered or not.
  uint32_t progress_steps;  ///< Steps between runs of CheckProgress.
  bool keeps_arrivals;      ///< Some agent has a goal, or the run has been edited.
  bool ends_on_arrival;     ///< Every agent has a goal.
  bool lists_neighbours;
  float greatest_entry_gap;
  Atlas atlas;
  uint32_t landings;      ///< Of all lifts.
  bool has_slope_speeds;  ///< Some agents have their own speeds for stairs or ramps.
  bool has_controlled;    ///< A program moves some agents itself.
  bool has_invisible;     ///< The others do not see some of those.
  ObstacleNeeds obstacles;
  RoutingNeeds routing;
  steering::Needs steering;
  journeys::Needs journeys;
  measuring::Needs measuring;
};

}  // namespace vrimmel
