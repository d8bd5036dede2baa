// Flattens curves into polylines.
#pragma once

#include <utility>

#include "geometry/shape.hpp"
#include "plans/formats.hpp"

namespace vrimmel::plans {

/// An arc of an ellipse: centre + major cos t + minor sin t, for t from `start` over `sweep`.
struct Arc {
  Coordinates centre;
  Coordinates major;
  Coordinates minor;
  double start;
  double sweep;
};

/// A NURBS curve. With no weights, all are 1.
struct Spline {
  unsigned degree;
  std::vector<double> knots;
  std::vector<Coordinates> controls;
  std::vector<double> weights;

  bool is_whole() const;
};

/// Builds a polyline. Each call appends to it, staying within `tolerance` of the true curve.
class PolylineBuilder {
 public:
  PolylineBuilder(double tolerance, VertexBudget& budget)
      : tolerance_(tolerance), budget_(budget) {}

  void line_to(Coordinates point);
  /// The bulge is the tangent of a quarter of the arc's angle, and positive counter-clockwise.
  void bulge_to(Coordinates point, double bulge);
  void draw(const Arc& arc);
  /// Requires spline.is_whole().
  void draw(const Spline& spline);

  /// The arcs that were drawn so far.
  const std::vector<Arc>& arcs() const { return arcs_; }
  Ring lift() { return std::exchange(line_, {}); }

 private:
  double tolerance_;
  VertexBudget& budget_;
  Ring line_;
  std::vector<Arc> arcs_;
};

}  // namespace vrimmel::plans
