#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vrimmel {

/// Quotes text as a CSV cell. Text that a spreadsheet would run as a formula gets a leading '.
std::string csv_text(std::string_view text);

/// Formats to nine significant digits, or as an empty cell if there is no value.
std::string csv_number(std::optional<double> value);

}  // namespace vrimmel
