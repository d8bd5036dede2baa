// A rollback journal for HDF5, which has none of its own.
//
// The library rewrites its index in place, so a crash can leave a file that cannot be opened. Full
// chunks are never rewritten, though. The journal holds all other bytes of the file as they were
// after the last flush, which is enough to put that state back.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "files/output_file.hpp"

namespace vrimmel::hdf5 {

struct ByteRange {
  std::uint64_t offset;
  std::uint64_t size;
};

std::filesystem::path journal_of(const std::filesystem::path& file);

/// The file must have been flushed and synced. `full_chunks` are the parts that will never change.
void write_journal(const std::filesystem::path& file, std::vector<ByteRange> full_chunks);

/// Returns a temporary, rolled-back copy of the file, or null if the file matches its journal or
/// has none. The file itself is left alone, because a run may still be writing it.
std::unique_ptr<OutputFile> rolled_back_copy(const std::filesystem::path& file);

/// Rolls the file back in place, and removes its journal.
void roll_back(const std::filesystem::path& file);

}  // namespace vrimmel::hdf5
