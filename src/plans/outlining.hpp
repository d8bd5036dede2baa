// What lines enclose, as somebody who looks at the drawing would take it. All is in metres.
#pragma once

#include <map>

#include "geometry/shape.hpp"
#include "plans/repairs.hpp"

namespace vrimmel::plans {

/// All that was chosen for one use.
struct Drawn {
  std::vector<Outline> areas;
  std::vector<Ring> lines;
  std::vector<Coordinates> points;
  std::map<double, std::vector<Ring>> wide_lines;  ///< By their width.
};

struct Enclosed {
  std::vector<Outline> insides;
  std::vector<Outline> double_walls;  ///< Bands too thin to be anything else.
  std::vector<Ring> loose;
};

enum class Nesting : std::uint8_t {
  floor,  ///< A ring within an inside is a hole. One within a hole or a double wall is an inside.
  area,   ///< The same, but nothing is a wall.
  solid,  ///< Everything within a ring is inside, unless the ring is a double wall.
};

Enclosed enclosed_by(const std::vector<Ring>& lines, Nesting nesting, double tolerance,
                     const CoordinateFrame& frame, Repairs& repairs);

/// A corner of an outline that crosses a larger one, and whose middle lies on that.
std::optional<Coordinates> stray_outline_in(std::span<const Outline> outlines,
                                            const CoordinateFrame& frame);

/// Twice the area over the length of the border, which for a long strip is its width.
inline double mean_width(double area, double border) {
  return border > 0.0 ? 2.0 * area / border : 0.0;
}

}  // namespace vrimmel::plans
