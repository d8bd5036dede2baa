#include "study/report/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/report/page.hpp"

namespace vrimmel::report {
namespace {

struct Series {
  size_t variant;
  double interval;
  std::span<const CurveResults::Sample> samples;
};

/// The duration without the flat tail, which would leave a chart of travel times mostly empty.
double duration_of(const Series& series) {
  size_t last = series.samples.size() - 1;
  const auto is_final = [&](const CurveResults::Sample& sample) {
    return sample.mean == series.samples.back().mean;
  };
  while (last > 0 && is_final(series.samples[last - 1])) --last;
  return static_cast<double>(last) * series.interval;
}

class CurveDrawing {
 public:
  CurveDrawing(const CurveChart& chart, std::span<const Series> all, double width)
      : chart_(chart), width_(width) {
    double longest = 0.0;
    double highest = 0.0;
    for (const Series& series : all) {
      const double whole = static_cast<double>(series.samples.size() - 1) * series.interval;
      longest = std::max(longest, chart.shows_whole_run ? whole : duration_of(series));
      for (const auto& sample : series.samples) highest = std::max(highest, sample.most);
    }
    const bool is_count = !chart.threshold;
    const Axis y =
        Axis::spanning(0.0, std::max(highest, chart.threshold.value_or(0.0)), 6, is_count ? 1 : 0);
    const double label_width = 6.5 * static_cast<double>(y.label(y.steps).size());
    plot_ = {
        {{std::max(label_width, 20.0) + 26, 10}, {width - 14, std::min(0.56 * width, 230.0)}},
        Scale::linear(Axis::spanning(0.0, longest, std::min(static_cast<int>(width / 48), 14))),
        Scale::linear(y)};
  }

  std::string svg(std::span<const Series> shown) const {
    const auto [low, high] = plot_.box;
    Canvas canvas;
    plot_.draw_y_axis(canvas);
    canvas.upright_text({12, (low.y + high.y) / 2}, chart_.y_title);
    plot_.draw_x_axis(canvas, chart_.x_title);
    for (const Series& series : shown) {
      std::vector<Coordinates> band = points(series, &CurveResults::Sample::most);
      std::ranges::reverse_copy(points(series, &CurveResults::Sample::least),
                                std::back_inserter(band));
      canvas.polyline(band, filled(colour_of(series.variant), 0.17));
    }
    if (chart_.threshold) {
      const double y = plot_.y_of(*chart_.threshold);
      canvas.line({{low.x, y}, {high.x, y}}, css_class("threshold"));
    }
    for (const Series& series : shown)
      canvas.polyline(points(series, &CurveResults::Sample::mean),
                      stroked(colour_of(series.variant), 1.8));
    return canvas.embedded({width_, high.y + 38},
                           fmt::format("{} by {}", chart_.y_title, chart_.x_title));
  }

 private:
  std::vector<Coordinates> points(const Series& series, double CurveResults::Sample::* part) const {
    std::vector<Coordinates> points;
    const auto value = [&](size_t i) { return series.samples[i].*part; };
    const size_t last = std::min(series.samples.size() - 1,
                                 static_cast<size_t>(plot_.x.ticks.back().value / series.interval));
    for (size_t i = 0; i <= last; ++i) {
      if (i > 0 && i < last && value(i - 1) == value(i) && value(i) == value(i + 1)) continue;
      points.push_back(plot_.at(static_cast<double>(i) * series.interval, value(i)));
    }
    return points;
  }

