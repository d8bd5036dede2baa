#pragma once

#include <filesystem>
#include <string_view>

namespace vrimmel {

/// A file that is written under another name, and takes its own only when it is whole. Dropped
/// before commit(), it leaves no trace. A device or a pipe is written to directly.
class OutputFile {
 public:
  /// Throws InputError if the file cannot be created, or is one of the inputs (input_files.hpp).
  explicit OutputFile(std::filesystem::path destination);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// For a library that opens the file itself.
  const std::filesystem::path& working_path() const { return committed_ ? destination_ : working_; }
  /// A device or a pipe.
  bool is_stream() const { return working_ == destination_; }

  void write(std::string_view bytes);
  /// Does nothing in a device or a pipe.
  void overwrite(size_t offset, std::string_view bytes);
  /// Waits until all that has been written is on the disk.
  void sync() const;
  /// Syncs the file and gives it its name. More may be written after that, and committed again.
  void commit();
  /// Makes the name that it has been given survive a power cut.
  void sync_folder() const;

 private:
  [[noreturn]] void fail() const;

  std::string name_;  ///< As the user gave it.
  std::filesystem::path destination_;
  std::filesystem::path working_;
  int descriptor_ = -1;
  bool committed_ = false;
};

/// Waits until a file, or the names in a folder, are on the disk.
void sync_file(const std::filesystem::path& file);

/// With its parents, unless it is there. Throws InputError.
void create_folder(const std::filesystem::path& folder);

/// NAME.extension, or NAME.2.extension if that is taken, and so on.
std::filesystem::path unused_name(const std::filesystem::path& file, const std::string& extension);

}  // namespace vrimmel
