// The shapes of DXF entities, as Autodesk's DXF reference defines them.
#pragma once

#include "plans/dxf/curves.hpp"
#include "plans/dxf/records.hpp"

namespace vrimmel::plans::dxf {

/// An affine map of the plane.
struct Affine2 {
  Coordinates x_axis{1.0, 0.0};
  Coordinates y_axis{0.0, 1.0};
  Coordinates origin{0.0, 0.0};

  Coordinates along(Coordinates way) const { return x_axis * way.x + y_axis * way.y; }
  Coordinates operator()(Coordinates point) const { return origin + along(point); }
  Affine2 after(const Affine2& first) const {
    return {along(first.x_axis), along(first.y_axis), (*this)(first.origin)};
  }
  double stretch() const { return std::max(norm(x_axis), norm(y_axis)); }
};

/// The transform from a flat entity's object coordinate system (OCS) to the plan.
Affine2 plane_of(const Groups& entity);

struct Traced {
  std::vector<Ring> lines = {};
  double width = 0.0;
  bool is_read = true;  ///< False if it may be a wall but cannot be converted to lines.
  Affine2 plane = {};   ///< Already applied to the lines, but not to the arcs that the pen holds.
};

/// Converts any entity except INSERT to polylines. Text, dimensions and the like give none.
Traced trace(std::string_view type, const Groups& entity, PolylineBuilder& pen);

}  // namespace vrimmel::plans::dxf
