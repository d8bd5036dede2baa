#pragma once

#include <memory>
#include <span>

#include "vrimmel/trajectory.hpp"

namespace vrimmel {

/// One person in one frame, in metres.
struct Record {
  std::uint32_t frame;
  std::uint32_t id;
  Position position;
};

/// Throws InputError for whatever is wrong with the file.
class TrajectoryReader {
 public:
  TrajectoryReader() = default;
  TrajectoryReader(const TrajectoryReader&) = delete;
  TrajectoryReader& operator=(const TrajectoryReader&) = delete;
  virtual ~TrajectoryReader() = default;

  virtual double frames_per_second() const = 0;
  /// The frame that shows time 0. No record is earlier.
  virtual std::uint32_t first_frame() const = 0;
  /// The next frame that has anybody in it, by rising id and with no id twice; then nothing.
  /// It lasts until the next call.
  virtual std::span<const Record> next_frame() = 0;
};

/// Tells the format from the content, not from the name.
std::unique_ptr<TrajectoryReader> open_trajectory(const std::filesystem::path& file,
                                                  const TrajectoryHints& hints);

}  // namespace vrimmel
