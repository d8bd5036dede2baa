#include "files/csv.hpp"

#include <fmt/format.h>

namespace vrimmel {

std::string csv_text(std::string_view text) {
  // Some spreadsheets skip blanks before they look for a formula.
  const size_t first = text.find_first_not_of(" \t\r\n");
  const bool is_formula =
      first != std::string_view::npos && std::string_view("=+-@").find(text[first]) < 4;
  if (!is_formula && text.find_first_of("\",;\t\r\n") == std::string_view::npos) {
    return std::string(text);
  }
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string csv_number(std::optional<double> value) {
  return value ? fmt::format("{:.9g}", *value) : "";
}

void CsvFile::flush() {
  file_.write({pending_.data(), pending_.size()});
  pending_.clear();
}

void CsvFile::commit() {
  flush();
  file_.commit();
}

}  // namespace vrimmel
