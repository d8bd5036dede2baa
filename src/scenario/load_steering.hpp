#pragma once

#include <functional>

#include "scenario/toml_section.hpp"

namespace vrimmel {

/// Reads a group's behaviours, states, locomotion and perception. `file_named_by` finds a file that
/// an entry names. Throws InputError.
void read_steering(const Entry& table,
                   const std::function<std::filesystem::path(const Entry&)>& file_named_by,
                   Group& group);

}  // namespace vrimmel