  const CurveChart& chart_;
  double width_;
  Chart plot_;
};

std::vector<Series> series_of(const CurveChart& chart, const std::vector<VariantResults>& results) {
  std::vector<Series> all;
  for (size_t i = 0; i < results.size(); ++i) {
    if (const CurveResults* curve = results[i].curve(chart.kind, chart.name, chart.measure)) {
      all.push_back({i, results[i].interval, curve->samples});
    }
  }
  return all;
}

void draw_spread(const FigureResults& figure, const Statistics& statistics, const Chart& plot,
                 double y, std::string_view colour, Canvas& canvas) {
  constexpr size_t kMostDots = 500;
  constexpr double kGoldenRatio = 0.6180339887;  // Its multiples spread the dots evenly.
  Canvas dots;
  for (size_t i = 0; i < std::min(figure.values.size(), kMostDots); ++i) {
    const double offset = std::fmod(0.5 + kGoldenRatio * static_cast<double>(i), 1.0) - 0.5;
    if (const std::optional<double> value = figure.values[i])
      dots.circle({plot.x_of(*value), y + 14 * offset}, 3);
  }
  canvas.group(dots, filled(colour, 0.4));
  const auto within = [&](double value) {
    return Coordinates{std::clamp(plot.x_of(value), plot.box.low.x, plot.box.high.x), y};
  };
  const double margin = statistics.margin.value_or(0.0);
  const double x = plot.x_of(statistics.mean);
  const std::string style = css_class("mean");
  canvas.line({within(statistics.mean - margin), within(statistics.mean + margin)}, style);
  canvas.line({{x, y - 9}, {x, y + 9}}, style);
  if (statistics.is_lower_bound)
    canvas.line({{x, y}, {x + 14, y}, {x + 9, y - 4}, {x + 14, y}, {x + 9, y + 4}}, style);
}

}  // namespace

std::string curve_charts(const std::vector<CurveChart>& charts,
                         const std::vector<VariantResults>& results) {
  const size_t panels = (results.size() + kVariantsPerChart - 1) / kVariantsPerChart;
  const size_t columns = panels > 2 ? 3 : std::min<size_t>(panels * charts.size(), 2);
  std::string figures;
  for (const CurveChart& chart : charts) {
    const std::vector<Series> all = series_of(chart, results);
    if (all.empty()) continue;
    const CurveDrawing drawing(chart, all, width_of_column(columns));
    for (size_t panel = 0; panel < panels; ++panel) {
      std::vector<Series> shown;
      std::string badges;
      for (const Series& series : all) {
        if (series.variant / kVariantsPerChart != panel) continue;
        shown.push_back(series);
        if (panels > 1) badges += badge(series.variant);
      }
      if (shown.empty()) continue;
      figures += figure(fmt::format("<b>{}</b>{}", chart.title_html, badges), drawing.svg(shown));
    }
  }
  return figure_grid(columns, figures);
}

std::string spread_chart(const std::vector<VariantResults>& results, const Headline& headline) {
  constexpr double kRowHeight = 28;
  double highest = 0.0;
  for (const VariantResults& variant : results) {
    const FigureResults* figure = variant.figure("run", "", headline.measure);
    if (figure != nullptr && figure->statistics)
      highest = std::max(highest, figure->statistics->most);
  }
  const Chart plot{
      {{76, 4}, {kPageWidth - 24, 4 + kRowHeight * static_cast<double>(results.size())}},
      Scale::linear(Axis::spanning(0.0, highest, 14))};
  Canvas canvas;
  plot.draw_x_axis(canvas, fmt::format("{} (s)", headline.title));
  for (size_t i = 0; i < results.size(); ++i) {
    const double y = plot.box.low.y + kRowHeight * (static_cast<double>(i) + 0.5);
    canvas.text({plot.box.low.x - 10, y + 4},
                results.size() > 1 ? fmt::format("Variant {}", i + 1) : "Runs", kRightAligned);
    const FigureResults* figure = results[i].figure("run", "", headline.measure);
    if (figure != nullptr && figure->statistics)
      draw_spread(*figure, *figure->statistics, plot, y, colour_of(i), canvas);
  }
  return figure("", canvas.embedded({kPageWidth, plot.box.high.y + 38}, headline.title));
}

}  // namespace vrimmel::report
