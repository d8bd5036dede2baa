#pragma once

#include <filesystem>

#include "vrimmel/steering.hpp"

namespace vrimmel {

/// A PNG whose red and green are x and y, or else a table of x, y, vx and vy on a regular grid.
/// Only an image takes `bounds`, its outer corners. Throws InputError.
VectorField read_field(const std::filesystem::path& file,
                       const std::optional<std::pair<Position, Position>>& bounds,
                       const Location& named_at);

}  // namespace vrimmel
