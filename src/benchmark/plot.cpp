// Two charts side by side, on logarithmic scales: the time of a step, and the throughput.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "benchmark/report.hpp"
#include "draw/svg.hpp"

namespace vrimmel::benchmark {
namespace {

constexpr double kWidth = 960.0;
constexpr double kTop = 72.0;
constexpr double kBottom = 372.0;
constexpr double kChartWidth = 390.0;
constexpr double kKeyTop = 440.0;
constexpr double kLineHeight = 20.0;
/// Okabe and Ito's, which the colour-blind can tell apart.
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
    return fmt::format(R"(stroke="{}" stroke-width="2" fill="none"{})", colour,
                       is_dashed ? R"( stroke-dasharray="5 4")" : "");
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

/// Spans whole powers of ten. Zero, the throughput of an empty scene, lies at its low end.
class Scale {
 public:
  Scale(std::vector<double> values, double from, double to) : from_(from), to_(to) {
    std::erase_if(values, [](double value) { return !std::isnormal(value); });
    if (values.empty()) return;
    const auto [least, greatest] = std::ranges::minmax(values);
    low_ = static_cast<int>(std::floor(std::log10(least)));
    high_ = std::max(low_ + 1, static_cast<int>(std::ceil(std::log10(greatest))));
  }

  double operator()(double value) const {
    return std::lerp(from_, to_, std::max(std::log10(value) - low_, 0.0) / (high_ - low_));
  }

  std::vector<double> ticks() const {
    std::vector<double> ticks;
    for (int power = low_; power <= high_; ++power) {
      ticks.push_back(std::pow(10.0, power));
      if (power == high_ || high_ - low_ > 2) continue;
      for (const double factor : {2.0, 5.0}) ticks.push_back(factor * std::pow(10.0, power));
    }
    return ticks;
  }

 private:
  int low_ = 0;
  int high_ = 1;
  double from_;
  double to_;
};

std::string text_at(double x, double y, std::string_view style, std::string_view text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style,
                     escaped_for_markup(text));
}

std::string line(Position from, Position to, std::string_view style) {
  return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", from.x, from.y, to.x, to.y,
                     style);
}

std::string grid_of(const Scale& x, const Scale& y, double left) {
  constexpr std::string_view kFaint = R"(stroke="#ddd")";
  std::string svg =
      text_at(left + kChartWidth / 2, kBottom + 40, R"(text-anchor="middle")", "Agents");
  for (const double tick : x.ticks()) {
    svg += line({x(tick), kTop}, {x(tick), kBottom}, kFaint);
    svg += text_at(x(tick), kBottom + 20, R"(text-anchor="middle")", short_count(tick));
  }
  for (const double tick : y.ticks()) {
    svg += line({left, y(tick)}, {left + kChartWidth, y(tick)}, kFaint);
    svg += text_at(left - 8, y(tick) + 4, R"(text-anchor="end")", fmt::format("{:g}", tick));
  }
  return svg;
}

std::string crossings_on(const Report& report, const Scale& x) {
  std::string svg;
  double y = kTop;
  for (const std::string& label : report.labels()) {
    const std::optional<Crossing> crossing = crossing_of(report, label);
    if (!crossing || crossing->kind != Crossing::Kind::crosses) continue;
    const double at = x(crossing->agents);
    svg += line({at, kTop}, {at, kBottom}, R"(stroke="#555" stroke-dasharray="2 3")");
    svg += text_at(at + 5, y += 16, "",
                   fmt::format("{} ahead from {}", label, short_count(crossing->agents)));
  }
  return svg;
}

/// `value(sample, seconds)` is what the chart shows.
template <class Value>
std::string chart(const Report& report, const std::vector<Curve>& curves, double left,
                  std::string_view title, Value value) {
  std::vector<double> sizes;
  std::vector<double> values;
  for (const Curve& curve : curves) {
    for (const Sample& sample : curve.samples) {
      sizes.push_back(sample.agents);
      values.insert(values.end(),
                    {value(sample, sample.seconds.least), value(sample, sample.seconds.greatest)});
    }
  }
  const Scale x(sizes, left, left + kChartWidth);
  const Scale y(values, kBottom, kTop);
  std::string svg = text_at(left, kTop - 12, R"(font-weight="bold")", title) + grid_of(x, y, left) +
                    crossings_on(report, x);
  for (const Curve& curve : curves) {
    std::string points;
    for (const Sample& sample : curve.samples) {
      const auto at = [&](double seconds) {
        return Position{x(sample.agents), y(value(sample, seconds))};
      };
      const Position middle = at(sample.seconds.median);
      points += fmt::format("{:.1f},{:.1f} ", middle.x, middle.y);
      svg += line(at(sample.seconds.least), at(sample.seconds.greatest),
                  fmt::format("stroke=\"{}\"", curve.colour));
      svg += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", middle.x,
                         middle.y, curve.colour);
    }
    svg += fmt::format("<polyline points=\"{}\" {}/>\n", points, curve.style());
  }
  return svg;
}

}  // namespace

std::string as_svg(const Report& report) {
  constexpr double kLeft = 64.0;
  const std::vector<Curve> curves = curves_of(report);
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
      kWidth, kKeyTop + kLineHeight * static_cast<double>(curves.size()));
  svg += text_at(kLeft, 28, R"(font-size="16")",
                 heading_of(report) + (report.method.repeats > 1 ? ", with their range" : ""));
  svg += chart(report, curves, kLeft, "Milliseconds per step",
               [](const Sample& /*sample*/, double seconds) { return 1e3 * seconds; });
  svg += chart(report, curves, kWidth / 2 + kLeft, "Million agent-steps per second",
               [](const Sample& sample, double seconds) { return sample.present / seconds / 1e6; });
  double y = kKeyTop;
  for (const Curve& curve : curves) {
    svg += line({kLeft, y - 4}, {kLeft + 28, y - 4}, curve.style()) +
           text_at(kLeft + 36, y, "", curve.title);
    y += kLineHeight;
  }
  return svg + "</svg>\n";
}

}  // namespace vrimmel::benchmark
