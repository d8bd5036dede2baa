// A text trajectory has no place for its plan, so that lies beside it as WKT.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace vrimmel {

inline constexpr std::string_view kPlanChecksumLabel = "plan checksum: ";

/// By which a trajectory knows its plan.
std::string plan_checksum(std::string_view plan_wkt);

/// Whether the file is there and holds just this plan.
bool holds_plan(const std::filesystem::path& file, std::string_view checksum);

/// NAME.wkt, unless that is a file of the user's own rather than the plan of the trajectory which
/// is being replaced; then NAME.plan.wkt, and so on.
std::filesystem::path plan_file_for(const std::filesystem::path& trajectory,
                                    std::string_view checksum);

/// Empty if the plan is not beside the trajectory.
std::string plan_beside(const std::filesystem::path& trajectory, std::string_view checksum);

}  // namespace vrimmel
