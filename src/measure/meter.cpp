#include "measure/meter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geometry/wkt.hpp"

namespace vrimmel {
namespace {

/// A window's end that is meant to fall on a frame must not miss it by rounding.
constexpr double kRounding = 1e-9;

double percentile(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

bool holds(Window window, double time) {
  return time >= window.start - kRounding && time <= window.end + kRounding;
}

}  // namespace

Meter::Meter(const MeasureRequest& request) : window_(request.window) {
  if (window_ && !(window_->start >= 0.0 && window_->start < window_->end)) {
    throw InputError(
        fmt::format("the window from {} to {} s is no span of time. Give a start of 0 "
                    "or more, and a later end",
                    window_->start, window_->end));
  }
  if (const std::optional<Line>& line = request.line) {
    try {
      line_ = read_wkt_line(line->wkt);
    } catch (const ShapeError& error) {
      throw InputError(line->origin, fmt::format("the line: {}", error.what()));
    }
  }
  if (const std::optional<Area>& area = request.area) {
    try {
      const std::vector<Outline> outlines = read_wkt(area->wkt);
      area_bounds_ = bounds_of(outlines);
      area_frame_ = frame_around(outlines);
      area_ = Shape::covering(outlines, area_frame_);
      if (area_->empty()) throw ShapeError("it has no area. Give a polygon, in metres");
    } catch (const ShapeError& error) {
      throw InputError(area->origin, fmt::format("the area: {}", error.what()));
    }
  }
}

void Meter::add(double time, std::span<const Record> frame) {
  const auto moment = static_cast<uint32_t>(moments_.size());
  moments_.push_back({time});
  for (const Record& record : frame) {
    Track& track = tracks_[record.id];
    if (track.samples == 0) track.entered = time;
    const Coordinates position{record.position.x, record.position.y};
    const bool inside = is_inside(position);
    moments_.back().heads += inside ? 1 : 0;
    track.latest[track.samples++ % track.latest.size()] = {position, moment, inside};
    if (track.samples > 1 && !track.has_crossed) note_crossing(track);
    if (track.samples >= track.latest.size()) note_speed(track);
  }
}

bool Meter::is_inside(Coordinates position) const {
  return area_ && position.x >= area_bounds_.low.x && position.x <= area_bounds_.high.x &&
         position.y >= area_bounds_.low.y && position.y <= area_bounds_.high.y &&
         area_->contains(area_frame_.to_ticks(position));
}

void Meter::note_crossing(Track& track) {
  const Sample& from = track.back(1);
  const Sample& to = track.back(0);
  for (size_t i = 1; i < line_.size(); ++i) {
    const Coordinates span = line_[i] - line_[i - 1];
    const double before = cross(span, from.position - line_[i - 1]);
    const double after = cross(span, to.position - line_[i - 1]);
    if (before == 0.0 || before * after > 0.0) continue;
    const double share = before / (before - after);
    const Coordinates point = from.position + (to.position - from.position) * share;
    const double along = dot(span, point - line_[i - 1]);
    if (along < 0.0 || along > dot(span, span)) continue;
    crossings_.push_back(std::lerp(moments_[from.moment].time, moments_[to.moment].time, share));
    left_to_right_ += before > 0.0 ? 1 : 0;
    track.has_crossed = true;
    return;
  }
}

void Meter::note_speed(const Track& track) {
  const Sample& middle = track.back(kSpeedSpan);
  if (!middle.inside) return;
  const Sample& first = track.back(2 * kSpeedSpan);
  const Sample& last = track.back(0);
  Moment& moment = moments_[middle.moment];
  ++moment.speeds;
  moment.speed_sum += norm(last.position - first.position) /
                      (moments_[last.moment].time - moments_[first.moment].time);
}

Window Meter::window_for(std::span<const double> crossings) const {
  const double duration = moments_.back().time;
  if (!window_) {
    if (crossings.size() < 2) return {0.0, duration};
    return {percentile(crossings, 0.2), percentile(crossings, 0.8)};
  }
  if (window_->start > duration) {
    throw InputError(
        fmt::format("the window starts at {} s, but the trajectory ends at {} s. Time "
                    "counts from its first frame",
                    window_->start, duration));
  }
  return {window_->start, std::min(window_->end, duration)};
}

LineMeasures Meter::at_line(std::span<const double> crossings, Window window) const {
  LineMeasures line{crossings.size(), left_to_right_};
  if (window.end > window.start) {
    const auto within =
        std::ranges::count_if(crossings, [&](double time) { return holds(window, time); });
    line.window_flow = static_cast<double>(within) / (window.end - window.start);
  }
  if (crossings.empty()) return line;
  line.first_crossing = crossings.front();
  line.last_crossing = crossings.back();
  if (crossings.back() > crossings.front()) {
    line.flow = static_cast<double>(crossings.size() - 1) / (crossings.back() - crossings.front());
  }
  return line;
}

AreaMeasures Meter::in_area(const Shape& area, Window window, double frames_per_second) const {
  // A window that falls between two frames takes both.
  double first = std::ceil((window.start - kRounding) * frames_per_second);
  double last = std::floor((window.end + kRounding) * frames_per_second);
  if (first > last) std::swap(first, last);
  window = {first / frames_per_second, last / frames_per_second};

  double heads = 0.0;
  double speeds = 0.0;
  double speed_sum = 0.0;
  uint32_t most_heads = 0;
  for (const Moment& moment : moments_) {
    if (!holds(window, moment.time)) continue;
    heads += moment.heads;
    speeds += moment.speeds;
    speed_sum += moment.speed_sum;
    most_heads = std::max(most_heads, moment.heads);
  }
  // Frames with nobody in them count too, though they were never added.
  const double size = area.square_metres();
  AreaMeasures measures{size, heads / (last - first + 1.0) / size, most_heads / size};
  if (speeds > 0.0) measures.speed = speed_sum / speeds;
  return measures;
}

Measures Meter::result(double frames_per_second) const {
  std::vector<double> crossings = crossings_;
  std::ranges::sort(crossings);
  // In whole frames, so that the order of the sum cannot matter.
  int64_t frames_travelled = 0;
  for (const auto& [id, track] : tracks_) {
    frames_travelled +=
        std::llround((moments_[track.back(0).moment].time - track.entered) * frames_per_second);
  }
  Measures measures{tracks_.size(), moments_.back().time,
                    static_cast<double>(frames_travelled) / frames_per_second /
                        static_cast<double>(tracks_.size()),
                    window_for(crossings)};
  if (!line_.empty()) measures.line = at_line(crossings, measures.window);
  if (area_) measures.area = in_area(*area_, measures.window, frames_per_second);
  return measures;
}

Measures measure(const std::filesystem::path& trajectory, const MeasureRequest& request,
                 const TrajectoryHints& hints) {
  Meter meter(request);
  const std::unique_ptr<TrajectoryReader> reader = open_trajectory(trajectory, hints);
  reader->for_each_frame([&](std::span<const Record> frame) {
    meter.add(reader->facts.time_of(frame.front().frame), frame);
  });
  return meter.result(reader->facts.frames_per_second);
}

}  // namespace vrimmel
