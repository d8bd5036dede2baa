#pragma once

#include "navmesh/navmesh.hpp"
#include "state/scene.hpp"

namespace vrimmel {

/// `before` and `after` are the far ends of the walls that it joins.
Wall wall_between(Point before, Point start, Point end, Point after);

/// The mesh's border, edge by edge, without its seams.
std::vector<Wall> walls_of(const Navmesh& mesh);

/// Lists for each cell the walls within `reach` metres. Cells grow beyond 400 km of walls,
/// unless the `people` are so many that their own memory outweighs that of the cells.
WallGrid make_wall_grid(std::span<const std::vector<Wall>> access_classes, float reach,
                        size_t people = 0);

}  // namespace vrimmel
