// Edits that a program can make to a run between steps. docs/changes.md has the rules.
#pragma once

#include <cstdint>
#include <vector>

#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// Agents to add. Each list after `positions` holds one value for all, one per agent, or none.
struct Newcomers {
  std::vector<Position> positions;
  std::vector<Destination> goals = {};
  std::vector<double> speeds = {};  ///< If empty, speeds are drawn as in a default Group.
  std::vector<double> radii = {};   ///< If empty, the model's default radius.
  std::string floor = {};
  std::string goal_floor = {};  ///< That of the goals that are points. If empty, it is `floor`.
};

enum class Opening : std::uint8_t {
  open,
  closed,           ///< Agents with no other route wait at the door or exit.
  closed_for_good,  ///< Agents give up on it and take any other exit.
};

}  // namespace vrimmel
