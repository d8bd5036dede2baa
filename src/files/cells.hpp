// The cells of a text table, for starts, trips, queries and trajectories alike.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vrimmel {

/// Splits off the first row of `text`, which spans several lines if a quoted cell does. The
/// delimiter ' ' stands for any run of blanks. Cells are trimmed. Returns the number of bytes in
/// the row, or nothing if a quotation mark is never closed.
std::optional<size_t> split_row(std::string_view text, char delimiter,
                                std::vector<std::string>& cells);

/// Accepts a decimal point or comma, a plus sign and a typeset minus sign, and nothing after the
/// number. The result may be infinite or not a number, if the cell says so.
std::optional<double> number_in_cell(std::string_view cell);

struct ColumnTitle {
  std::string name;  ///< In lower case, without blanks, underscores and hyphens.
  std::string unit;
};

/// "T Start (s)", "tStart" and "t-start/s" all name the column "tstart".
ColumnTitle title_in_cell(std::string_view cell);

}  // namespace vrimmel
