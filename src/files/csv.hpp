#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vrimmel {

/// A user's text as one cell. What a spreadsheet would take for a formula gets a leading
/// apostrophe.
std::string csv_text(std::string_view text);

/// To nine digits; an empty cell for no value.
std::string csv_number(std::optional<double> value);

}  // namespace vrimmel
