#pragma once

#include <span>
#include <string>
#include <string_view>

#include "draw/canvas.hpp"
#include "geometry/shape.hpp"

namespace vrimmel {

inline constexpr std::string_view kWallColour = "#3d4450";

/// `share` is the margin as a fraction of the longer side.
Bounds with_margin(const Bounds& bounds, double share);

struct PlanPanel {
  Canvas canvas;
  Coordinates size;
  std::string title;
};

/// An SVG file with the panels below one another. It has the title of the first.
std::string document_of(std::span<const PlanPanel> panels);

/// A drawing of a plan, with lines of text above it. Shapes are given in ticks, and widths in
/// styles are in pixels.
class PlanCanvas {
 public:
  PlanCanvas(const Bounds& bounds, bool y_points_down);

  /// Starts a path element that gets all shapes until the next call. `style` is SVG attributes.
  void begin(std::string_view id, std::string_view style);
  void add_line(std::span<const Coordinates> points);
  void add_outlines(std::span<const Outline> outlines);
  void add_box(Coordinates low, Coordinates high);
  /// The dot's diameter is the stroke width. Dots outside the bounds are skipped.
  void add_dot(Coordinates point);
  /// The label is drawn above and to the right of the point, on top of all shapes.
  void add_label(Coordinates point, std::string_view text, std::string_view colour = "#a9b4c2");
  /// Adds a legend entry, unless there is one with that label.
  void add_key(std::string_view colour, const std::string& label);

  double pixels_per_tick() const { return scale_; }

  PlanPanel panel(std::string_view title) &&;
  std::string finish(std::string_view title) &&;

 private:
  struct Key {
    std::string_view colour;
    std::string label;
  };

  Coordinates pixel_of(Coordinates point) const;
  void end_path();

  Bounds bounds_;
  bool y_points_down_;
  double scale_;
  Canvas shapes_;
  Canvas labels_;
  std::string style_;
  PathData path_;
  std::vector<Key> keys_;
};

}  // namespace vrimmel
