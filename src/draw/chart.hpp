// The axes and the grid of a chart, for the benchmark's plot and for a study's report.
#pragma once

#include <vector>

#include "draw/canvas.hpp"

namespace vrimmel {

/// Formats with a typographic minus sign, which is omitted if the result is zero.
std::string fixed(double value, int decimals);

/// Evenly spaced ticks at round numbers that cover a range.
struct Axis {
  double low = 0.0;
  double step = 1.0;
  int steps = 1;

  static Axis spanning(double low, double high, int most_steps, double least_step = 0.0);

  double at(int tick) const { return low + step * tick; }
  double high() const { return at(steps); }
  std::string label(int tick) const;
};

struct Scale {
  struct Tick {
    double value;
    std::string label;
  };

  static Scale linear(const Axis& axis);
  /// Covers whole powers of ten. Zero is drawn at the low end.
  static Scale logarithmic(std::vector<double> values, std::string (*label)(double));

  double share_of(double value) const;

  std::vector<Tick> ticks;  ///< Ascending. The first and last are the scale's ends.
  bool is_logarithmic = false;
};

struct Chart {
  Bounds box;  ///< In pixels, without the labels.
  Scale x;
  Scale y = {};

  double x_of(double value) const;
  double y_of(double value) const;
  Coordinates at(double x_value, double y_value) const { return {x_of(x_value), y_of(y_value)}; }

  /// Each draws the grid lines and the labels of one axis.
  void draw_x_axis(Canvas& canvas, std::string_view title) const;
  void draw_y_axis(Canvas& canvas) const;
};

}  // namespace vrimmel
