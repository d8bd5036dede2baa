#include "files/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "files/cells.hpp"
#include "files/text_file.hpp"

namespace vrimmel {
namespace {

/// Whether the heading names the column, also with the unit appended, as in "speed_m_s".
bool names(const ColumnTitle& heading, const ColumnSpec& spec) {
  std::string with_unit = title_in_cell(spec.name).name;
  if (heading.name == with_unit) return true;
  with_unit += spec.unit;
  std::erase(with_unit, '/');
  return heading.name == with_unit;
}

/// Detects near misses such as "raduis" and "radius_cm", whose values would be silently ignored.
bool nearly_names(const ColumnTitle& heading, const ColumnSpec& spec) {
  const std::string name = title_in_cell(spec.name).name;
  return heading.name.starts_with(name) ||
         edit_distance(excerpt(heading.name), name) <= (name.size() > 5 ? 2 : 1);
}

bool is_label(const std::string& heading) {
  constexpr std::array kLabels{"", "id", "name", "label", "note", "notes", "comment", "z"};
  return std::ranges::find(kLabels, lower_case(heading)) != kLabels.end();
}

/// Whether `mark` could be a thousands separator, as in "12,500", which may also mean 12.5.
bool may_mark_thousands(std::string_view number, char mark) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const size_t at = number.find(mark);
  return at >= 1 && at <= 3 && number.size() == at + 4 && number[0] != '0';
}

}  // namespace

TableReader::TableReader(std::string_view text, std::string file,
                         std::span<const ColumnSpec> columns, Heading heading)
    : text_(text), file_(std::move(file)), columns_(columns) {
  if (find_heading() || (heading == Heading::optional && begins_with_values())) return;
  std::vector<std::string_view> required;
  for (const ColumnSpec& spec : columns_) {
    if (spec.required) required.push_back(spec.name);
  }
  throw InputError(
      {file_, 1},
      fmt::format("no row names the columns {}; the file begins \"{}\". Put the line "
                  "\"{}\" above the values",
                  fmt::join(required, required.size() > 2 ? ", " : " and "),
                  excerpt(text_.substr(0, text_.find('\n'))), fmt::join(required, ",")));
}

bool TableReader::read_cells() {
  cells_.clear();
  row_line_ = line_;
  if (at_ >= text_.size()) return false;
  const std::optional<size_t> length = split_row(text_.substr(at_), delimiter_, cells_);
  if (!length && heading_width_ == 0) return false;  // This row cannot be the heading.
  const std::string_view row = text_.substr(at_, length.value_or(text_.find('\n', at_) - at_));
  at_ += row.size();
  line_ += std::ranges::count(row, '\n');
  if (!length) throw InputError(location(), "a quotation mark is never closed. Close or remove it");
  return true;
}

bool TableReader::row_is_heading() {
  cell_of_column_.assign(columns_.size(), std::nullopt);
  std::optional<std::string> fault;
  for (size_t column = 0; column < columns_.size(); ++column) {
    const ColumnSpec& spec = columns_[column];
    for (size_t cell = 0; cell < cells_.size(); ++cell) {
      const ColumnTitle heading = title_in_cell(cells_[cell]);
      if (!names(heading, spec)) continue;
      if (cell_of_column_[column]) {
        fault = fmt::format("two columns are named {}. Rename or remove one", spec.name);
      } else if (!heading.unit.empty() && heading.unit != spec.unit) {
        fault = fmt::format("the column \"{}\" is not in {}. Convert it", excerpt(cells_[cell]),
                            spec.unit);
      }
      cell_of_column_[column] = cell;
    }
    if (spec.required && !cell_of_column_[column]) return false;
  }
  if (fault) throw InputError(location(), *fault);
  list_other_columns();
  heading_width_ = cells_.size();
  return true;
}

void TableReader::list_other_columns() {
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    if (std::ranges::find(cell_of_column_, std::optional(cell)) != cell_of_column_.end()) continue;
    other_columns_.push_back(cells_[cell]);
    const ColumnTitle heading = title_in_cell(cells_[cell]);
    for (size_t column = 0; column < columns_.size(); ++column) {
      const ColumnSpec& spec = columns_[column];
      if (cell_of_column_[column] || !nearly_names(heading, spec)) continue;
      throw InputError(location(),
                       fmt::format("the column \"{}\" is not known. Name it \"{}\"{}{}, or "
                                   "something unlike that to have it ignored",
                                   excerpt(cells_[cell]), spec.name,
                                   spec.unit.empty() ? "" : " and give it in ", spec.unit));
    }
  }
}

void TableReader::warn_of_other_columns(std::vector<std::string>& warnings) const {
  const auto other = std::ranges::find_if_not(other_columns_, is_label);
  if (other == other_columns_.end()) return;
  std::vector<std::string_view> known(columns_.size());
  std::ranges::transform(columns_, known.begin(), &ColumnSpec::name);
  warnings.push_back(fmt::format("{}: the column \"{}\" is ignored. Those that are read are {}",
                                 file_, excerpt(*other), fmt::join(known, ", ")));
}

bool TableReader::find_heading() {
  constexpr uint32_t kMostTitleLines = 100;
  for (size_t start = 0, line = 1; start < text_.size() && line <= kMostTitleLines; ++line) {
    for (const char delimiter : {',', ';', '\t', '|', ' '}) {
      delimiter_ = delimiter;
      at_ = start;
      line_ = static_cast<uint32_t>(line);
      if (text_[at_] == '#') ++at_;  // NumPy writes headings as comments.
      if (read_cells() && row_is_heading()) return true;
    }
    start = std::min(text_.find('\n', start), text_.size()) + 1;
  }
  return false;
}

