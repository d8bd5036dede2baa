#include "files/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "files/input_files.hpp"
#include "vrimmel/errors.hpp"

namespace vrimmel {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path destination)
    : name_(destination.string()), destination_(std::move(destination)) {
  refuse_if_input(destination_);
  std::error_code ignored;
  const fs::file_status status = fs::status(destination_, ignored);
  // /dev/stdout may lead to a regular file that the shell has open, which must not be replaced.
  const bool is_stream = name_.starts_with("/dev/std") || name_.starts_with("/dev/fd/");
  if (is_stream || (fs::exists(status) && !fs::is_regular_file(status))) {
    working_ = destination_;
    descriptor_ = ::open(working_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else if (!fs::exists(status) || ::access(destination_.c_str(), W_OK) == 0) {
    if (fs::exists(status)) destination_ = fs::canonical(destination_);  // Preserves symlinks.
    for (int attempt = 0; attempt == 0 || (descriptor_ < 0 && errno == EEXIST); ++attempt) {
      working_ = fmt::format("{}.{}-{}.part", destination_.string(), ::getpid(), attempt);
      descriptor_ = ::open(working_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (descriptor_ >= 0 && fs::exists(status))
      fs::permissions(working_, status.permissions(), ignored);
  }
  if (descriptor_ < 0) {
    throw InputError(
        fmt::format("cannot write {}: {}. Name a file in a folder that exists and "
                    "that you may write to",
                    name_, std::generic_category().message(errno)));
  }
}

OutputFile::~OutputFile() {
  ::close(descriptor_);
  if (!committed_ && working_ != destination_) ::unlink(working_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::overwrite(size_t offset, std::string_view bytes) {
  if (working_ == destination_) return;
  if (::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) !=
      std::ssize(bytes))
    fail();
}

void OutputFile::sync() const {
  if (!is_stream() && ::fsync(descriptor_) != 0) fail();
}

void OutputFile::commit() {
  sync();  // Otherwise a power cut could replace the old file with an empty one.
  if (!is_stream() && !committed_ && ::rename(working_.c_str(), destination_.c_str()) != 0) fail();
  committed_ = true;
}

void OutputFile::sync_folder() const {
  sync_file(fs::absolute(destination_).parent_path());
}

void OutputFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + name_);
}

void sync_file(const fs::path& file) {
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;  // A writable folder need not be readable.
  ::fsync(descriptor);
  ::close(descriptor);
}

void create_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && ::access(folder.c_str(), W_OK) != 0) error = {errno, std::generic_category()};
  if (!error) return;
  throw InputError(fmt::format("cannot write into {}: {}. Name a folder that you may write to",
                               folder.string(), error.message()));
}

fs::path unused_name(const fs::path& file, const std::string& extension) {
  for (int number = 1;; ++number) {
    const fs::path name = fs::path(file).replace_extension(
        number == 1 ? extension : fmt::format(".{}{}", number, extension));
    if (std::error_code ignored; !fs::exists(name, ignored)) return name;
  }
}

}  // namespace vrimmel
