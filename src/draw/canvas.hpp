// The one place that writes SVG. All text is escaped here, so a user's text stays text.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "geometry/coordinate_frame.hpp"

namespace vrimmel {

/// Safe between tags and in a quoted attribute, of XML and of HTML.
std::string escaped_for_markup(std::string_view text);

// A style is a list of attributes. Widths are in pixels.
std::string filled(std::string_view colour, double opacity = 1.0);
std::string stroked(std::string_view colour, double width, double opacity = 1.0);
std::string css_class(std::string_view name);
inline constexpr std::string_view kCentred = R"(text-anchor="middle")";
inline constexpr std::string_view kRightAligned = R"(text-anchor="end")";

/// The data of a path element, to which lines are added.
class PathData {
 public:
  PathData& add(std::span<const Coordinates> points, bool is_closed = false);
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// Elements in the order in which they are drawn. The y axis points down.
class Canvas {
 public:
  void text(Coordinates at, std::string_view text, std::string_view style = "");
  /// Centred on `at`, and read from the bottom up.
  void upright_text(Coordinates at, std::string_view text);
  void line(std::initializer_list<Coordinates> points, std::string_view style = "");
  void path(const PathData& data, std::string_view style = "", std::string_view tooltip = "");
  void polyline(std::span<const Coordinates> points, std::string_view style);
  void circle(Coordinates centre, double radius, std::string_view style = "");
  void rectangle(const Bounds& box, std::string_view style);
  void image(const Bounds& box, std::string_view uri);
  /// Draws the element with that id, which may be in another picture of the same page.
  void reuse(std::string_view id);

  void add(const Canvas& other) { elements_ += other.elements_; }
  void group(const Canvas& other, std::string_view style);
  /// Shows the part `view` of another canvas in `box`.
  void viewport(const Canvas& other, const Bounds& view, const Bounds& box, std::string_view style);

  /// For an HTML page, which gives it its width and its fonts.
  std::string embedded(Coordinates size, std::string_view description,
                       std::string_view style = "") const;
  /// For an HTML page. It shows nothing, but other pictures can reuse its elements.
  std::string definitions(std::string_view style) const;
  /// A file of its own.
  std::string document(Coordinates size, std::string_view title) const;

 private:
  std::string elements_;
};

}  // namespace vrimmel
