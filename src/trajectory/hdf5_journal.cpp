#include "trajectory/hdf5_journal.hpp"

#include <algorithm>
#include <fstream>

#include "files/archive.hpp"

namespace vrimmel::hdf5 {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kJournalTitle = "vrimmel hdf5 journal";
constexpr std::uint32_t kJournalFormat = 1;

/// The result is shorter than the ranges if the file is.
std::vector<char> bytes_at(const fs::path& file, std::span<const ByteRange> ranges) {
  std::ifstream stream(file, std::ios::binary);
  std::vector<char> bytes;
  for (const ByteRange range : ranges) {
    const size_t before = bytes.size();
    bytes.resize(before + range.size);
    stream.seekg(static_cast<std::streamoff>(range.offset));
    stream.read(bytes.data() + before, static_cast<std::streamsize>(range.size));
    bytes.resize(before + stream.gcount());
  }
  return bytes;
}

struct Journal {
  std::vector<ByteRange> ranges;
  std::vector<char> bytes;

  void apply_to(const fs::path& file) const {
    std::fstream stream(file, std::ios::binary | std::ios::in | std::ios::out);
    const char* next = bytes.data();
    for (const ByteRange range : ranges) {
      stream.seekp(static_cast<std::streamoff>(range.offset));
      stream.write(next, static_cast<std::streamsize>(range.size));
      next += range.size;
    }
    if (!stream.flush()) throw std::runtime_error("cannot write " + file.string());
  }
};

/// Empty if there is no journal, if it belongs to another file, or if it would change nothing.
std::optional<Journal> journal_to_apply(const fs::path& file) {
  if (std::error_code ignored; !fs::exists(journal_of(file), ignored)) return std::nullopt;
  const ArchiveReader archive(journal_of(file), kJournalTitle, kJournalFormat, "journal");
  Journal journal{archive.part<ByteRange>("ranges"), archive.part<char>("bytes")};
  std::uint64_t size = 0;
  for (const ByteRange range : journal.ranges)
    size += std::min(range.size, journal.bytes.size() + 1);
  if (size != journal.bytes.size()) throw archive.damaged();
  if (bytes_at(file, archive.part<ByteRange>("sample_range")) != archive.part<char>("sample") ||
      bytes_at(file, journal.ranges) == journal.bytes)
    return std::nullopt;
  return journal;
}

}  // namespace

fs::path journal_of(const fs::path& file) {
  return fs::weakly_canonical(file) += "-journal";
}

void write_journal(const fs::path& file, std::vector<ByteRange> full_chunks) {
  std::ranges::sort(full_chunks, {}, &ByteRange::offset);
  // A copy of the last chunk distinguishes this file from a later one with the same name.
  const std::vector sample(full_chunks.end() - (full_chunks.empty() ? 0 : 1), full_chunks.end());
  full_chunks.push_back({fs::file_size(file), 0});
  std::vector<ByteRange> ranges;
  std::uint64_t end = 0;
  for (const ByteRange chunk : full_chunks) {
    if (chunk.offset > end) ranges.push_back({end, chunk.offset - end});
    end = chunk.offset + chunk.size;
  }
  ArchiveWriter archive(journal_of(file), kJournalTitle, kJournalFormat);
  archive.add<ByteRange>("ranges", ranges);
  archive.add<char>("bytes", bytes_at(file, ranges));
  archive.add<ByteRange>("sample_range", sample);
  archive.add<char>("sample", bytes_at(file, sample));
  archive.commit();
}

std::unique_ptr<OutputFile> rolled_back_copy(const fs::path& file) {
  const std::optional<Journal> journal = journal_to_apply(file);
  if (!journal) return nullptr;
  auto copy = std::make_unique<OutputFile>(fs::temp_directory_path() / "vrimmel-recovered.h5");
  fs::permissions(copy->working_path(), fs::perms::owner_read | fs::perms::owner_write);
  std::ofstream(copy->working_path(), std::ios::binary)
      << std::ifstream(file, std::ios::binary).rdbuf();
  journal->apply_to(copy->working_path());
  return copy;
}

void roll_back(const fs::path& file) {
  if (std::error_code ignored; !fs::is_regular_file(journal_of(file), ignored)) return;
  if (const auto journal = journal_to_apply(file); journal && fs::exists(file)) {
    journal->apply_to(file);
    sync_file(file);
  }
  fs::remove(journal_of(file));
}

}  // namespace vrimmel::hdf5
