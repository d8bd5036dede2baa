#include "trajectory/timed_tracks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "trajectory/formats.hpp"

namespace vrimmel {
namespace {

/// A time that was rounded for printing may miss its frame by this share of the interval.
constexpr double kTimeRounding = 0.1;
constexpr double kSameTime = 1e-6;  // s

double distance_between(Position a, Position b) {
  return std::hypot(a.x - b.x, a.y - b.y);
}

}  // namespace

void TimedTracks::sort(const Location& file) {
  constexpr double kSamePlace = 0.01;  // m
  std::ranges::stable_sort(samples_, {},
                           [](const Sample& one) { return std::pair(one.id, one.time); });
  const auto is_redundant = [&](const Sample& kept, const Sample& next) {
    if (kept.id != next.id) return false;
    if (kept.has_left) return true;
    if (next.time - kept.time > kSameTime) return false;
    if (distance_between(kept.position, next.position) < kSamePlace) return true;
    throw InputError(file, fmt::format("person {} is in two places at {} s. Remove one of the rows",
                                       next.id, next.time));
  };
  size_t count = 0;
  for (const Sample& sample : samples_) {
    if (count == 0 || !is_redundant(samples_[count - 1], sample)) samples_[count++] = sample;
  }
  samples_.resize(count);
}

double TimedTracks::usual_interval() const {
  std::vector<double> intervals;
  for (size_t i = 1; i < samples_.size(); ++i) {
    if (samples_[i].id == samples_[i - 1].id)
      intervals.push_back(samples_[i].time - samples_[i - 1].time);
  }
  if (intervals.empty()) return 1.0;
  const auto middle = intervals.begin() + std::ssize(intervals) / 2;
  std::ranges::nth_element(intervals, middle);
  // The mean of those near the median is free of the rounding in each.
  const double median = *middle;
  std::erase_if(intervals, [&](double one) { return std::abs(one - median) > 0.2 * median; });
  return std::reduce(intervals.begin(), intervals.end()) / static_cast<double>(intervals.size());
}

double TimedTracks::frame_interval(double usual, double first, double last) const {
  constexpr double kFinest = 0.02;    // s
  constexpr double kIrregular = 0.1;  // s
  constexpr double kMostSubdivision = 50.0;
  const auto fits = [&](double interval, double tolerance) {
    return std::ranges::all_of(samples_, [&](const Sample& one) {
      return std::abs(std::remainder(one.time - first, interval)) <= tolerance;
    });
  };
  // The greatest common divisor of the times, if they are whole milliseconds.
  std::int64_t divisor = 0;
  for (const Sample& one : samples_)
    divisor = std::gcd(divisor, std::llround(1000.0 * (one.time - first)));
  const double exact = static_cast<double>(divisor) / 1000.0;
  if (exact >= std::min(kFinest, 0.99 * usual) && exact * kMostSubdivision >= usual &&
      fits(exact, 1e-5))
    return exact;
  const double even = (last - first) / std::max(1.0, std::round((last - first) / usual));
  for (const double interval : {1.0 / std::max(1.0, std::round(1.0 / usual)), even}) {
    if (interval > 0.0 && fits(interval, kTimeRounding * interval)) return interval;
  }
  return 1.0 / std::round(1.0 / std::min(usual, kIrregular));
}

double TimedTracks::resample(std::optional<double> wanted, const Location& file,
                             const std::function<void(const Record&)>& take) && {
  constexpr double kMostFrames = 2e7;
  sort(file);
  const auto [earliest, latest] = std::ranges::minmax(samples_, {}, &Sample::time);
  const double span = latest.time - earliest.time;
  if (span > 1e9) throw InputError(file, "its times span over 30 years. Give them in seconds");
  const double usual = usual_interval();
  const double rate = checked_frame_rate(
      wanted ? *wanted : 1.0 / frame_interval(usual, earliest.time, latest.time), file);
  double records_left = 1e6 + 200.0 * static_cast<double>(samples_.size());
  const auto frame_of = [&](const Sample& one) {
    const double frame = (one.time - earliest.time) * rate;
    return std::abs(frame - std::round(frame)) <= kTimeRounding ? std::round(frame) : frame;
  };

  double next_frame = 0.0;
  for (size_t i = 0; i < samples_.size(); ++i) {
    const Sample& to = samples_[i];
    const bool is_first = i == 0 || samples_[i - 1].id != to.id;
    // Nothing is made up across a gap, unless the person stood still throughout.
    const bool is_joined =
        !is_first && (to.time - samples_[i - 1].time <= std::max(kLongestGap, 1.5 * usual) ||
                      distance_between(samples_[i - 1].position, to.position) == 0.0);
    const Sample& from = is_joined ? samples_[i - 1] : to;
    const double start = frame_of(from);
    const double end = frame_of(to);
    if (!is_joined) next_frame = std::max(is_first ? 0.0 : next_frame, std::round(end));
    records_left -= end - start;
    if (records_left < 0.0 || end > kMostFrames) {
      throw InputError(file, fmt::format("at {:g} frames per second, its times make too many "
                                         "frames. Give a lower rate with the setting fps",
                                         rate));
    }
    // A track ends in the frame that is nearest to its last sample.
    const bool is_last = i + 1 == samples_.size() || samples_[i + 1].id != to.id;
    while (next_frame <= (is_last ? std::round(end) : end)) {
      const double share =
          end > start ? std::clamp((next_frame - start) / (end - start), 0.0, 1.0) : 1.0;
      take({static_cast<std::uint32_t>(next_frame),
            to.id,
            {std::lerp(from.position.x, to.position.x, share),
             std::lerp(from.position.y, to.position.y, share)}});
      ++next_frame;
    }
  }
  return rate;
}

}  // namespace vrimmel
