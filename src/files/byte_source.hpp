#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "vrimmel/errors.hpp"

struct gzFile_s;

namespace vrimmel {

/// Reads a file or a pipe piece by piece, and unpacks it if it is compressed with gzip.
class ByteSource {
 public:
  /// `named_at` is where the file's name was given, for the InputError if it cannot be read.
  ByteSource(const std::filesystem::path& file, Location named_at, size_t most_bytes = SIZE_MAX);

  /// Returns whether there may be more.
  bool append_piece(std::string& bytes);
  void append_rest(std::string& bytes);

  InputError error(const std::string& reason) const;
  /// Throws InputError if so much output from so little input cannot be a user's real file.
  void require_usual_expansion(size_t packed, size_t unpacked) const;
  /// Throws InputError if that is too much to hold in memory.
  void require_small(size_t bytes) const;

 private:
  struct Close {
    void operator()(gzFile_s* file) const;
  };

  std::string name_;
  Location named_at_;
  std::unique_ptr<gzFile_s, Close> stream_;
  size_t most_bytes_;
  size_t bytes_read_ = 0;
};

/// The whole file, which is also recorded as an input that no output may replace.
std::string read_bytes(const std::filesystem::path& file, const Location& named_at = {});

}  // namespace vrimmel
