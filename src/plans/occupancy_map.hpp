// A robot's map as ROS saves it: an image, and a YAML file that says how to read it.
#pragma once

#include "geometry/coordinate_frame.hpp"
#include "plans/source.hpp"
#include "vrimmel/cell_map.hpp"

namespace vrimmel::plans {

struct OccupancyMap {
  CellMap free;
  CellMap unknown;
  Coordinates origin = {0.0, 0.0};  ///< Of the image's lower left corner.
  double yaw = 0.0;
};

bool is_yaml(const std::filesystem::path& file);

/// Reads a YAML file with its image, or an image alone if its greys show that it is such a map.
/// Returns nothing for any other image. Throws InputError or ShapeError.
std::optional<OccupancyMap> read_occupancy_map(const Source& source);

}  // namespace vrimmel::plans
