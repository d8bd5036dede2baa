#pragma once

#include "study/report/html.hpp"
#include "study/report/sketch.hpp"

namespace vrimmel::report {

/// A plan with axes on two edges and a scale bar. Shapes are written in metres from the plan's
/// upper left corner, because browsers draw in single precision, too coarse for UTM coordinates.
class PlanPicture {
 public:
  /// The picture is one column wide, on a page with `columns` columns.
  PlanPicture(const Sketch& sketch, std::size_t columns);

  /// SVG definitions of all sketches' walls. The page includes them once, and pictures reuse them.
  static std::string shared_walls(const std::vector<Sketch>& sketches);

  double pixels_per_metre() const { return scale_; }

  void add_image(std::string_view uri, const Bounds& covered);
  void add_features();
  void add_names();
  /// Draws the exits, and only those doors that ever close. They explain where people gather.
  void add_ways_out();
  void add_dots(std::span<const Position> positions);
  void add_pin(Position position, std::size_t number);

  std::string svg(std::string_view description) const;

 private:
  Coordinates pixel_of(Coordinates metres) const;
  void add_feature(const Feature& feature);
  /// Picks the first of `centres` where a box of this size is free, or else the least overlapped.
  Coordinates place_label(std::span<const Coordinates> centres, Coordinates size);
  void draw_axes(Canvas& canvas) const;
  void draw_scale_bar(Canvas& canvas) const;

  const Sketch& sketch_;
  double width_;
  Bounds view_;  ///< In metres.
  double scale_;
  Bounds frame_;  ///< In pixels.
  Canvas under_walls_;
  Canvas over_walls_;
  Canvas writing_;  ///< In pixels.
  std::vector<Bounds> claimed_;
};

/// A small sample of a feature's style, for a legend.
std::string swatch(const Feature& feature);

}  // namespace vrimmel::report
