#include "draw/plan_canvas.hpp"

#include <fmt/format.h>

#include <utility>

namespace vrimmel {
namespace {

constexpr double kLongSide = 1000.0;  // Pixels, as are the next two.
constexpr double kMargin = 16.0;
constexpr double kHeader = 60.0;

}  // namespace

Bounds with_margin(const Bounds& bounds, double share) {
  const double margin = share * std::max(bounds.size().x, bounds.size().y);
  return {bounds.low - Coordinates{margin, margin}, bounds.high + Coordinates{margin, margin}};
}

PlanCanvas::PlanCanvas(const Bounds& bounds, bool y_points_down)
    : bounds_(bounds),
      y_points_down_(y_points_down),
      scale_(kLongSide / std::max(bounds.size().x, bounds.size().y)) {}

void PlanCanvas::begin(std::string_view id, std::string_view style) {
  end_path();
  style_ = fmt::format(R"(id="{}" {})", escaped_for_markup(id), style);
}

void PlanCanvas::end_path() {
  if (path_.text().empty()) return;
  Canvas layer;
  layer.path(std::exchange(path_, {}));
  shapes_.group(layer, style_);
}

Coordinates PlanCanvas::pixel_of(Coordinates point) const {
  const double down = y_points_down_ ? point.y - bounds_.low.y : bounds_.high.y - point.y;
  return {kMargin + scale_ * (point.x - bounds_.low.x), kHeader + scale_ * down};
}

void PlanCanvas::add_line(std::span<const Coordinates> points) {
  std::vector<Coordinates> pixels;
  pixels.reserve(points.size());
  for (const Coordinates& point : points) pixels.push_back(pixel_of(point));
  path_.add(pixels);
}

void PlanCanvas::add_outlines(std::span<const Outline> outlines) {
  for (const Outline& outline : outlines) {
    add_line(outline.outer);
    for (const Ring& hole : outline.holes) add_line(hole);
  }
}

void PlanCanvas::add_box(Coordinates low, Coordinates high) {
  add_line({{low, {high.x, low.y}, high, {low.x, high.y}}});
}

void PlanCanvas::add_dot(Coordinates point) {
  if (point.x >= bounds_.low.x && point.x <= bounds_.high.x && point.y >= bounds_.low.y &&
      point.y <= bounds_.high.y)
    add_line({{point, point}});
}

void PlanCanvas::add_label(Coordinates point, std::string_view text, std::string_view colour) {
  labels_.text(pixel_of(point) + Coordinates{3, -4}, text,
               fmt::format(R"(font-size="11" fill="{}")", colour));
}

void PlanCanvas::add_key(std::string_view colour, const std::string& label) {
  if (std::ranges::find(keys_, label, &Key::label) == keys_.end()) keys_.push_back({colour, label});
}

PlanPanel PlanCanvas::panel(std::string_view title) && {
  constexpr double kLetter = 7.5;  // Approximate character width, in pixels.
  end_path();
  shapes_.add(labels_);
  double x = kMargin;
  for (const Key& key : keys_) {
    shapes_.rectangle({{x, 36}, {x + 12, 48}}, filled(key.colour) + R"( stroke="#888")");
    shapes_.text({x + 17, 47}, key.label);
    x += 30.0 + kLetter * static_cast<double>(key.label.size());
  }
  const double width = kMargin + std::max({x, kMargin + scale_ * bounds_.size().x,
                                           kLetter * static_cast<double>(title.size())});
  shapes_.text({kMargin, 24}, title);
  return {std::move(shapes_),
          {width, kHeader + scale_ * bounds_.size().y + kMargin},
          std::string(title)};
}

std::string PlanCanvas::finish(std::string_view title) && {
  return document_of({{std::move(*this).panel(title)}});
}

std::string document_of(std::span<const PlanPanel> panels) {
  const PlanPanel& first = panels.front();
  if (panels.size() == 1) return first.canvas.document(first.size, first.title);
  Canvas all;
  Coordinates size{0.0, 0.0};
  for (const PlanPanel& panel : panels) {
    const Coordinates corner{0.0, size.y};
    all.viewport(panel.canvas, {{0.0, 0.0}, panel.size}, {corner, corner + panel.size}, "");
    size = {std::max(size.x, panel.size.x), size.y + panel.size.y};
  }
  return all.document(size, first.title);
}

}  // namespace vrimmel
