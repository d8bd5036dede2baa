#pragma once

#include <memory>
#include <vector>

#include "files/scratch_file.hpp"
#include "trajectory/reader.hpp"

namespace vrimmel {

/// An external sort: takes records in any order and returns them by frame, in bounded memory.
/// Sorted batches go to a scratch file, and a frame is gathered from the batches that span it.
class Spool {
 public:
  /// `file` is for messages.
  explicit Spool(Location file, size_t batch_size = size_t{1} << 18U)
      : file_(std::move(file)), batch_size_(batch_size) {}

  void add(const Record& record);
  /// Call it after the last record.
  void close();

  bool empty() const { return first_frame_ > last_frame_; }
  std::uint32_t first_frame() const { return first_frame_; }
  std::uint32_t last_frame() const { return last_frame_; }

  /// As in TrajectoryReader.
  std::span<const Record> frame_from(std::uint64_t frame);

 private:
  struct Batch {
    std::uint64_t begin;  ///< In records.
    std::uint64_t end;
    std::uint32_t first_frame;
    std::uint32_t last_frame;
  };

  void write_batch();
  void sort_held();
  std::uint32_t frame_at(std::uint64_t index) const;
  std::uint64_t lower_bound(const Batch& batch, std::uint64_t frame) const;

  Location file_;
  size_t batch_size_;
  std::uint32_t first_frame_ = UINT32_MAX;
  std::uint32_t last_frame_ = 0;
  std::vector<Record> held_;  ///< The open batch; after close(), all records or one frame's.
  std::unique_ptr<ScratchFile> scratch_;
  std::vector<Batch> batches_;
};

}  // namespace vrimmel
