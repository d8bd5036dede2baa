#pragma once

#include <filesystem>
#include <string_view>

namespace vrimmel {

/// An atomically written file: it has a temporary name until commit(), and is deleted if destroyed
/// before that. Devices and pipes are written directly.
class OutputFile {
 public:
  /// Throws InputError if the file cannot be created, or is one of the inputs (input_files.hpp).
  explicit OutputFile(std::filesystem::path destination);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// The file's current path, for a library that opens the file itself.
  const std::filesystem::path& working_path() const { return committed_ ? destination_ : working_; }
  /// Whether the destination is a device or a pipe.
  bool is_stream() const { return working_ == destination_; }

  void write(std::string_view bytes);
  /// Does nothing in a device or a pipe.
  void overwrite(size_t offset, std::string_view bytes);
  /// Waits until all that has been written is on the disk.
  void sync() const;
  /// Syncs the file and renames it into place. It may then be extended and committed again.
  void commit();
  /// Syncs the parent folder, so that the rename survives a power cut.
  void sync_folder() const;

 private:
  [[noreturn]] void fail() const;

  std::string name_;  ///< As the user gave it.
  std::filesystem::path destination_;
  std::filesystem::path working_;
  int descriptor_ = -1;
  bool committed_ = false;
};

/// Waits until a file, or a folder's entries, are on disk.
void sync_file(const std::filesystem::path& file);

/// Creates the folder and its parents if they are missing. Throws InputError.
void create_folder(const std::filesystem::path& folder);

/// NAME.extension, or NAME.2.extension if that is taken, and so on.
std::filesystem::path unused_name(const std::filesystem::path& file, const std::string& extension);

}  // namespace vrimmel
