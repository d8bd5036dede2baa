#include "files/input_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "vrimmel/errors.hpp"

namespace vrimmel {
namespace {

namespace fs = std::filesystem;

struct InputFiles {
  std::mutex mutex;
  std::set<fs::path> paths;  ///< Canonical, so they survive a change of working directory.
};

InputFiles& input_files() {
  static InputFiles all;
  return all;
}

}  // namespace

void remember_input(const fs::path& file) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return;
  fs::path path = fs::canonical(file, error);
  if (error) return;
  const std::scoped_lock lock(input_files().mutex);
  input_files().paths.insert(std::move(path));
}

bool is_input(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return false;
  const std::scoped_lock lock(input_files().mutex);
  return std::ranges::any_of(input_files().paths, [&](const fs::path& input) {
    return fs::equivalent(file, input, ignored);
  });
}

void refuse_if_input(const fs::path& output) {
  if (!is_input(output)) return;
  throw InputError(
      fmt::format("writing {} would replace a file that was read as an input. Choose another name",
                  output.string()));
}

}  // namespace vrimmel
