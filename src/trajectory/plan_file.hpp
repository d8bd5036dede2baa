// A text trajectory cannot hold its plan, so the plan is stored beside it in a WKT file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace vrimmel {

inline constexpr std::string_view kPlanChecksumLabel = "plan checksum: ";

/// The checksum by which a trajectory identifies its plan file.
std::string plan_checksum(std::string_view plan_wkt);

/// A header label, followed by the plan file's extension if Vrimmel wrote it for this trajectory.
inline constexpr std::string_view kOwnPlanLabel = "own plan file: ";

struct PlanBeside {
  std::filesystem::path file;
  std::string extension;  ///< Replaces the trajectory's extension, as in ".plan.wkt".
  bool is_there;          ///< The file holds this plan already.
  bool is_own;            ///< It is, or will be, a file that Vrimmel wrote for this trajectory.
};

/// NAME.wkt, unless that holds something else and must be kept; then NAME.plan.wkt, and so on. A
/// file may be replaced only if it was written for the trajectory that is being replaced, is
/// unchanged, and is no input.
PlanBeside plan_file_for(const std::filesystem::path& trajectory, std::string_view checksum);

/// Empty if the plan is not beside the trajectory.
std::string plan_beside(const std::filesystem::path& trajectory, std::string_view checksum);

}  // namespace vrimmel
