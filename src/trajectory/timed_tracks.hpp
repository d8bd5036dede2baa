#pragma once

#include <functional>
#include <vector>

#include "trajectory/reader.hpp"

namespace vrimmel {

/// Turns positions at given times into frames. It holds all of them in memory.
class TimedTracks {
 public:
  struct Sample {
    std::uint32_t id;
    bool has_left;  ///< Later samples of this person do not count.
    double time;
    Position position;
  };

  void add(const Sample& sample) { samples_.push_back(sample); }

  /// Gives `take` a record for each person in each frame, from the earliest time on, and returns
  /// the frame rate. That is `wanted` or else the one that the times suggest. Positions between two
  /// samples are interpolated, except across a gap. Throws InputError.
  double resample(std::optional<double> wanted, const Location& file,
                  const std::function<void(const Record&)>& take) &&;

 private:
  void sort(const Location& file);
  double usual_interval() const;
  double frame_interval(double usual, double first, double last) const;

  std::vector<Sample> samples_;
};

}  // namespace vrimmel
