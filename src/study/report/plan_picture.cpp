#include "study/report/plan_picture.hpp"

#include <fmt/format.h>

#include <array>

#include "study/report/page.hpp"

namespace vrimmel::report {
namespace {

// Pixels around the frame, for the coordinates and the scale bar.
constexpr double kLeftMargin = 20.0;
constexpr double kBottomMargin = 40.0;
constexpr double kLetterWidth = 6.4;

double longer_side(const Bounds& bounds) {
  return std::max(bounds.size().x, bounds.size().y);
}

Bounds grown(const Bounds& bounds, double by) {
  return {bounds.low - Coordinates{by, by}, bounds.high + Coordinates{by, by}};
}

Coordinates local(const Sketch& sketch, Coordinates point) {
  return {point.x - sketch.bounds.low.x, sketch.bounds.high.y - point.y};
}

/// Leaves out points too close to the one before to be seen, even in print.
std::string path_of(const Sketch& sketch, std::span<const Ring> lines, bool is_closed) {
  const double least_step = longer_side(sketch.bounds) / 4000.0;
  std::string path;
  for (const Ring& line : lines) {
    Coordinates last{};
    for (size_t i = 0; i < line.size(); ++i) {
      if (i > 0 && i + 1 < line.size() && norm(line[i] - last) < least_step) continue;
      last = line[i];
      const Coordinates point = local(sketch, last);
      path += fmt::format("{}{:.6g} {:.6g}", i == 0 ? 'M' : 'L', point.x, point.y);
    }
    if (is_closed) path += 'Z';
  }
  return path;
}

double overlap(const Bounds& a, const Bounds& b) {
  return std::max(std::min(a.high.x, b.high.x) - std::max(a.low.x, b.low.x), 0.0) *
         std::max(std::min(a.high.y, b.high.y) - std::max(a.low.y, b.low.y), 0.0);
}

}  // namespace

PlanPicture::PlanPicture(const Sketch& sketch, size_t columns)
    : sketch_(sketch),
      width_(width_of_column(columns)),
      view_(grown(sketch.bounds, 0.03 * longer_side(sketch.bounds))) {
  constexpr double kTallest = 620.0;
  const Coordinates room{width_ - kLeftMargin - 2.0, std::min(1.4 * width_, kTallest)};
  scale_ = std::min(room.x / view_.size().x, room.y / view_.size().y);
  frame_.low = {kLeftMargin, 2.0};
  frame_.high = frame_.low + view_.size() * scale_;
}

std::string PlanPicture::shared_walls(const std::vector<Sketch>& sketches) {
  std::string paths;
  for (size_t i = 0; i < sketches.size(); ++i) {
    const Sketch& sketch = sketches[i];
    if (sketch.floor != i) continue;
    // With a ring around everything, the fill covers all that is not floor.
    const auto [low, high] = grown(sketch.bounds, longer_side(sketch.bounds));
    const std::array<Ring, 1> outside{{{low, {high.x, low.y}, high, {low.x, high.y}}}};
    paths += fmt::format(R"(<path id="walls-{}" class="walls" d="{}{}"/>)", i + 1,
                         path_of(sketch, outside, true), path_of(sketch, sketch.walls, true));
  }
  return fmt::format("<svg class=\"shared\" aria-hidden=\"true\"><defs>{}</defs></svg>\n", paths);
}

Coordinates PlanPicture::pixel_of(Coordinates metres) const {
  return frame_.low + Coordinates{metres.x - view_.low.x, view_.high.y - metres.y} * scale_;
}

void PlanPicture::add_image(std::string_view uri, const Bounds& covered) {
  const Coordinates corner = local(sketch_, {covered.low.x, covered.high.y});
  under_walls_ += fmt::format(
      R"(<image x="{:.6g}" y="{:.6g}" width="{:.6g}" height="{:.6g}" preserveAspectRatio="none" href="{}"/>)",
      corner.x, corner.y, covered.size().x, covered.size().y, uri);
}

void PlanPicture::add_feature(const Feature& feature) {
  (feature.is_area ? under_walls_ : over_walls_) += fmt::format(
      R"(<path class="{}" d="{}"><title>{}: {}</title></path>)", feature.style,
      path_of(sketch_, feature.lines, feature.is_area), feature.title, escaped(feature.name));
}

void PlanPicture::add_features() {
  for (const Feature& feature : sketch_.features) add_feature(feature);
}

void PlanPicture::add_ways_out() {
  for (const Feature& feature : sketch_.features) {
    if (feature.is_way_out() && feature.style != "door") add_feature(feature);
  }
}

Coordinates PlanPicture::claim_room(std::span<const Coordinates> centres, Coordinates size) {
  const Coordinates half = size * 0.5;
  Bounds best;
  double least = Bounds::kInfinity;
  for (const Coordinates wanted : centres) {
    const Coordinates centre{
        std::min(std::max(wanted.x, frame_.low.x + half.x), width_ - half.x),
        std::min(std::max(wanted.y, frame_.low.y + half.y), frame_.high.y - half.y)};
    const Bounds box{centre - half, centre + half};
    double crowding = 0.0;
    for (const Bounds& other : claimed_) crowding += overlap(box, other);
    if (crowding >= least) continue;
    least = crowding;
    best = box;
  }
  claimed_.push_back(best);
  return best.low + half;
}

void PlanPicture::add_names() {
  constexpr size_t kMostNames = 60;
  constexpr size_t kMostLetters = 24;
  constexpr double kHeight = 15.0;
  std::vector<std::pair<const Feature*, Bounds>> named;
  // Doors and exits are drawn last, but have the first pick of places.
  for (size_t i = sketch_.features.size(); i-- > 0 && named.size() < kMostNames;) {
    const Feature& feature = sketch_.features[i];
    if (feature.name.empty()) continue;
    Bounds box;
    for (const Coordinates point : feature.lines.front()) box.include(pixel_of(point));
    named.emplace_back(&feature, box);
    if (!feature.is_area || feature.is_way_out()) claimed_.push_back(grown(box, 2.5));
  }
  for (const auto& [feature, box] : named) {
    const std::string_view shut = feature->style.starts_with("shut") ? " (shut)" : "";
    const size_t letters = std::min(letters_in(feature->name), kMostLetters + 1) + shut.size();
    const Coordinates size{kLetterWidth * static_cast<double>(letters) + 4.0, kHeight};
    const Coordinates middle = (box.low + box.high) * 0.5;
    const Coordinates away = (box.size() + size) * 0.5 + Coordinates{4.0, 4.0};
    std::vector<Coordinates> centres;
    if (box.size().x > size.x && box.size().y > size.y) centres.push_back(middle);
    // A door's wall goes on from its ends, so a name is best put beside its length.
    std::array<Coordinates, 8> sides{
        {{0, -1}, {0, 1}, {1, 0}, {-1, 0}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}};
    if (!feature->is_area && box.size().y > box.size().x)
      std::rotate(sides.begin(), sides.begin() + 2, sides.begin() + 4);
    for (const Coordinates side : sides) {
      centres.push_back(middle + Coordinates{side.x * away.x, side.y * away.y});
    }
    const Coordinates centre = claim_room(centres, size);
    writing_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="label middle">{}{}</text>)",
                            centre.x, centre.y + 4.0, shortened(feature->name, kMostLetters), shut);
  }
}

