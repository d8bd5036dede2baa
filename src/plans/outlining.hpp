// Finds the areas that a drawing's lines enclose, as a person would read them. Units are metres.
#pragma once

#include <map>

#include "geometry/shape.hpp"
#include "plans/repairs.hpp"

namespace vrimmel::plans {

/// The geometry selected for one role, such as floor or walls.
struct Drawn {
  std::vector<Outline> areas;
  std::vector<Ring> lines;
  std::vector<Coordinates> points;
  std::map<double, std::vector<Ring>> wide_lines;     ///< By their width.
  std::map<double, std::vector<Ring>> passages = {};  ///< Lines and points, by their tagged width.
};

struct Enclosed {
  std::vector<Outline> insides;
  std::vector<Outline> double_walls;  ///< Bands between two rings, thin enough to be walls.
  std::vector<Ring> loose;
};

enum class Nesting : std::uint8_t {
  floor,  ///< Nested rings alternate between area and hole. A ring in a double wall is an area.
  area,   ///< The same, but without detection of double walls.
  solid,  ///< Everything within a ring is inside, unless the ring is a double wall.
};

Enclosed enclosed_by(const std::vector<Ring>& lines, Nesting nesting, double tolerance,
                     const CoordinateFrame& frame, Repairs& repairs);

/// Returns a corner of an outline that crosses a larger one and has its middle inside it.
std::optional<Coordinates> stray_outline_in(std::span<const Outline> outlines,
                                            const CoordinateFrame& frame);

/// Twice the area divided by the perimeter. For a long strip, that is its width.
inline double mean_width(double area, double border) {
  return border > 0.0 ? 2.0 * area / border : 0.0;
}

}  // namespace vrimmel::plans
