// A compressed dataset of one dimension that grows by whole chunks.
//
// HDF5's own filters would take longer than the steps between two frames, on one thread. So chunks
// are shuffled and deflated here, on other threads and by a faster library, to the same format.
#pragma once

#include <cstddef>
#include <cstring>
#include <deque>
#include <future>
#include <vector>

#include "trajectory/hdf5.hpp"
#include "trajectory/hdf5_journal.hpp"

namespace vrimmel::hdf5 {

class ChunkedDatasetWriter {
 public:
  /// `calls` must outlive it.
  ChunkedDatasetWriter(const Calls& calls, hid_t file, const char* name, const Handle& type);

  hid_t dataset() const { return dataset_; }
  std::int64_t size() const { return static_cast<std::int64_t>(size_); }

  /// `value` is of the dataset's type.
  template <class T>
  void add(const T& value) {
    std::memcpy(&filling_[size_ % kRowsPerChunk * sizeof(T)], &value, sizeof(T));
    if (++size_ % kRowsPerChunk == 0) hand_over();
  }

  /// Also writes the partly filled chunk. That chunk is never compressed, even once it is full, so
  /// that it keeps its size and its place in the file.
  void write_so_far();
  /// The byte ranges of the chunks that will not be written again. Call it after write_so_far().
  const std::vector<ByteRange>& full_chunks();
  void close();

 private:
  using Bytes = std::vector<std::byte>;

  void hand_over();
  void write_oldest();
  void write_next(const Bytes& chunk, bool is_plain);

  const Calls& calls_;
  Handle dataset_;
  hsize_t size_ = 0;
  hsize_t written_ = 0;
  Bytes filling_;
  std::vector<ByteRange> full_chunks_;
  bool is_filling_plain_ = false;
  std::deque<std::future<Bytes>> packing_;
};

}  // namespace vrimmel::hdf5
