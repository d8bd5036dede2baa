// The only code that writes SVG. It escapes all text, so user input cannot inject markup.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "geometry/coordinate_frame.hpp"

namespace vrimmel {

/// The result is safe in element content and in quoted attributes, in both XML and HTML.
std::string escaped_for_markup(std::string_view text);

// These return styles, which are strings of SVG attributes. Widths are in pixels.
std::string filled(std::string_view colour, double opacity = 1.0);
std::string stroked(std::string_view colour, double width, double opacity = 1.0);
std::string css_class(std::string_view name);
inline constexpr std::string_view kCentred = R"(text-anchor="middle")";
inline constexpr std::string_view kRightAligned = R"(text-anchor="end")";

/// Builds the `d` attribute of an SVG path from polylines.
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
  /// Vertical text, centred on `at`, that reads from the bottom up.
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

  /// An inline <svg> for an HTML page, which supplies its width and fonts.
  std::string embedded(Coordinates size, std::string_view description,
                       std::string_view style = "") const;
  /// An invisible inline <svg> whose elements other pictures on the page can reuse().
  std::string definitions(std::string_view style) const;
  /// A standalone SVG file.
  std::string document(Coordinates size, std::string_view title) const;

 private:
  std::string elements_;
};

}  // namespace vrimmel
