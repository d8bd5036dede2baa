#pragma once

#include <string>

#include "vrimmel/errors.hpp"

namespace vrimmel {

/// A polygon, a multipolygon or a collection of them.
struct Area {
  std::string wkt;
  Location origin = {};
  std::string floor = {};  ///< In a building: the name of the floor, or the stair, that it is on.
};

/// A LINESTRING.
struct Line {
  std::string wkt;
  Location origin = {};
  std::string floor = {};  ///< In a building: the name of the floor, or the stair, that it is on.
};

}  // namespace vrimmel
