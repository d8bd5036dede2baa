#include "draw/canvas.hpp"

#include <fmt/format.h>

#include <utility>

namespace vrimmel {
namespace {

std::string attributes_of(const Bounds& box) {
  return fmt::format(R"(x="{:.6g}" y="{:.6g}" width="{:.6g}" height="{:.6g}")", box.low.x,
                     box.low.y, box.size().x, box.size().y);
}

}  // namespace

std::string escaped_for_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      escaped += fmt::format("&#{};", int{c});
    } else {
      escaped += c >= 0 && c < ' ' ? ' ' : c;  // XML has no way to write most control characters.
    }
  }
  return escaped;
}

std::string filled(std::string_view colour, double opacity) {
  return fmt::format(R"(fill="{}" fill-opacity="{:.2f}" fill-rule="evenodd")", colour, opacity);
}

std::string stroked(std::string_view colour, double width, double opacity) {
  return fmt::format(R"(fill="none" stroke="{}" stroke-width="{:.2f}" stroke-opacity="{:.2f}")",
                     colour, width, opacity);
}

std::string css_class(std::string_view name) {
  return fmt::format(R"(class="{}")", name);
}

PathData& PathData::add(std::span<const Coordinates> points, bool is_closed) {
  char command = 'M';
  for (const Coordinates& point : points)
    fmt::format_to(std::back_inserter(text_), "{}{:.6g} {:.6g}", std::exchange(command, 'L'),
                   point.x, point.y);
  if (is_closed) text_ += 'Z';
  return *this;
}

void Canvas::text(Coordinates at, std::string_view text, std::string_view style) {
  elements_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", at.x, at.y, style,
                           escaped_for_markup(text));
}

void Canvas::upright_text(Coordinates at, std::string_view text) {
  this->text(at, text,
             fmt::format("{} transform=\"rotate(-90 {:.1f} {:.1f})\"", kCentred, at.x, at.y));
}

void Canvas::line(std::initializer_list<Coordinates> points, std::string_view style) {
  path(PathData().add(points), style);
}

void Canvas::path(const PathData& data, std::string_view style, std::string_view tooltip) {
  elements_ += fmt::format("<path {} d=\"{}\"", style, data.text());
  elements_ += tooltip.empty()
                   ? "/>\n"
                   : fmt::format("><title>{}</title></path>\n", escaped_for_markup(tooltip));
}

void Canvas::polyline(std::span<const Coordinates> points, std::string_view style) {
  elements_ += fmt::format("<polyline {} points=\"", style);
  for (const Coordinates& point : points)
    elements_ += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  elements_ += "\"/>\n";
}

void Canvas::circle(Coordinates centre, double radius, std::string_view style) {
  elements_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" {}/>\n", centre.x,
                           centre.y, radius, style);
}

void Canvas::rectangle(const Bounds& box, std::string_view style) {
  elements_ += fmt::format("<rect {} {}/>\n", attributes_of(box), style);
}

void Canvas::image(const Bounds& box, std::string_view uri) {
  elements_ += fmt::format("<image {} preserveAspectRatio=\"none\" href=\"{}\"/>\n",
                           attributes_of(box), uri);
}

void Canvas::reuse(std::string_view id) {
  elements_ += fmt::format("<use href=\"#{}\"/>\n", id);
}

void Canvas::group(const Canvas& other, std::string_view style) {
  elements_ += fmt::format("<g {}>{}</g>\n", style, other.elements_);
}

void Canvas::viewport(const Canvas& other, const Bounds& view, const Bounds& box,
                      std::string_view style) {
  elements_ += fmt::format("<svg {} {} viewBox=\"{:.6g} {:.6g} {:.6g} {:.6g}\">{}</svg>\n", style,
                           attributes_of(box), view.low.x, view.low.y, view.size().x, view.size().y,
                           other.elements_);
}

std::string Canvas::embedded(Coordinates size, std::string_view description,
                             std::string_view style) const {
  return fmt::format(R"(<svg {} viewBox="0 0 {:.0f} {:.0f}" role="img" aria-label="{}">{}</svg>)",
                     style, size.x, size.y, escaped_for_markup(description), elements_);
}

std::string Canvas::definitions(std::string_view style) const {
  return fmt::format("<svg {} aria-hidden=\"true\"><defs>{}</defs></svg>\n", style, elements_);
}

std::string Canvas::document(Coordinates size, std::string_view title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" height="{1:.0f}" )"
      R"(font-family="sans-serif" font-size="13" stroke-linecap="round" stroke-linejoin="round">)"
      "\n<title>{2}</title><rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{3}</svg>\n",
      size.x, size.y, escaped_for_markup(title), elements_);
}

}  // namespace vrimmel
