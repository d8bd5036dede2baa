// A RunDescription, without its plan and walks, as the line of JSON that every format stores.
#pragma once

#include <string_view>

#include "vrimmel/description.hpp"

namespace vrimmel {

/// The key under which the JSON is stored.
inline constexpr const char* kDescriptionKey = "vrimmel_run";

std::string description_to_json(const RunDescription& run);

/// Throws InputError.
RunDescription description_from_json(std::string_view json, const Location& where);

}  // namespace vrimmel
