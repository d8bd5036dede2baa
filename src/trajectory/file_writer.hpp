#pragma once

#include "files/output_file.hpp"
#include "vrimmel/trajectory.hpp"

namespace vrimmel {

/// The base of all trajectory writers. It decides when the file is renamed into place, and what
/// happens to an earlier file of that name.
class FileWriter : public TrajectoryWriter {
 public:
  double frames_per_second() const final { return frames_per_second_; }
  void set_walks(const std::vector<Walk>& walks) final { walks_ = walks; }
  void sync() final;
  std::optional<std::filesystem::path> keep_earlier() final;
  void finish() final;

  /// Declares that the existing file is the start of this trajectory, so it needs no backup.
  void continue_earlier() { has_dealt_with_earlier_ = true; }

 protected:
  FileWriter(const std::filesystem::path& file, double frames_per_second,
             const RunDescription& run);

  OutputFile& file() { return file_; }

 private:
  /// Writes the frames so far in such a way that no later write can damage them, and commits the
  /// file.
  virtual void write_so_far() = 0;
  /// Writes the rest, and commits the file.
  virtual void write_end(const std::optional<std::vector<Walk>>& walks) = 0;

  std::filesystem::path name_;
  OutputFile file_;
  double frames_per_second_;
  std::optional<std::vector<Walk>> walks_;
  bool has_dealt_with_earlier_ = false;
  std::optional<std::filesystem::path> earlier_;
  std::vector<std::filesystem::path> removed_at_end_;
};

}  // namespace vrimmel
