#pragma once

#include "paths/pathing.hpp"

namespace vrimmel {

struct Sketch {
  std::vector<Position> starts = {};
  std::vector<Position> goals = {};
  std::vector<PathResult> results = {};
  Trace trace = {};
};

/// Draws the sketch on the plan, as SVG.
std::string draw(const Pathing& pathing, const Sketch& sketch);

}  // namespace vrimmel
