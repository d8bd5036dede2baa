#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace vrimmel {

/// Room on disk for what would not fit in memory. It has no name, so nothing is ever left behind.
class ScratchFile {
 public:
  /// In $TMPDIR, or else /tmp, unless a folder is given.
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
