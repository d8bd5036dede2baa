#include "trajectory/plan_file.hpp"

#include <fmt/format.h>

#include <fstream>

#include "core/random.hpp"
#include "files/input_files.hpp"
#include "files/text_file.hpp"

namespace vrimmel {
namespace {

namespace fs = std::filesystem;

std::string beginning_of(const fs::path& file, size_t most = std::string::npos) {
  std::error_code error;
  const size_t size = fs::file_size(file, error);
  std::string text(error ? 0 : std::min(size, most), '\0');
  std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text));
  return text;
}

bool holds_plan(const fs::path& file, std::string_view checksum) {
  return plan_checksum(beginning_of(file)) == checksum;
}

/// The first candidate name for the plan file that is unused, or that `suits` accepts.
template <class Suits>
fs::path first_name(const fs::path& trajectory, Suits suits) {
  fs::path file = fs::path(trajectory).replace_extension(".wkt");
  std::error_code ignored;
  while (fs::exists(file, ignored) && !suits(file)) file.replace_extension(".plan.wkt");
  return file;
}

}  // namespace

std::string plan_checksum(std::string_view plan_wkt) {
  uint64_t hash = 0;
  for (const unsigned char byte : trimmed(plan_wkt)) hash = hash_with(hash, byte);
  return fmt::format("{:016x}", hash);
}

PlanBeside plan_file_for(const fs::path& trajectory, std::string_view checksum) {
  constexpr size_t kHeaderSize = 1024;
  const std::string old_header = beginning_of(trajectory, kHeaderSize);
  const auto extension_of = [&](const fs::path& file) {
    return file.filename().string().substr(trajectory.stem().string().size());
  };
  const auto is_own = [&](const fs::path& file) {
    const auto has_line = [&](std::string_view label, const std::string& value) {
      return old_header.find(fmt::format("\n# {}{}\n", label, value)) != std::string::npos;
    };
    return has_line(kOwnPlanLabel, extension_of(file)) &&
           has_line(kPlanChecksumLabel, plan_checksum(beginning_of(file))) && !is_input(file);
  };
  const fs::path file = first_name(
      trajectory, [&](const fs::path& one) { return holds_plan(one, checksum) || is_own(one); });
  const bool is_there = holds_plan(file, checksum);
  return {file, extension_of(file), is_there, !is_there || is_own(file)};
}

std::string plan_beside(const fs::path& trajectory, std::string_view checksum) {
  return beginning_of(
      first_name(trajectory, [&](const fs::path& file) { return holds_plan(file, checksum); }));
}

}  // namespace vrimmel
