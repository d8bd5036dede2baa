#include "trajectory/hdf5_list.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <memory>

#include "threads/workers.hpp"

namespace vrimmel::hdf5 {
namespace {

constexpr int kLevel = 1;

/// HDF5's shuffle filter: the first byte of every row, then the second, and so on.
std::vector<std::byte> shuffled(const std::vector<std::byte>& rows) {
  constexpr size_t kRowsAtOnce = 256;  // They stay in the cache while their bytes are picked.
  const size_t width = rows.size() / kRowsPerChunk;
  std::vector<std::byte> planes(rows.size());
  for (size_t first = 0; first < kRowsPerChunk; first += kRowsAtOnce) {
    for (size_t byte = 0; byte < width; ++byte) {
      const std::byte* from = &rows[first * width + byte];
      std::byte* to = &planes[byte * kRowsPerChunk + first];
      for (size_t row = 0; row < kRowsAtOnce; ++row) to[row] = from[row * width];
    }
  }
  return planes;
}

std::vector<std::byte> packed(std::vector<std::byte> rows) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::vector<std::byte> planes = shuffled(rows);
  rows.resize(libdeflate_zlib_compress_bound(compressor.get(), planes.size()));
  rows.resize(libdeflate_zlib_compress(compressor.get(), planes.data(), planes.size(), rows.data(),
                                       rows.size()));
  return rows;
}

}  // namespace

ChunkedDatasetWriter::ChunkedDatasetWriter(const Calls& calls, hid_t file, const char* name,
                                           const Handle& type)
    : calls_(calls), filling_(kRowsPerChunk * H5Tget_size(type)) {
  const Handle layout = calls_.own(H5Pcreate(H5P_DATASET_CREATE));
  calls_.check(H5Pset_chunk(layout, 1, &kRowsPerChunk));
  calls_.check(H5Pset_shuffle(layout));
  calls_.check(H5Pset_deflate(layout, kLevel));
  calls_.check(H5Pset_obj_track_times(layout, false));  // Equal runs give equal files.
  const hsize_t unlimited = H5S_UNLIMITED;
  const Handle space = calls_.own(H5Screate_simple(1, &written_, &unlimited));
  dataset_ = calls_.own(H5Dcreate2(file, name, type, space, H5P_DEFAULT, layout, H5P_DEFAULT));
}

void ChunkedDatasetWriter::hand_over() {
  static const size_t kMostAtOnce = std::min(Workers(0).slots(), size_t{64});
  if (std::exchange(is_filling_plain_, false)) {
    write_next(filling_, true);
    written_ = size_;
    return;
  }
  if (packing_.size() == kMostAtOnce) write_oldest();
  packing_.push_back(std::async(packed, std::exchange(filling_, Bytes(filling_.size()))));
}

void ChunkedDatasetWriter::write_oldest() {
  const Bytes chunk = packing_.front().get();
  packing_.pop_front();
  write_next(chunk, false);
  written_ = std::min(written_ + kRowsPerChunk, size_);
}

void ChunkedDatasetWriter::write_next(const Bytes& chunk, bool is_plain) {
  constexpr uint32_t kBothFilters = 0b11;
  const hsize_t end = std::min(written_ + kRowsPerChunk, size_);
  calls_.check(H5Dset_extent(dataset_, &end));
  calls_.check(H5Dwrite_chunk(dataset_, H5P_DEFAULT, is_plain ? kBothFilters : 0, &written_,
                              chunk.size(), chunk.data()));
}

void ChunkedDatasetWriter::write_so_far() {
  while (!packing_.empty()) write_oldest();
  is_filling_plain_ = size_ % kRowsPerChunk != 0;
  if (is_filling_plain_) write_next(filling_, true);
}

const std::vector<ByteRange>& ChunkedDatasetWriter::full_chunks() {
  for (hsize_t first = full_chunks_.size() * kRowsPerChunk; first < written_;
       first += kRowsPerChunk) {
    haddr_t address = 0;
    hsize_t bytes = 0;
    calls_.check(H5Dget_chunk_info_by_coord(dataset_, &first, nullptr, &address, &bytes));
    full_chunks_.push_back({address, bytes});
  }
  return full_chunks_;
}

void ChunkedDatasetWriter::close() {
  if (size_ % kRowsPerChunk != 0) hand_over();
  while (!packing_.empty()) write_oldest();
  calls_.check(H5Dflush(dataset_));
  dataset_ = {};
}

}  // namespace vrimmel::hdf5
