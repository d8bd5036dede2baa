#include "files/byte_source.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>

#include "files/input_files.hpp"

namespace vrimmel {
namespace {

std::string system_reason() {
  return std::generic_category().message(errno) + ". Check the file's name and folder";
}

}  // namespace

void ByteSource::Close::operator()(gzFile_s* file) const {
  gzclose(file);
}

ByteSource::ByteSource(const std::filesystem::path& file, Location named_at, size_t most_bytes)
    : name_(file.string()),
      named_at_(std::move(named_at)),
      stream_(gzopen(file.c_str(), "rbe")),
      most_bytes_(most_bytes) {
  if (!stream_) throw error(system_reason());
}

bool ByteSource::append_piece(std::string& bytes) {
  constexpr size_t kPiece = size_t{1} << 16U;
  const size_t before = bytes.size();
  require_small(before);
  bytes.resize(before + kPiece);
  const size_t count =
      gzfread(&bytes[before], 1, std::min(kPiece, most_bytes_ - bytes_read_), stream_.get());
  int status = Z_OK;
  gzerror(stream_.get(), &status);
  if (status == Z_ERRNO) throw error(system_reason());
  if (status != Z_OK) throw error("its compressed data is damaged or cut off. Get it again");
  bytes.resize(before + count);
  bytes_read_ += count;
  if (const z_off_t packed = gzoffset(stream_.get()); packed > 0)
    require_usual_expansion(packed, bytes_read_);
  return count == kPiece;
}

void ByteSource::append_rest(std::string& bytes) {
  std::error_code is_a_pipe;
  if (const size_t size = std::filesystem::file_size(name_, is_a_pipe); !is_a_pipe)
    require_small(std::min(size, most_bytes_));
  while (append_piece(bytes)) {
  }
}

InputError ByteSource::error(const std::string& reason) const {
  return InputError(named_at_, fmt::format("cannot read {}: {}", name_, reason));
}

void ByteSource::require_usual_expansion(size_t packed, size_t unpacked) const {
  constexpr size_t kAlwaysAllowed = size_t{1} << 26U;
  constexpr size_t kGreatestRatio = 100;
  if (unpacked <= kAlwaysAllowed || unpacked / kGreatestRatio <= packed) return;
  throw error(fmt::format("it unpacks to over {} times its size. If that is right, unpack it first",
                          kGreatestRatio));
}

void ByteSource::require_small(size_t bytes) const {
  if (bytes > size_t{1} << 31U) throw error("it is larger than 2 GiB. Save a part of it");
}

std::string read_bytes(const std::filesystem::path& file, const Location& named_at) {
  remember_input(file);
  std::string bytes;
  ByteSource(file, named_at).append_rest(bytes);
  return bytes;
}

}  // namespace vrimmel
