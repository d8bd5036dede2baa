#include "draw/svg.hpp"

#include <fmt/format.h>

#include <utility>

namespace vrimmel {
namespace {

constexpr double kLongSide = 1000.0;  // Pixels, as are the next two.
constexpr double kMargin = 16.0;
constexpr double kHeader = 60.0;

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

Bounds with_margin(const Bounds& bounds, double share) {
  const double margin = share * std::max(bounds.size().x, bounds.size().y);
  return {bounds.low - Coordinates{margin, margin}, bounds.high + Coordinates{margin, margin}};
}

SvgDrawing::SvgDrawing(const Bounds& bounds, bool y_points_down)
    : bounds_(bounds),
      y_points_down_(y_points_down),
      scale_(kLongSide / std::max(bounds.size().x, bounds.size().y)) {}

void SvgDrawing::begin(std::string_view id, std::string_view style) {
  end_path();
  opening_ = fmt::format(R"(<g id="{}" {}>)", escaped_for_markup(id), style);
}

void SvgDrawing::end_path() {
  if (!path_.empty()) body_ += fmt::format("{}<path d=\"{}\"/></g>\n", opening_, path_);
  path_.clear();
}

Coordinates SvgDrawing::pixel_of(Coordinates point) const {
  const double down = y_points_down_ ? point.y - bounds_.low.y : bounds_.high.y - point.y;
  return {kMargin + scale_ * (point.x - bounds_.low.x), kHeader + scale_ * down};
}

void SvgDrawing::add_line(std::span<const Coordinates> points) {
  char command = 'M';
  for (const Coordinates& point : points) {
    const Coordinates pixel = pixel_of(point);
    fmt::format_to(std::back_inserter(path_), "{}{:.6g} {:.6g}", std::exchange(command, 'L'),
                   pixel.x, pixel.y);
  }
}

void SvgDrawing::add_outlines(std::span<const Outline> outlines) {
  for (const Outline& outline : outlines) {
    add_line(outline.outer);
    for (const Ring& hole : outline.holes) add_line(hole);
  }
}

void SvgDrawing::add_box(Coordinates low, Coordinates high) {
  add_line({{low, {high.x, low.y}, high, {low.x, high.y}}});
}

void SvgDrawing::add_dot(Coordinates point) {
  if (point.x >= bounds_.low.x && point.x <= bounds_.high.x && point.y >= bounds_.low.y &&
      point.y <= bounds_.high.y)
    add_line({{point, point}});
}

void SvgDrawing::add_label(Coordinates point, std::string_view text) {
  const Coordinates pixel = pixel_of(point);
  labels_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="11" fill="#a9b4c2">{}</text>)"
                         "\n",
                         pixel.x + 3.0, pixel.y - 4.0, escaped_for_markup(text));
}

void SvgDrawing::add_key(std::string_view colour, const std::string& label) {
  if (std::ranges::find(keys_, label, &Key::label) == keys_.end()) keys_.push_back({colour, label});
}

std::string SvgDrawing::finish(std::string_view title) && {
  constexpr double kLetter = 7.5;  // About the width of one.
  end_path();
  body_ += labels_;
  double x = kMargin;
  for (const Key& key : keys_) {
    body_ += fmt::format(
        R"(<rect x="{}" y="36" width="12" height="12" fill="{}" stroke="#888"/><text x="{}" y="47">{}</text>)"
        "\n",
        x, key.colour, x + 17.0, escaped_for_markup(key.label));
    x += 30.0 + kLetter * static_cast<double>(key.label.size());
  }
  const double width = kMargin + std::max({x, kMargin + scale_ * bounds_.size().x,
                                           kLetter * static_cast<double>(title.size())});
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" height="{1:.0f}" )"
      R"(font-family="sans-serif" font-size="13" stroke-linecap="round" stroke-linejoin="round">)"
      "\n"
      R"(<title>{2}</title><rect width="100%" height="100%" fill="white"/>)"
      "\n"
      R"({3}<text x="{4}" y="24">{2}</text>)"
      "\n</svg>\n",
      width, kHeader + scale_ * bounds_.size().y + kMargin, escaped_for_markup(title), body_,
      kMargin);
}

}  // namespace vrimmel
