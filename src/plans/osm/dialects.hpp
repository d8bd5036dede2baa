#pragma once

#include <string>

namespace vrimmel::plans::osm {

/// Rewrites what Overpass and editors add to OpenStreetMap XML, and libosmium does not read.
/// Lines keep their numbers. Throws ShapeError for other XML, and for a partial answer.
std::string as_standard_xml(std::string text);

}  // namespace vrimmel::plans::osm
