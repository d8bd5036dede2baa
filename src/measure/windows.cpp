#include "measure/windows.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/coordinate_frame.hpp"

namespace vrimmel {
namespace {

/// A window's end that is meant to fall on a frame must not miss it by rounding.
constexpr double kRounding = 1e-9;

}  // namespace

double percentile(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

std::optional<double> flow_over(std::span<const double> times) {
  if (times.empty() || times.back() <= times.front()) return std::nullopt;
  return static_cast<double>(times.size() - 1) / (times.back() - times.front());
}

double without_empty_lulls(std::span<const measuring::Occupancy> frames, const Survey& survey) {
  const auto frame_at = [&](double time) {
    const double cut = std::clamp(time, 0.0, survey.active_duration);
    return static_cast<size_t>(std::ceil((cut - kRounding) * survey.frames_per_second));
  };
  const size_t all = frame_at(survey.active_duration) + 1;
  size_t empty = 0;
  for (const Window lull : survey.lulls) {
    for (size_t frame = frame_at(lull.start); frame < frame_at(lull.end); ++frame)
      empty += frames[frame].heads == 0 ? 1 : 0;
  }
  return static_cast<double>(all) / static_cast<double>(all - empty);
}

Window window_within(Window window, double duration) {
  return {window.start, std::min(window.end, duration)};
}

void settle_line(const std::optional<Window>& asked, const Survey& survey, LineSurvey& line) {
  const std::vector<double>& times = line.crossing_times;
  line.window = window_within(asked.value_or(Window{0.0, survey.active_duration}), survey.duration);
  if (asked && survey.is_complete) line.window = *asked;
  if (!asked && times.size() >= 2) line.window = {percentile(times, 0.2), percentile(times, 0.8)};
  LineMeasures& measures = line.measures;
  measures.crossings = times.size();
  measures.flow = flow_over(times);
  if (const auto [start, end] = line.window; end > start) {
    const auto within = std::ranges::upper_bound(times, end + kRounding) -
                        std::ranges::lower_bound(times, start - kRounding);
    measures.window_flow = static_cast<double>(within) / (end - start);
  }
  if (times.empty()) return;
  measures.first_crossing = times.front();
  measures.last_crossing = times.back();
}

std::optional<double> mean_speed(const measuring::Occupancy& sum, double frames_per_second) {
  if (sum.speeds == 0) return std::nullopt;
  return static_cast<double>(sum.speed_sum) / sum.speeds * frames_per_second /
         (measuring::kSpeedParts * CoordinateFrame::kTicks);
}

AreaMeasures measures_in(std::span<const measuring::Occupancy> frames, double square_metres,
                         Window window, double frames_per_second) {
  if (window.start > window.end) return {square_metres};
  // A window that falls between two frames takes both.
  const auto [first, last] =
      std::minmax({static_cast<size_t>(
                       std::max(std::ceil((window.start - kRounding) * frames_per_second), 0.0)),
                   static_cast<size_t>((window.end + kRounding) * frames_per_second)});
  double heads = 0.0;
  double speeds = 0.0;
  double speed_sum = 0.0;
  uint32_t most_heads = 0;
  for (const measuring::Occupancy& frame : frames.subspan(first, last - first + 1)) {
    heads += frame.heads;
    speeds += frame.speeds;
    speed_sum += frame.speeds * mean_speed(frame, frames_per_second).value_or(0.0);
    most_heads = std::max(most_heads, frame.heads);
  }
  AreaMeasures measures{square_metres,
                        heads / static_cast<double>(last - first + 1) / square_metres,
                        most_heads / square_metres};
  if (speeds > 0.0) measures.speed = speed_sum / speeds;
  return measures;
}

}  // namespace vrimmel
