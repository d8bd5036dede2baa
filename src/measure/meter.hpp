#pragma once

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "geometry/shape.hpp"
#include "trajectory/reader.hpp"
#include "vrimmel/measure.hpp"

namespace vrimmel {

/// Takes in frames one by one, and keeps only the last few positions of each person.
class Meter {
 public:
  /// Throws InputError if the line, the area or the window cannot be used.
  explicit Meter(const MeasureRequest& request);

  /// Times must rise.
  void add(double time, std::span<const Record> frame);

  /// Needs at least one frame. Throws InputError if the window holds none.
  Measures result(double frames_per_second) const;

 private:
  /// Speed is the displacement over this many records on either side.
  static constexpr size_t kSpeedSpan = 5;

  struct Sample {
    Coordinates position;
    uint32_t moment;
    bool inside;
  };

  struct Track {
    std::array<Sample, 2 * kSpeedSpan + 1> latest;
    size_t samples = 0;
    double entered = 0.0;
    bool has_crossed = false;

    const Sample& back(size_t age) const { return latest[(samples - 1 - age) % latest.size()]; }
  };

  /// One frame, within the area.
  struct Moment {
    double time;
    uint32_t heads = 0;
    uint32_t speeds = 0;
    double speed_sum = 0.0;
  };

  bool is_inside(Coordinates position) const;
  void note_crossing(Track& track);
  void note_speed(const Track& track);
  Window window_for(std::span<const double> crossings) const;
  LineMeasures at_line(std::span<const double> crossings, Window window) const;
  AreaMeasures in_area(const Shape& area, Window window, double frames_per_second) const;

  std::vector<Coordinates> line_;
  Bounds area_bounds_;
  Frame area_frame_;
  std::optional<Shape> area_;
  std::optional<Window> window_;

  std::unordered_map<uint32_t, Track> tracks_;
  std::vector<Moment> moments_;
  std::vector<double> crossings_;
  size_t left_to_right_ = 0;
};

}  // namespace vrimmel
