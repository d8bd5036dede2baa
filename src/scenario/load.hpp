#pragma once

#include "scenario/toml_section.hpp"

namespace vrimmel {

/// Reads and validates a scenario's tables. In messages, `elsewhere` is the location of a value
/// that came from no file. Throws InputError.
Scenario read_scenario(const toml::table& root, const std::filesystem::path& folder,
                       const StartTables& starts, const char* elsewhere);

}  // namespace vrimmel
