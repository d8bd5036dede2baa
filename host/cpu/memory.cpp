#include "cpu/memory.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace vrimmel {
namespace {

/// Reads the bytes from a line such as "MemAvailable: 123 kB".
std::optional<double> bytes_listed(const char* file, std::string_view label) {
  std::ifstream stream(file);
  for (std::string word; stream >> word;) {
    if (double kilobytes = 0.0; word == label && stream >> kilobytes) return kilobytes * 1024.0;
  }
  return std::nullopt;
}

/// The least that this process's control group and those above it allow.
std::optional<double> control_group_limit() {
  std::ifstream groups("/proc/self/cgroup");
  std::filesystem::path group;
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::/")) group = line.substr(4);
  }
  for (std::optional<double> least;; group = group.parent_path()) {
    std::ifstream limit("/sys/fs/cgroup" / group / "memory.max");
    if (double bytes = 0.0; limit >> bytes) least = std::min(bytes, least.value_or(bytes));
    if (!group.has_relative_path()) return least;
  }
}

std::optional<double> address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return static_cast<double>(limit.rlim_cur);
}

}  // namespace

std::optional<double> available_memory() {
  std::optional<double> least = bytes_listed("/proc/meminfo", "MemAvailable:");
  const auto heed = [&](std::optional<double> limit, std::string_view used) {
    if (!limit) return;
    const double left =
        std::max(*limit - bytes_listed("/proc/self/status", used).value_or(0.0), 0.0);
    least = std::min(left, least.value_or(left));
  };
  heed(control_group_limit(), "VmRSS:");
  heed(address_space_limit(), "VmSize:");
  return least;
}

std::optional<double> resident_memory() {
  return bytes_listed("/proc/self/status", "VmRSS:");
}

std::optional<double> peak_resident_memory() {
  return bytes_listed("/proc/self/status", "VmHWM:");
}

void forget_peak_resident_memory() {
#ifdef __GLIBC__
  malloc_trim(0);  // Or what earlier work has freed would count again.
#endif
  std::ofstream("/proc/self/clear_refs") << "5";
}

}  // namespace vrimmel
