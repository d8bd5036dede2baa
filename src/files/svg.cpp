#include "files/svg.hpp"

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

void SvgDrawing::add_line(std::span<const Coordinates> points) {
  char command = 'M';
  for (const Coordinates& point : points) {
    const double down = y_points_down_ ? point.y - bounds_.low.y : bounds_.high.y - point.y;
    fmt::format_to(std::back_inserter(path_), "{}{:.6g} {:.6g}", std::exchange(command, 'L'),
                   kMargin + scale_ * (point.x - bounds_.low.x), kHeader + scale_ * down);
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

std::string SvgDrawing::finish(std::string_view title, std::span<const Key> keys) && {
  constexpr double kLetter = 7.5;  // About the width of one.
  end_path();
  double x = kMargin;
  for (const Key& key : keys) {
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
