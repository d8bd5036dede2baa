#pragma once

#include "study/report/html.hpp"
#include "study/report/sketch.hpp"

namespace vrimmel::report {

/// A plan with its coordinates along two edges and a scale bar. Shapes are written in metres from
/// the plan's upper left corner: browsers draw in single precision, which UTM would exceed.
class PlanPicture {
 public:
  /// As wide as one of so many columns.
  PlanPicture(const Sketch& sketch, std::size_t columns);

  /// The walls of all sketches, which every picture refers to. The page holds this once.
  static std::string shared_walls(const std::vector<Sketch>& sketches);

  double pixels_per_metre() const { return scale_; }

  void add_image(std::string_view uri, const Bounds& covered);
  void add_features();
  void add_names();
  /// Only the exits and the doors that are not always open, which explain where people gather.
  void add_ways_out();
  void add_dots(std::span<const Position> positions);
  void add_pin(Position position, std::size_t number);

  std::string svg(std::string_view description) const;

 private:
  Coordinates pixel_of(Coordinates metres) const;
  void add_feature(const Feature& feature);
  /// Takes the first place for a box of this size that is free, or else the least crowded.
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
