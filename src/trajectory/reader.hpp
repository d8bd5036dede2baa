#pragma once

#include <memory>
#include <span>

#include "vrimmel/trajectory.hpp"

namespace vrimmel {

/// Where a track has no position for longer than this, nothing is assumed about the way between.
inline constexpr double kLongestGap = 2.0;  // s

/// One person in one frame, in metres.
struct Record {
  std::uint32_t frame;
  std::uint32_t id;
  Position position;
  std::uint32_t level = 0;  ///< An index into the run's levels, if it has any.
  float height = 0.0F;
};

struct TrajectoryFacts {
  double frames_per_second = 0.0;
  std::uint32_t last_frame = 0;
  RunDescription run;  ///< No record is earlier than its first frame.
};

/// Reads frames in any order, and holds only a few in memory. At least one frame is non-empty.
/// Throws InputError for any fault in the file.
class TrajectoryReader {
 public:
  TrajectoryReader() = default;
  TrajectoryReader(const TrajectoryReader&) = delete;
  TrajectoryReader& operator=(const TrajectoryReader&) = delete;
  virtual ~TrajectoryReader() = default;

  /// The records of the first non-empty frame at or after `frame`, with unique ascending ids. Empty
  /// if there is no such frame. Valid until the next call.
  virtual std::span<const Record> frame_from(std::uint64_t frame) = 0;

  /// Calls `visit` with each non-empty frame.
  template <class Visit>
  void for_each_frame(Visit visit) {
    for (auto frame = frame_from(0); !frame.empty(); frame = frame_from(frame[0].frame + 1ULL)) {
      visit(frame);
    }
  }

  TrajectoryFacts facts;
};

/// Tells the format from the content, not from the name.
std::unique_ptr<TrajectoryReader> open_trajectory(const std::filesystem::path& file,
                                                  const TrajectoryHints& hints);

}  // namespace vrimmel
