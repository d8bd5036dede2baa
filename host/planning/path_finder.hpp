// Paths for people with a goal of their own: A* finds a channel of triangles, and the funnel
// algorithm pulls the path through it taut.
#pragma once

#include <span>
#include <vector>

#include "cpu/workers.hpp"
#include "planning/route_mesh.hpp"

namespace vrimmel {

struct PathQuery {
  const RouteMesh* mesh;
  Place start;
  Place goal;
};

/// The corners after the start, ending with the goal; empty if the goal cannot be reached.
using Path = std::vector<Corner>;

/// Answers in the order of the queries, the same on any number of threads.
std::vector<Path> find_paths(std::span<const PathQuery> queries, const Workers& workers);

}  // namespace vrimmel
