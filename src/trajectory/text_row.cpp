#include "trajectory/text_row.hpp"

namespace vrimmel {
namespace {

bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\xc2' || c == '\xa0' || c == '"';
}

/// A spreadsheet that took whole lines for cells saves them in quotes.
std::string_view without_outer_quotes(std::string_view line) {
  const bool is_one_cell = line.starts_with('"') && line.find('"', 1) == line.size() - 1;
  return is_one_cell ? line.substr(1, line.size() - 2) : line;
}

}  // namespace

char TextRow::divider_of(std::string_view line) {
  if (line.find(',') == std::string_view::npos && line.find(';') == std::string_view::npos)
    return ' ';
  bool quoted = false;
  bool after_cell = false;
  for (const char c : without_outer_quotes(line)) {
    quoted = quoted != (c == '"');
    if (quoted) continue;
    if (c == ',' || c == ';') return c;
    if (after_cell && !is_blank(c)) break;
    after_cell = is_blank(c);
  }
  return ' ';
}

void TextRow::read(std::string_view line, char divider) {
  divider_ = divider;
  if (!split_row(without_outer_quotes(line), divider, cells_)) cells_.assign(1, std::string(line));
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

}  // namespace vrimmel
