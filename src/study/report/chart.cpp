#include "study/report/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/report/page.hpp"

namespace vrimmel::report {
namespace {

/// A rectangle of pixels with an axis along its bottom.
struct Plot {
  double left;
  double top;
  double right;
  double bottom;
  Axis x;

  double x_of(double value) const { return std::lerp(left, right, x.share_of(value)); }

  std::string x_axis(std::string_view title) const {
    std::string svg;
    for (int tick = 0; tick <= x.steps; ++tick) {
      svg += fmt::format(
          R"(<path class="rule" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}" class="middle">{4}</text>)",
          x_of(x.at(tick)), top, bottom, bottom + 15, x.label(tick));
    }
    return svg + fmt::format(R"(<path class="axis" d="M{} {}H{}"/>)", left, bottom, right) +
           fmt::format(R"(<text x="{}" y="{}" class="middle">{}</text>)", (left + right) / 2,
                       bottom + 32, title);
  }
};

std::string framed(double width, double height, std::string_view description,
                   std::string_view svg) {
  return fmt::format(R"(<svg viewBox="0 0 {:.0f} {:.0f}" role="img" aria-label="{}">{}</svg>)",
                     width, height, description, svg);
}

struct Series {
  size_t variant;
  double interval;
  std::span<const CurveResults::Sample> samples;
};

/// Without the flat end, which would leave a chart of travel times mostly empty.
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
    y_ = Axis::spanning(0.0, std::max(highest, chart.threshold.value_or(0.0)), 6, is_count ? 1 : 0);
    const double label_width = 6.5 * static_cast<double>(y_.label(y_.steps).size());
    plot_ = {std::max(label_width, 20.0) + 26, 10, width - 14, std::min(0.56 * width, 230.0),
             Axis::spanning(0.0, longest, std::min(static_cast<int>(width / 48), 14))};
  }

  std::string svg(std::span<const Series> shown) const {
    std::string svg = y_axis() + plot_.x_axis(chart_.x_title);
    for (const Series& series : shown) svg += band(series);
    if (chart_.threshold) {
      svg += fmt::format(R"(<path class="threshold" d="M{} {:.1f}H{}"/>)", plot_.left,
                         y_of(*chart_.threshold), plot_.right);
    }
    for (const Series& series : shown) {
      svg += fmt::format(R"(<polyline class="curve" stroke="{}" points="{}"/>)",
                         colour_of(series.variant),
                         fmt::join(points(series, &CurveResults::Sample::mean), " "));
    }
    return framed(width_, plot_.bottom + 38,
                  fmt::format("{} by {}", chart_.y_title, chart_.x_title), svg);
  }

 private:
  double y_of(double value) const { return std::lerp(plot_.bottom, plot_.top, y_.share_of(value)); }

  std::string y_axis() const {
    std::string svg;
    for (int tick = 0; tick <= y_.steps; ++tick) {
      const double y = y_of(y_.at(tick));
      svg += fmt::format(
          R"(<path class="rule" d="M{} {:.1f}H{}"/><text x="{}" y="{:.1f}" class="end">{}</text>)",
          plot_.left, y, plot_.right, plot_.left - 6, y + 4, y_.label(tick));
    }
    return svg +
           fmt::format(
               R"svg(<text transform="translate(12 {:.0f}) rotate(-90)" class="middle">{}</text>)svg",
               (plot_.top + plot_.bottom) / 2, chart_.y_title);
  }

  std::vector<std::string> points(const Series& series, double CurveResults::Sample::* part) const {
    std::vector<std::string> points;
    const auto value = [&](size_t i) { return series.samples[i].*part; };
    const size_t last =
        std::min(series.samples.size() - 1, static_cast<size_t>(plot_.x.high() / series.interval));
    for (size_t i = 0; i <= last; ++i) {
      if (i > 0 && i < last && value(i - 1) == value(i) && value(i) == value(i + 1)) continue;
      points.push_back(fmt::format(
          "{:.1f},{:.1f}", plot_.x_of(static_cast<double>(i) * series.interval), y_of(value(i))));
    }
    return points;
  }

  std::string band(const Series& series) const {
    std::vector<std::string> back = points(series, &CurveResults::Sample::least);
    const std::vector<std::string> forth = points(series, &CurveResults::Sample::most);
    if (back == forth) return "";
    std::ranges::reverse(back);
    return fmt::format(R"(<polygon class="band" fill="{}" points="{} {}"/>)",
                       colour_of(series.variant), fmt::join(forth, " "), fmt::join(back, " "));
  }

  const CurveChart& chart_;
  double width_;
  Axis y_;
  Plot plot_{};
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

std::string spread_row(const FigureResults& figure, const Statistics& statistics, const Plot& plot,
                       double y, std::string_view colour) {
  constexpr size_t kMostDots = 500;
  constexpr double kGoldenRatio = 0.6180339887;  // Its multiples spread the dots evenly.
  std::string svg = fmt::format(R"(<g class="runs" fill="{}">)", colour);
  for (size_t i = 0; i < std::min(figure.values.size(), kMostDots); ++i) {
    const std::optional<double> value = figure.values[i];
    if (!value) continue;
    const double offset = std::fmod(0.5 + kGoldenRatio * static_cast<double>(i), 1.0) - 0.5;
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"/>)", plot.x_of(*value),
                       y + 14 * offset);
  }
  const auto within = [&](double value) {
    return std::clamp(plot.x_of(value), plot.left, plot.right);
  };
  const double margin = statistics.margin.value_or(0.0);
  svg += fmt::format(R"(</g><path class="mean" d="M{:.1f} {}H{:.1f}M{:.1f} {}v18"/>)",
                     within(statistics.mean - margin), y, within(statistics.mean + margin),
                     plot.x_of(statistics.mean), y - 9);
  if (statistics.is_lower_bound) {
    svg += fmt::format(R"(<path class="mean" d="M{:.1f} {}h14m-5 -4l5 4l-5 4"/>)",
                       plot.x_of(statistics.mean), y);
  }
  return svg;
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
  const Plot plot{76, 4, kPageWidth - 24, 4 + kRowHeight * static_cast<double>(results.size()),
                  Axis::spanning(0.0, highest, 14)};
  std::string svg = plot.x_axis(fmt::format("{} (s)", headline.title));
  for (size_t i = 0; i < results.size(); ++i) {
    const double y = plot.top + kRowHeight * (static_cast<double>(i) + 0.5);
    svg += fmt::format(R"(<text x="{}" y="{}" class="end">{}</text>)", plot.left - 10, y + 4,
                       results.size() > 1 ? fmt::format("Variant {}", i + 1) : "Runs");
    const FigureResults* figure = results[i].figure("run", "", headline.measure);
    if (figure == nullptr || !figure->statistics) continue;
    svg += spread_row(*figure, *figure->statistics, plot, y, colour_of(i));
  }
  return figure("", framed(kPageWidth, plot.bottom + 38, headline.title, svg));
}

}  // namespace vrimmel::report
