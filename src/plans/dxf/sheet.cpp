#include "plans/dxf/sheet.hpp"

#include "geometry/near_pairs.hpp"
#include "plans/layer_names.hpp"

namespace vrimmel::plans::dxf {
namespace {

struct PlacedLine {
  size_t feature;
  size_t index;
  const Ring* points;
  Bounds box;
};
using PlacedLines = std::vector<PlacedLine>;

Bounds box_around(const PlacedLines& lines) {
  Bounds box;
  for (const PlacedLine& line : lines) {
    box.include(line.box.low);
    box.include(line.box.high);
  }
  return box;
}

Bounds inset(const Bounds& box, double share) {
  const Coordinates margin = Coordinates{1.0, 1.0} * (share * std::min(box.size().x, box.size().y));
  return {box.low + margin, box.high - margin};
}

/// The length of a line's edges that lie on the border of a box.
double length_on_border(const Ring& line, const Bounds& box) {
  const Bounds inside = inset(box, 1e-4);
  double length = 0.0;
  for (size_t i = 1; i < line.size(); ++i) {
    if (bounds_around({&line[i - 1], 2}).within(inside).empty())
      length += norm(line[i] - line[i - 1]);
  }
  return length;
}

bool has_drawn_border(const PlacedLines& lines, const Bounds& box) {
  double length = 0.0;
  for (const PlacedLine& line : lines) length += length_on_border(*line.points, box);
  return box.area() > 0.0 && length >= 0.99 * 2.0 * (box.size().x + box.size().y);
}

/// Turns the lines together, so that the longest single segment runs along x.
std::vector<Ring> turned_to_axes(std::vector<Ring> lines) {
  Coordinates longest{0.0, 0.0};
  for (const Ring& line : lines) {
    if (line.size() == 2 && norm(line[1] - line[0]) > norm(longest)) longest = line[1] - line[0];
  }
  if (norm(longest) == 0.0) return lines;
  const Coordinates along = longest * (1.0 / norm(longest));
  for (Ring& line : lines) {
    for (Coordinates& at : line)
      at = {at.x * along.x + at.y * along.y, at.y * along.x - at.x * along.y};
  }
  return lines;
}

/// Whether single segments cover most of the border of the lines' box.
bool has_lines_all_round(const std::vector<Ring>& lines) {
  Bounds box;
  for (const Ring& line : lines) {
    for (const Coordinates at : line) box.include(at);
  }
  double length = 0.0;
  for (const Ring& line : lines) {
    if (line.size() == 2) length += length_on_border(line, box);
  }
  return !box.empty() && length > 0.85 * 2.0 * (box.size().x + box.size().y);
}

/// Whether the box is a standard sheet, or the frame within its margins, at a usual scale.
bool is_paper_size(const Bounds& box) {
  const auto [shorter, longer] = std::minmax({box.size().x, box.size().y});
  const auto fits = [&](double width, double height, std::initializer_list<double> scales) {
    const double scale = longer / width;
    const double digits = scale / std::pow(10.0, std::floor(std::log10(scale) + 1e-3));
    return std::abs(shorter / height / scale - 1.0) < 5e-4 &&
           std::ranges::any_of(
               scales, [&](double one) { return std::abs(digits / one - 1.0) < 5e-4; });
  };
  constexpr std::array kIsoSides{1189.0, 841.0, 594.0, 420.0, 297.0, 210.0};  // mm
  for (size_t i = 1; i < kIsoSides.size(); ++i) {
    for (const auto& [across, up] : {std::pair(0, 0), {10, 10}, {20, 20}, {25, 10}, {30, 20}}) {
      if (fits(kIsoSides.at(i - 1) - across, kIsoSides.at(i) - up, {1.0, 1.25, 2.0, 2.5, 5.0}))
        return true;
    }
  }
  // American sheets are in inches, at scales such as an eighth of an inch to the foot.
  return fits(34, 22, {4.8, 9.6, 1.92}) || fits(17, 11, {4.8, 9.6, 1.92}) ||
         fits(42, 30, {4.8, 9.6, 1.92}) || fits(36, 24, {9.6, 1.92});
}

class SheetFinder {
 public:
  explicit SheetFinder(const std::vector<Feature>& features) : features_(features) {
    for (size_t feature = 0; feature < features.size(); ++feature) {
      const std::vector<Ring>& lines = features[feature].lines;
      for (size_t i = 0; features[feature].part == Part::content && i < lines.size(); ++i)
        drawing_.push_back({feature, i, &lines[i], bounds_around(lines[i])});
    }
  }

