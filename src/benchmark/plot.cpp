// Two charts side by side, on logarithmic scales: the time of a step, and the throughput.
#include <fmt/format.h>

#include <array>

#include "benchmark/report.hpp"
#include "draw/chart.hpp"

namespace vrimmel::benchmark {
namespace {

constexpr double kWidth = 960.0;
constexpr double kTop = 72.0;
constexpr double kBottom = 372.0;
constexpr double kChartWidth = 390.0;
constexpr double kKeyTop = 440.0;
constexpr double kLineHeight = 20.0;
/// The Okabe-Ito palette, which is safe for colour-blind readers.
constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};

struct Sample {
  double agents;
  double present;
  Spread seconds;
};

struct Curve {
  std::string title;
  const char* colour;
  bool is_dashed;
  std::vector<Sample> samples = {};

  std::string style() const {
    return stroked(colour, 2.0) + (is_dashed ? R"( stroke-dasharray="4 6")" : "");
  }
};

std::vector<Curve> curves_of(const Report& report) {
  std::vector<Curve> curves;
  size_t colour = 0;
  for (const std::string& label : report.labels()) {
    const std::vector<Measurement> series = report.series(label);
    Curve plain{fmt::format("{}: {}", label, hardware_of(report, series.front())),
                kColours[colour++ % kColours.size()], false};
    Curve copying{label + ", copying every frame back", plain.colour, true};
    for (const Measurement& one : series) {
      plain.samples.push_back({1.0 * one.agents, one.present, one.step});
      if (one.with_frames)
        copying.samples.push_back({1.0 * one.agents, one.present, *one.with_frames});
    }
    curves.push_back(std::move(plain));
    if (!copying.samples.empty()) curves.push_back(std::move(copying));
  }
  return curves;
}

void draw_crossings(const Report& report, const Chart& chart, Canvas& canvas) {
  double y = kTop;
  for (const std::string& label : report.labels()) {
    const std::optional<Crossing> crossing = crossing_of(report, label);
    if (!crossing || crossing->kind != Crossing::Kind::crosses) continue;
    const double x = chart.x_of(crossing->agents);
    canvas.line({{x, kTop}, {x, kBottom}}, R"(stroke="#555" stroke-dasharray="2 3")");
    y += 16;
    canvas.text({x + 5, y}, fmt::format("{} ahead from {}", label, short_count(crossing->agents)));
  }
}

/// `value(sample, seconds)` is what the chart shows.
template <class Value>
void draw_chart(const Report& report, const std::vector<Curve>& curves, double left,
                std::string_view title, Canvas& canvas, Value value) {
  std::vector<double> sizes;
  std::vector<double> values;
  for (const Curve& curve : curves) {
    for (const Sample& sample : curve.samples) {
      sizes.push_back(sample.agents);
      values.insert(values.end(),
                    {value(sample, sample.seconds.least), value(sample, sample.seconds.greatest)});
    }
  }
  const Chart chart{
      {{left, kTop}, {left + kChartWidth, kBottom}},
      Scale::logarithmic(sizes, [](double agents) { return short_count(agents); }),
      Scale::logarithmic(values, [](double tick) { return fmt::format("{:g}", tick); })};
  canvas.text({left, kTop - 12}, title, R"(font-weight="bold")");
  chart.draw_y_axis(canvas);
  chart.draw_x_axis(canvas, "Agents");
  draw_crossings(report, chart, canvas);
  for (const Curve& curve : curves) {
    std::vector<Coordinates> points;
    for (const Sample& sample : curve.samples) {
      const auto at = [&](double seconds) {
        return chart.at(sample.agents, value(sample, seconds));
      };
      canvas.line({at(sample.seconds.least), at(sample.seconds.greatest)},
                  stroked(curve.colour, 1.0));
      canvas.circle(points.emplace_back(at(sample.seconds.median)), 3, filled(curve.colour));
    }
    canvas.polyline(points, curve.style());
  }
}

}  // namespace

std::string as_svg(const Report& report) {
  constexpr double kLeft = 64.0;
  const std::vector<Curve> curves = curves_of(report);
  const std::string title =
      heading_of(report) + (report.method.repeats > 1 ? ", with their range" : "");
  Canvas canvas;
  canvas.text({kLeft, 28}, title, R"(font-size="16")");
  draw_chart(report, curves, kLeft, "Milliseconds per step", canvas,
             [](const Sample& /*sample*/, double seconds) { return 1e3 * seconds; });
  draw_chart(report, curves, kWidth / 2 + kLeft, "Million agent-steps per second", canvas,
             [](const Sample& sample, double seconds) { return sample.present / seconds / 1e6; });
  double y = kKeyTop;
  for (const Curve& curve : curves) {
    canvas.line({{kLeft, y - 4}, {kLeft + 28, y - 4}}, curve.style());
    canvas.text({kLeft + 36, y}, curve.title);
    y += kLineHeight;
  }
  return canvas.document({kWidth, y}, title);
}

}  // namespace vrimmel::benchmark
