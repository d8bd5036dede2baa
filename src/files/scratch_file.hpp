#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace vrimmel {

/// A temporary file for data too large for memory. It is unlinked at once, so is never left behind.
class ScratchFile {
 public:
  /// Creates the file in `folder`, or by default in $TMPDIR or else /tmp.
  explicit ScratchFile(std::filesystem::path folder = {});
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  std::uint64_t size() const { return size_; }
  void append(std::span<const std::byte> bytes);
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path folder_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

}  // namespace vrimmel
