#pragma once

#include "navmesh/navmesh.hpp"
#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// The walkable area less its obstacles, with its mesh.
class Plan {
 public:
  /// Throws InputError.
  Plan(const Area& walkable, const std::vector<Area>& obstacles,
       const Workers& workers = Workers::serial());

  /// The plan minus a shape, which may leave nothing. It keeps the frame and the bounds.
  Plan without(const Shape& shape) const { return {*this, shape_.without(shape)}; }

  const CoordinateFrame& frame() const { return frame_; }
  const Shape& shape() const { return shape_; }
  const Navmesh& mesh() const { return mesh_; }
  /// In ticks.
  const Bounds& bounds() const { return bounds_; }

  /// `what` names the area in the InputError if it cannot be read or is empty.
  Shape shape_of(const Area& area, std::string_view what) const;

  /// A point on a wall counts as inside, to within the rounding of both.
  std::optional<Place> locate(Position position) const;
  Position position_of(Point point) const;

  /// Why locate() finds nothing, and what to do; it completes "the start (1, 2) ...".
  std::string why_outside(Position position) const;

 private:
  Plan(const std::vector<Outline>& walkable, const Area& source, const std::vector<Area>& obstacles,
       const Workers& workers);
  Plan(const Plan& whole, Shape part)
      : frame_(whole.frame_), shape_(std::move(part)), mesh_(shape_), bounds_(whole.bounds_) {}

  CoordinateFrame frame_;
  Shape shape_;
  Navmesh mesh_;
  Bounds bounds_;
};

/// The line's points, without repeats in a row. `what` names it in the InputError if unreadable.
std::vector<Point> line_in_ticks(const Line& line, std::string_view what,
                                 const CoordinateFrame& frame);

/// The same for an area, which must not be empty.
Shape shape_in_ticks(const Area& area, std::string_view what, const CoordinateFrame& frame);

}  // namespace vrimmel