void PlanPicture::add_dots(std::span<const Position> positions) {
  std::string path;
  for (const Position position : positions) {
    const Coordinates pixel = pixel_of({position.x, position.y});
    path += fmt::format("M{:.1f} {:.1f}h0", pixel.x, pixel.y);
  }
  writing_ += fmt::format(R"(<path class="stuck" d="{}"/>)", path);
}

void PlanPicture::add_pin(Position position, size_t number) {
  constexpr double kRadius = 7.0;
  constexpr double kAway = 17.0;  // Beside the place, so as not to hide its colour.
  const Coordinates tip = pixel_of({position.x, position.y});
  claimed_.push_back(grown({tip, tip}, kRadius));
  std::vector<Coordinates> centres;
  for (const Coordinates side : {Coordinates{1, -1}, {1, 1}, {-1, -1}, {-1, 1}}) {
    centres.push_back(tip + side * kAway);
  }
  const Coordinates centre = claim_room(centres, {2 * kRadius, 2 * kRadius});
  writing_ += fmt::format(
      R"(<g class="pin"><path d="M{0:.1f} {1:.1f}L{2:.1f} {3:.1f}"/><circle cx="{0:.1f}" cy="{1:.1f}" r="1.8"/>)"
      R"(<circle cx="{2:.1f}" cy="{3:.1f}" r="{4}"/><text x="{2:.1f}" y="{5:.1f}">{6}</text></g>)",
      tip.x, tip.y, centre.x, centre.y, kRadius, centre.y + 3.5, number);
}

