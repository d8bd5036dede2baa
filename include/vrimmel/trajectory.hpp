#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "vrimmel/simulation.hpp"

namespace vrimmel {

enum class LengthUnit : std::uint8_t { metres, centimetres, millimetres };

/// Settings for reading a file that does not state them. Contradicting the file is an error.
struct TrajectoryHints {
  std::optional<double> frames_per_second = {};
  std::optional<LengthUnit> unit = {};
  /// The names of a text file's columns, in place of its headings: "id", "frame" or "time", "x" and
  /// "y". Any other name skips a column.
  std::vector<std::string> columns = {};
  /// Reads only this floor or stair of a building, as if it were the whole plan.
  std::string floor = {};
};

/// Streams frames to a file (docs/outputs.md has the formats). The file gets its final name only in
/// finish() or sync(), so an earlier file of that name survives a run that fails.
class TrajectoryWriter {
 public:
  TrajectoryWriter() = default;
  TrajectoryWriter(const TrajectoryWriter&) = delete;
  TrajectoryWriter& operator=(const TrajectoryWriter&) = delete;
  virtual ~TrajectoryWriter() = default;

  virtual double frames_per_second() const = 0;
  /// Frames are numbered in call order, starting at RunDescription::first_frame.
  virtual void write(const Snapshot& frame) = 0;
  /// Updates the description after the run was edited. The plan and first frame must not change.
  virtual void describe(const RunDescription& run) = 0;
  /// Replaces any walks set earlier. run() calls this when it ends.
  virtual void set_walks(const std::vector<Walk>& /*walks*/) {}
  /// Makes the frames so far readable under the file's name, also after a crash or a power cut. An
  /// earlier file of that name is set aside until finish(). Call it before saving a checkpoint.
  virtual void sync() {}
  /// Call this before finishing an interrupted run. Returns the name under which an earlier file is
  /// kept, as set_aside() does.
  virtual std::optional<std::filesystem::path> keep_earlier() { return std::nullopt; }
  virtual void finish() = 0;
};

/// The format follows the extension: .txt, .sqlite or .h5. Throws InputError if it is another, or
/// the file cannot be created.
std::unique_ptr<TrajectoryWriter> create_trajectory(const std::filesystem::path& file,
                                                    double frames_per_second,
                                                    const RunDescription& run);

/// Renames the file, if it exists, to NAME.earlier.EXTENSION, and returns the new name. Call it
/// before finishing an interrupted run: the wrong file may have been named, and a partial run
/// should never replace a result.
std::optional<std::filesystem::path> set_aside(const std::filesystem::path& trajectory);

/// A whole trajectory in memory, in metres: a row for each person in each frame, by frame and id.
struct Trajectory {
  double frames_per_second = 0.0;
  RunDescription run;
  std::vector<std::uint32_t> frames = {};
  std::vector<std::uint32_t> ids = {};
  std::vector<Position> positions = {};
  std::vector<std::uint32_t> levels = {};  ///< As in Snapshot, as is the next.
  std::vector<double> heights = {};
};

/// Reads text, SQLite or HDF5, written by Vrimmel or by others. Throws InputError.
Trajectory read_trajectory(const std::filesystem::path& file, const TrajectoryHints& hints = {});

}  // namespace vrimmel