  Part find(std::span<const Coordinates> labels) {
    const Bounds outer = box_around(drawing_);
    if (!has_drawn_border(drawing_, outer)) return Part::content;
    bool is_certain = false;
    Bounds frame = outer;
    // A sheet often has two rectangles: the paper's edge, and the frame within its margins.
    for (int rectangles = 0; rectangles < 2; ++rectangles) {
      is_certain = take_border(frame) || is_certain;
      const Bounds next = box_around(drawing_);
      if (rectangles > 0 || next.area() < 0.8 * frame.area() || !has_drawn_border(drawing_, next) ||
          !(is_certain || is_paper_size(next)))
        break;
      frame = next;
    }
    const Bounds title = take_title_block(frame);
    const Bounds rest = box_around(drawing_);
    if (sheet_.empty() || rest.area() < 0.03 * frame.area() || !inset(frame, 1e-3).holds(rest))
      return Part::content;
    if (is_certain) return Part::sheet;

    const LayerKind kind = kind_of_layer(features_[sheet_.front().feature].value_of(kLayer));
    if (kind == LayerKind::floor || kind == LayerKind::wall) return Part::content;
    const auto in_title =
        std::ranges::count_if(labels, [&](Coordinates at) { return title.holds({at, at}); });
    if (!inset(frame, 0.04).holds(rest) || rest.area() < 0.08 * frame.area() ||
        !is_one_building(rest))
      return Part::content;
    if (in_title >= 3) return Part::sheet;
    // With only one outline inside, it is more likely a hall with a stage.
    const auto is_inside = [&](const PlacedLine& line) {
      return length_on_border(*line.points, rest) == 0.0;
    };
    return std::ranges::any_of(drawing_, is_inside) ? Part::likely_sheet : Part::content;
  }

  const PlacedLines& sheet() const { return sheet_; }

 private:
  template <class Test>
  void take(Test test) {
    const auto taken = std::ranges::stable_partition(drawing_, std::not_fn(test));
    sheet_.insert(sheet_.end(), taken.begin(), taken.end());
    drawing_.erase(taken.begin(), taken.end());
  }

  /// Returns whether the border's size or layer shows that it is a frame.
  bool take_border(const Bounds& frame) {
    bool is_named = false;
    take([&](const PlacedLine& line) {
      if (length_on_border(*line.points, frame) < 0.99 * length_of_line(*line.points)) return false;
      is_named = is_named ||
                 kind_of_layer(features_[line.feature].value_of(kLayer)) == LayerKind::annotation;
      return true;
    });
    return is_named || is_paper_size(frame);
  }

  /// The title block is what touches the frame, and all that lies within its box.
  Bounds take_title_block(const Bounds& frame) {
    PlacedLines touching;
    std::ranges::copy_if(drawing_, std::back_inserter(touching), [&](const PlacedLine& line) {
      return !inset(frame, 0.012).holds(line.box) && line.box.area() < 0.25 * frame.area();
    });
    Bounds title = box_around(touching);
    if (title.empty()) return title;
    // A single line across the sheet cuts off a strip for the title.
    if (title.area() == 0.0)
      title.include(title.size().x > 0.0 ? Coordinates{title.low.x, frame.low.y}
                                         : Coordinates{frame.high.x, title.low.y});
    if (title.area() > 0.25 * frame.area()) {
      // Marks for folding and centring lie all round the frame.
      take([&](const PlacedLine& line) { return inset(frame, 0.03).within(line.box).empty(); });
      return {};
    }
    take([&](const PlacedLine& line) { return inset(title, -1e-3).holds(line.box); });
    return title;
  }

  /// Whether long lines run round the box, unlike separate columns or stalls in a hall.
  bool is_one_building(const Bounds& box) const {
    const auto spans_it = [&](const PlacedLine& line) { return inset(line.box, -0.02).holds(box); };
    if (std::ranges::any_of(drawing_, spans_it)) return true;
    std::vector<Ring> lines;
    for (const PlacedLine& line : drawing_) {
      if (kind_of_layer(features_[line.feature].value_of(kLayer)) != LayerKind::annotation)
        lines.push_back(*line.points);
    }
    return has_lines_all_round(lines) || has_lines_all_round(turned_to_axes(lines));
  }

  const std::vector<Feature>& features_;
  PlacedLines drawing_;
  PlacedLines sheet_;
};

}  // namespace

void separate_sheet(std::vector<Feature>& features, std::span<const Coordinates> labels) {
  // A layer with one of JuPedSim's names says what it is.
  if (std::ranges::any_of(features,
                          [](const Feature& one) { return one.properties.contains(kRole); }))
    return;
  SheetFinder finder(features);
  const Part part = finder.find(labels);
  if (part == Part::content) return;
  std::map<size_t, Feature> sheets;
  for (const PlacedLine& line : finder.sheet()) {
    Feature& layer = features[line.feature];
    sheets.try_emplace(line.feature, Feature{.properties = layer.properties, .part = part})
        .first->second.lines.push_back(std::exchange(layer.lines[line.index], {}));
  }
  for (auto& [index, sheet] : sheets) {
    std::erase_if(features[index].lines, [](const Ring& line) { return line.empty(); });
    features.push_back(std::move(sheet));
  }
}

}  // namespace vrimmel::plans::dxf
