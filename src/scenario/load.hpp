#pragma once

#include "scenario/toml_section.hpp"

namespace vrimmel {

/// Reads and validates a scenario's tables. Messages place a value that was in no file at
/// `elsewhere`. Throws InputError.
Scenario read_scenario(const toml::table& root, const std::filesystem::path& folder,
                       const StartTables& starts, const char* elsewhere);

}  // namespace vrimmel
