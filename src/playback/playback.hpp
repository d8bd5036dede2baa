#pragma once

#include <functional>

#include "playback/frame_source.hpp"
#include "playback/pose.hpp"

namespace vrimmel {

/// Poses at any time between frames, with people turning and striding smoothly. It holds three
/// frames.
class Playback {
 public:
  /// The source must outlive it.
  Playback(FrameSource& frames, Position origin);

  double duration() const { return frames_.last() / frames_.frames_per_second(); }

  /// Interpolates, and clamps the time to the duration. The result lasts until the next call. A
  /// jump plays only the `lead_in` before its end.
  const PoseFrame& at(double time);

  /// Long enough for headings and speeds to settle. Infinite, if distances must never start anew.
  double lead_in = 1.0;
  /// Called with each frame that is played, and whether it follows on the last.
  std::function<void(const PoseFrame&, bool)> on_frame;

 private:
  void advance_to(std::uint32_t frame);
  void take(const Snapshot& snapshot, bool follows);
  void interpolate(double time);

  FrameSource& frames_;
  Position origin_;
  std::vector<std::uint64_t> group_ends_;  ///< Each group's last id.
  std::int64_t frame_ = -1;                ///< That of `after_`.
  PoseFrame before_;
  PoseFrame after_;
  PoseFrame between_;
};

/// The times from `from` to `to`, `rate` to a second.
struct TimeSamples {
  double from;
  double to;
  double rate;

  std::uint64_t count() const;
  double operator[](std::uint64_t index) const { return from + static_cast<double>(index) / rate; }
};

/// Fills in what the user left out. Throws InputError.
TimeSamples time_samples(std::optional<double> from, std::optional<double> to, double rate,
                         double duration);

}  // namespace vrimmel