bool TableReader::begins_with_values() {
  const auto is_value = [](const std::string& cell) {
    return !cell.empty() && cell.find_first_not_of("0123456789+-.,eE") == std::string::npos;
  };
  constexpr int kMostRows = 100;
  // The first row may be malformed, but if it has no number at all it is a heading.
  const auto has_a_whole_row = [&] {
    at_ = std::min(text_.find_first_not_of(" \t\n"), text_.size());
    for (int row = 0; row < kMostRows && read_cells(); ++row) {
      if (row == 0 && std::ranges::none_of(cells_, is_value)) return false;
      while (cells_.size() > columns_.size() && cells_.back().empty()) cells_.pop_back();
      if (cells_.size() == columns_.size()) return std::ranges::any_of(cells_, is_value);
    }
    return false;
  };
  // Try commas late, because they may be decimal marks.
  for (const char delimiter : {';', '\t', '|', ',', ' '}) {
    delimiter_ = delimiter;
    if (!has_a_whole_row()) continue;
    heading_width_ = columns_.size();
    cell_of_column_.clear();
    for (size_t column = 0; column < columns_.size(); ++column)
      cell_of_column_.emplace_back(column);
    at_ = 0;
    line_ = 1;
    return true;
  }
  return false;
}

bool TableReader::next_row() {
  const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
  for (;;) {
    const size_t start = at_;
    if (!read_cells()) return false;
    // "#7" may be a label in the first column.
    const bool is_comment = text_[start] == '#' && (cells_.size() != heading_width_ ||
                                                    text_.substr(start).starts_with("# "));
    if (!is_comment && std::ranges::any_of(cells_, is_filled)) break;
  }
  const bool too_many = cells_.size() > heading_width_ &&
                        std::any_of(cells_.begin() + static_cast<std::ptrdiff_t>(heading_width_),
                                    cells_.end(), is_filled);
  if (too_many || (delimiter_ == ' ' && cells_.size() < heading_width_)) {
    throw InputError(location(),
                     fmt::format("this row has {} values under {} headings. If it has decimal "
                                 "commas, divide the columns with semicolons",
                                 cells_.size(), heading_width_));
  }
  const auto holds_rows = [&](const std::string& cell) {
    return cell.find('\n') != std::string::npos && delimiter_ != ' ' &&
           std::cmp_greater_equal(std::ranges::count(cell, delimiter_) + 1, heading_width_);
  };
  if (std::ranges::any_of(cells_, holds_rows)) {
    throw InputError(location(),
                     "a quotation mark is closed only in a later row. Close or remove both marks");
  }
  cells_.resize(heading_width_);
  return true;
}

bool TableReader::some_value_shows_decimals(char mark) const {
  for (TableReader rest = *this;;) {
    for (const std::optional<size_t> cell : cell_of_column_) {
      if (!cell || *cell >= rest.cells_.size()) continue;
      const std::string& value = rest.cells_[*cell];
      if (value.find(mark) != std::string::npos && !may_mark_thousands(value, mark)) return true;
    }
    try {
      if (!rest.read_cells()) return false;
    } catch (const InputError&) {  // next_row() reports the error when it reaches this row.
      rest.cells_.clear();
    }
  }
}

std::optional<double> TableReader::number(size_t column) {
  const ColumnSpec& spec = columns_[column];
  const std::optional<size_t> cell = cell_of_column_[column];
  if (!cell || cells_[*cell].empty()) {
    if (!spec.required) return std::nullopt;
    throw InputError(location(),
                     fmt::format("{} is empty. Fill it in, or remove the row", spec.name));
  }
  const std::string& digits = cells_[*cell];
  const auto refuse = [&](std::string_view fault) {
    return InputError(location(),
                      fmt::format("{} = \"{}\" {}", spec.name, excerpt(cells_[*cell]), fault));
  };

  const size_t mark = digits.find_first_of(".,");
  const char decimal_mark = mark == std::string::npos ? '\0' : digits[mark];
  const std::optional<double> value = number_in_cell(digits);
  if (!value || !std::isfinite(*value)) {
    throw refuse(fmt::format("is not a finite number. Write it plainly{}{}, as in 1234.5",
                             spec.unit.empty() ? "" : ", in ", spec.unit));
  }
  if (decimal_mark_ == '\0' && decimal_mark != '\0') {
    decimal_mark_ = decimal_mark;
    // In spreadsheets, the thousands separator is "." if the delimiter is ";", and "," otherwise.
    mark_is_in_doubt_ =
        delimiter_ == (decimal_mark == '.' ? ';' : ',') && !some_value_shows_decimals(decimal_mark);
  }
  if (mark_is_in_doubt_ && decimal_mark == decimal_mark_) {
    throw refuse(
        "may have a mark between thousands, as no value shows that it is a decimal mark. Remove "
        "the marks, or give one value another decimal place");
  }
  if (decimal_mark != '\0' && decimal_mark != decimal_mark_) {
    throw refuse(
        "has another decimal mark than the values before it. Use one throughout, and no "
        "mark between thousands");
  }
  return value;
}

}  // namespace vrimmel
