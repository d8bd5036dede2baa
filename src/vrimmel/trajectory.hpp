#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "vrimmel/simulation.hpp"

namespace vrimmel {

enum class LengthUnit : std::uint8_t { metres, centimetres, millimetres };

/// For reading a file that does not state these itself. It is an error to contradict one that does.
struct TrajectoryHints {
  std::optional<double> frames_per_second = {};
  std::optional<LengthUnit> unit = {};
};

/// Streams frames to a file (docs/outputs.md has the formats). The file takes its name only in
/// finish(), so whatever had that name before survives a run that fails.
class TrajectoryWriter {
 public:
  TrajectoryWriter() = default;
  TrajectoryWriter(const TrajectoryWriter&) = delete;
  TrajectoryWriter& operator=(const TrajectoryWriter&) = delete;
  virtual ~TrajectoryWriter() = default;

  virtual double frames_per_second() const = 0;
  /// Frames are numbered from the description's first, in the order of the calls.
  virtual void write(const Snapshot& frame) = 0;
  virtual void finish() = 0;
};

/// The format follows the extension: .txt, .sqlite or .h5. Throws InputError if it is another, or
/// the file cannot be created.
std::unique_ptr<TrajectoryWriter> create_trajectory(const std::filesystem::path& file,
                                                    double frames_per_second,
                                                    const RunDescription& run);

}  // namespace vrimmel
