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
/// finish() or sync(), so whatever had that name before survives a run that fails.
class TrajectoryWriter {
 public:
  TrajectoryWriter() = default;
  TrajectoryWriter(const TrajectoryWriter&) = delete;
  TrajectoryWriter& operator=(const TrajectoryWriter&) = delete;
  virtual ~TrajectoryWriter() = default;

  virtual double frames_per_second() const = 0;
  /// Frames are numbered from the description's first, in the order of the calls.
  virtual void write(const Snapshot& frame) = 0;
  /// For a run that has been changed. The plan and the first frame must be as they were.
  virtual void describe(const RunDescription& run) = 0;
  /// They take the place of any earlier ones. run() gives them when it ends.
  virtual void set_walks(const std::vector<Walk>& /*walks*/) {}
  /// Makes the frames so far readable under the file's name, also after a crash or a power cut. An
  /// earlier file of that name is set aside until finish(). Call it before saving a checkpoint.
  virtual void sync() {}
  /// Call it before finishing a run that was stopped. Returns the name under which an earlier file
  /// is kept, as set_aside() does.
  virtual std::optional<std::filesystem::path> keep_earlier() { return std::nullopt; }
  virtual void finish() = 0;
};

/// The format follows the extension: .txt, .sqlite or .h5. Throws InputError if it is another, or
/// the file cannot be created.
std::unique_ptr<TrajectoryWriter> create_trajectory(const std::filesystem::path& file,
                                                    double frames_per_second,
                                                    const RunDescription& run);

/// Renames the file, if there is one, to NAME.earlier.EXTENSION, and returns that. Call it before
/// finishing a run that was stopped: the wrong file may have been named, and a part of a run
/// should never replace a result.
std::optional<std::filesystem::path> set_aside(const std::filesystem::path& trajectory);

/// A whole trajectory in memory, in metres: a row for each person in each frame, by frame and id.
struct Trajectory {
  double frames_per_second = 0.0;
  RunDescription run;
  std::vector<std::uint32_t> frames = {};
  std::vector<std::uint32_t> ids = {};
  std::vector<Position> positions = {};
};

/// Reads text, SQLite or HDF5, written by Vrimmel or by others. Throws InputError.
Trajectory read_trajectory(const std::filesystem::path& file, const TrajectoryHints& hints = {});

}  // namespace vrimmel
