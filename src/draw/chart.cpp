#include "draw/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace vrimmel {
namespace {

constexpr std::string_view kGridLine = R"(stroke="#e4e7eb")";

}  // namespace

std::string fixed(double value, int decimals) {
  const std::string digits = fmt::format("{:.{}f}", std::abs(value), decimals);
  const bool is_zero = digits.find_first_not_of("0.") == std::string::npos;
  return value < 0.0 && !is_zero ? "−" + digits : digits;
}

Axis Axis::spanning(double low, double high, int most_steps, double least_step) {
  constexpr double kRounding = 1e-9;  // So that 0.3 is three steps of 0.1, and not four.
  if (!(high > low)) high = low + 1.0;
  for (double decade = std::pow(10.0, std::floor(std::log10((high - low) / most_steps)));;
       decade *= 10.0) {
    for (const double factor : {1.0, 2.0, 5.0}) {
      const double step = factor * decade;
      const double first = std::floor(low / step + kRounding);
      const double steps = std::max(std::ceil(high / step - kRounding) - first, 1.0);
      if (steps <= most_steps && step >= least_step) {
        return {first * step, step, static_cast<int>(steps)};
      }
    }
  }
}

std::string Axis::label(int tick) const {
  return fixed(at(tick), std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-6))));
}

Scale Scale::linear(const Axis& axis) {
  Scale scale;
  for (int tick = 0; tick <= axis.steps; ++tick)
    scale.ticks.push_back({axis.at(tick), axis.label(tick)});
  return scale;
}

Scale Scale::logarithmic(std::vector<double> values, std::string (*label)(double)) {
  std::erase_if(values, [](double value) { return !std::isnormal(value); });
  if (values.empty()) values = {1.0};
  const auto [least, greatest] = std::ranges::minmax(values);
  const int low = static_cast<int>(std::floor(std::log10(least)));
  const int high = std::max(low + 1, static_cast<int>(std::ceil(std::log10(greatest))));
  Scale scale{{}, true};
  for (int power = low; power <= high; ++power) {
    for (const double factor : {1.0, 2.0, 5.0}) {
      const double value = factor * std::pow(10.0, power);
      scale.ticks.push_back({value, label(value)});
      if (power == high || high - low > 2) break;
    }
  }
  return scale;
}

double Scale::share_of(double value) const {
  const double low = ticks.front().value;
  const double high = ticks.back().value;
  return is_logarithmic ? std::log(std::max(value / low, 1.0)) / std::log(high / low)
                        : (value - low) / (high - low);
}

double Chart::x_of(double value) const {
  return std::lerp(box.low.x, box.high.x, x.share_of(value));
}

double Chart::y_of(double value) const {
  return std::lerp(box.high.y, box.low.y, y.share_of(value));
}

void Chart::draw_x_axis(Canvas& canvas, std::string_view title) const {
  for (const auto& [value, label] : x.ticks) {
    canvas.line({{x_of(value), box.low.y}, {x_of(value), box.high.y}}, kGridLine);
    canvas.text({x_of(value), box.high.y + 16}, label, kCentred);
  }
  canvas.line({{box.low.x, box.high.y}, box.high}, R"(stroke="#5b6470")");
  canvas.text({(box.low.x + box.high.x) / 2, box.high.y + 33}, title, kCentred);
}

void Chart::draw_y_axis(Canvas& canvas) const {
  for (const auto& [value, label] : y.ticks) {
    canvas.line({{box.low.x, y_of(value)}, {box.high.x, y_of(value)}}, kGridLine);
    canvas.text({box.low.x - 6, y_of(value) + 4}, label, kRightAligned);
  }
}

}  // namespace vrimmel
