#pragma once

#include "plans/source.hpp"

namespace vrimmel {

/// As starter_scenario(). Messages spell options as `plan` does, and `warnings` receives the
/// warnings from reading the plan.
std::string starter_for(const plans::Source& plan, const std::filesystem::path& folder,
                        std::vector<std::string>& warnings);

}  // namespace vrimmel
