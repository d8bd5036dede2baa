#pragma once

#include <span>

#include "files/cells.hpp"

namespace vrimmel {

/// The cells of one line of a text trajectory. Commas that are not delimiters are decimal marks.
class TextRow {
 public:
  /// Detects the delimiter: ',' or ';', or else ' ' for any run of blanks.
  static char divider_of(std::string_view line);

  /// Empty cells are kept, except at the end of the line.
  void read(std::string_view line, char divider);

  char divider() const { return divider_; }
  std::span<const std::string> cells() const { return cells_; }
  size_t size() const { return cells_.size(); }
  std::string_view cell(size_t index) const { return cells_[index]; }
  std::optional<double> number(size_t index) const { return number_in_cell(cells_[index]); }

 private:
  std::vector<std::string> cells_;
  char divider_ = ' ';
};

}  // namespace vrimmel
