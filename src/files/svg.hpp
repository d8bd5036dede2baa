#pragma once

#include <span>
#include <string>
#include <string_view>

#include "geometry/shape.hpp"

namespace vrimmel {

/// Safe between tags and in a quoted attribute, of XML and of HTML.
std::string escaped_for_markup(std::string_view text);

/// A drawing of a plan, with lines of text above it. Shapes are given in ticks, and widths in
/// styles are in pixels.
class SvgDrawing {
 public:
  SvgDrawing(const Bounds& bounds, bool y_points_down);

  /// Begins one path element that all shapes are added to until the next. `style` is attributes.
  void begin(std::string_view id, std::string_view style);
  void add_line(std::span<const Coordinates> points);
  void add_outlines(std::span<const Outline> outlines);
  void add_box(Coordinates low, Coordinates high);

  double pixels_per_tick() const { return scale_; }

  /// A colour and what it stands for.
  struct Key {
    std::string_view colour;
    std::string label;
  };
  std::string finish(std::string_view title, std::span<const Key> keys) &&;

 private:
  void end_path();

  Bounds bounds_;
  bool y_points_down_;
  double scale_;
  std::string body_;
  std::string opening_;
  std::string path_;
};

}  // namespace vrimmel
