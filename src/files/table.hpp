#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vrimmel/errors.hpp"

namespace vrimmel {

/// A column that the caller wants to read. Its heading may add the unit, as in "X (m)".
struct ColumnSpec {
  std::string_view name;
  std::string_view unit;
  bool required;
};

/// Reads values row by row from a text table, as spreadsheets and people save it. Accepts commas,
/// semicolons, tabs, bars or spaces as delimiters, decimal points or commas, quotes, blank rows and
/// a title. Ambiguous input throws InputError.
class TableReader {
 public:
  /// A table with no heading row must have exactly the requested columns, in that order.
  enum class Heading : std::uint8_t { required, optional };

  /// `text` must outlive the reader. Columns are numbered as in `columns`.
  TableReader(std::string_view text, std::string file, std::span<const ColumnSpec> columns,
              Heading heading = Heading::required);

  /// After this or number() throws InputError, reading can continue with the next row.
  bool next_row();
  /// Empty if the column is absent or the cell is blank. For a required column, that is an error.
  std::optional<double> number(size_t column);
  /// Empty if the column is absent or the cell is blank.
  std::string_view text(size_t column) const {
    const std::optional<size_t> cell = cell_of_column_[column];
    return cell ? cells_[*cell] : std::string_view();
  }
  /// The headings of the columns that are not read.
  const std::vector<std::string>& other_columns() const { return other_columns_; }
  /// Warns of the first of them that is not a label, such as "id" or "name".
  void warn_of_other_columns(std::vector<std::string>& warnings) const;
  Location location() const { return {file_, row_line_}; }

 private:
  bool read_cells();
  bool row_is_heading();
  void list_other_columns();
  bool some_value_shows_decimals(char mark) const;
  bool find_heading();
  bool begins_with_values();

  std::string_view text_;
  std::string file_;
  std::span<const ColumnSpec> columns_;
  std::vector<std::optional<size_t>> cell_of_column_;
  std::vector<std::string> cells_;
  std::vector<std::string> other_columns_;
  size_t heading_width_ = 0;
  size_t at_ = 0;
  uint32_t line_ = 1;
  uint32_t row_line_ = 0;
  char delimiter_ = ',';
  char decimal_mark_ = '\0';
  bool mark_is_in_doubt_ = false;
};

}  // namespace vrimmel
