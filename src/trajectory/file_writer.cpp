#include "trajectory/file_writer.hpp"

#include <fstream>
#include <utility>

#include "files/text_file.hpp"
#include "trajectory/walk_rows.hpp"

namespace vrimmel {
namespace {

namespace fs = std::filesystem;

/// Renames a trajectory and copies its sidecar files. Returns the new paths, the trajectory first.
std::vector<fs::path> move_aside(const fs::path& trajectory) {
  if (!fs::is_regular_file(trajectory)) return {};
  const fs::path kept = unused_name(trajectory, ".earlier" + trajectory.extension().string());
  std::vector made{kept};
  const auto copy = [&](const fs::path& from, const fs::path& to) {
    if (std::error_code ignored; fs::copy_file(from, to, ignored)) made.push_back(to);
  };
  if (lower_case(trajectory.string()).ends_with(".txt"))
    copy(fs::path(trajectory).replace_extension(".wkt"), fs::path(kept).replace_extension(".wkt"));
  copy(walks_file_beside(trajectory), walks_file_beside(kept));
  fs::rename(trajectory, kept);
  return made;
}

/// Checks the heading, because an unrelated file of the user's may have that name.
bool holds_walks(const fs::path& file) {
  const std::string heading = walks_as_text({});
  std::string beginning(heading.size(), '\0');
  std::ifstream(file, std::ios::binary).read(beginning.data(), std::ssize(beginning));
  return beginning == heading;
}

}  // namespace

std::optional<fs::path> set_aside(const fs::path& trajectory) {
  const std::vector<fs::path> made = move_aside(trajectory);
  return made.empty() ? std::nullopt : std::optional(made.front());
}

FileWriter::FileWriter(const fs::path& file, double frames_per_second, const RunDescription& run)
    : name_(file), file_(file), frames_per_second_(frames_per_second), walks_(run.walks) {}

void FileWriter::sync() {
  if (file_.is_stream()) return;
  if (!std::exchange(has_dealt_with_earlier_, true)) {
    removed_at_end_ = move_aside(name_);
    if (!removed_at_end_.empty()) earlier_ = removed_at_end_.front();
  }
  write_so_far();
  if (const fs::path beside = walks_file_beside(name_);
      walks_ && (!fs::exists(beside) || holds_walks(beside))) {
    OutputFile walks(beside);
    walks.write(walks_as_text(*walks_));
    walks.commit();
  }
  file_.sync_folder();
}

std::optional<fs::path> FileWriter::keep_earlier() {
  if (!std::exchange(has_dealt_with_earlier_, true)) earlier_ = set_aside(name_);
  removed_at_end_.clear();
  return earlier_;
}

void FileWriter::finish() {
  write_end(walks_);
  if (holds_walks(walks_file_beside(name_))) removed_at_end_.push_back(walks_file_beside(name_));
  std::error_code ignored;
  for (const fs::path& file : removed_at_end_) fs::remove(file, ignored);
}

}  // namespace vrimmel