std::string PlanPicture::axes() const {
  const double farthest = std::max({std::abs(view_.low.x), std::abs(view_.high.x),
                                    std::abs(view_.low.y), std::abs(view_.high.y)});
  const double label_width = kLetterWidth * static_cast<double>(fixed(farthest, 1).size());
  const double least_step = std::max(label_width + 12.0, 44.0) / scale_;
  constexpr int kMostSteps = 40;
  std::string svg;
  const Axis x = Axis::spanning(view_.low.x, view_.high.x, kMostSteps, least_step);
  for (int tick = 1; tick < x.steps; ++tick) {
    const double at = pixel_of({x.at(tick), 0.0}).x;
    if (at < label_width / 2 || at > width_ - label_width / 2) continue;
    svg += fmt::format(
        R"(<path class="axis" d="M{0:.1f} {1:.1f}v4"/><text x="{0:.1f}" y="{2:.1f}" class="middle">{3}</text>)",
        at, frame_.high.y, frame_.high.y + 15, x.label(tick));
  }
  const Axis y = Axis::spanning(view_.low.y, view_.high.y, kMostSteps, least_step);
  for (int tick = 1; tick < y.steps; ++tick) {
    const double at = pixel_of({0.0, y.at(tick)}).y;
    const double half = kLetterWidth * static_cast<double>(y.label(tick).size()) / 2;
    if (at < half || at > frame_.high.y - half) continue;
    svg += fmt::format(
        R"svg(<path class="axis" d="M{0} {1:.1f}h-4"/><text transform="translate({2} {1:.1f}) rotate(-90)" class="middle">{3}</text>)svg",
        frame_.low.x, at, frame_.low.x - 7, y.label(tick));
  }
  return svg;
}

std::string PlanPicture::scale_bar() const {
  const Axis length = Axis::spanning(0.0, 40.0 / scale_, 1);
  const double pixels = length.step * scale_;
  return fmt::format(
      R"(<path class="scale-bar" d="M{} {:.1f}v5h{:.1f}v-5"/><text x="{:.1f}" y="{:.1f}">{} m</text>)",
      frame_.low.x + 1, frame_.high.y + 26, pixels, frame_.low.x + pixels + 7, frame_.high.y + 33,
      length.label(1));
}

std::string PlanPicture::svg(std::string_view description) const {
  const Coordinates corner = local(sketch_, {view_.low.x, view_.high.y});
  const std::string plan = fmt::format(
      R"(<svg class="plan" x="{}" y="{}" width="{:.2f}" height="{:.2f}" viewBox="{:.6g} {:.6g} {:.6g} {:.6g}">)"
      R"({}<use href="#walls-{}"/>{}</svg>)",
      frame_.low.x, frame_.low.y, frame_.size().x, frame_.size().y, corner.x, corner.y,
      view_.size().x, view_.size().y, under_walls_, sketch_.floor + 1, over_walls_);
  return fmt::format(
      R"(<svg viewBox="0 0 {:.0f} {:.0f}" role="img" aria-label="{}">{}{}{}{}</svg>)", width_,
      frame_.high.y + kBottomMargin, description, plan, axes(), scale_bar(), writing_);
}

std::string swatch(const Feature& feature) {
  return fmt::format(R"(<svg viewBox="0 0 26 14"><path class="{}" d="{}"/></svg>)", feature.style,
                     feature.is_area ? "M2 1.5H24V12.5H2Z" : "M2 7H24");
}

}  // namespace vrimmel::report
