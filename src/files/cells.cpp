#include "files/cells.hpp"

#include <csv.h>

#include <algorithm>
#include <charconv>

#include "files/text_file.hpp"

namespace vrimmel {
namespace {

class RowParser {
 public:
  RowParser(char delimiter, std::vector<std::string>& cells)
      : cells_(cells), is_at_blanks_(delimiter == ' ') {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, delimiter);
  }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser() { csv_free(&parser_); }

  /// Takes a line without its end, and returns whether the row is complete.
  bool add_line(std::string_view line) {
    if (is_at_blanks_) {
      std::string plain(line);
      std::ranges::replace(plain, '\t', ' ');
      for (size_t at = 0; (at = plain.find("\xc2\xa0", at)) != std::string::npos;)
        plain.replace(at, 2, "  ");
      parse(plain);
    } else {
      parse(line);
    }
    parse("\n");
    return is_complete_;
  }

 private:
  void parse(std::string_view text) {
    // libcsv enlarges its buffer by this much at a time.
    bytes_ += text.size();
    csv_set_blk_size(&parser_, bytes_ + 2);
    if (csv_parse(&parser_, text.data(), text.size(), add_cell, end_row, this) != text.size())
      throw std::bad_alloc();
  }

  static void add_cell(void* data, size_t size, void* self) {
    const auto& parser = *static_cast<RowParser*>(self);
    const std::string_view cell = trimmed({static_cast<const char*>(data), size});
    if (!cell.empty() || !parser.is_at_blanks_) parser.cells_.emplace_back(cell);
  }

  static void end_row(int /*terminator*/, void* self) {
    static_cast<RowParser*>(self)->is_complete_ = true;
  }

  csv_parser parser_{};
  std::vector<std::string>& cells_;
  size_t bytes_ = 0;
  bool is_at_blanks_;
  bool is_complete_ = false;
};

}  // namespace

std::optional<size_t> split_row(std::string_view text, char delimiter,
                                std::vector<std::string>& cells) {
  cells.clear();
  RowParser parser(delimiter, cells);
  for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    if (parser.add_line(text.substr(start, end - start))) return std::min(end + 1, text.size());
  }
  return std::nullopt;
}

std::optional<double> number_in_cell(std::string_view cell) {
  constexpr std::string_view kTypesetMinus = "\xe2\x88\x92";
  std::string plain;
  if (cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.starts_with(kTypesetMinus) || cell.find(',') != std::string_view::npos) {
    plain = cell;
    if (plain.starts_with(kTypesetMinus)) plain.replace(0, kTypesetMinus.size(), "-");
    std::ranges::replace(plain, ',', '.');
    cell = plain;
  }
  double value = 0.0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  return error == std::errc{} && end == cell.end() ? std::optional(value) : std::nullopt;
}

ColumnTitle title_in_cell(std::string_view cell) {
  const std::string lower = lower_case(cell);
  const size_t split = std::min(lower.find_first_of("([/"), lower.size());
  ColumnTitle title{lower.substr(0, split), lower.substr(std::min(split + 1, lower.size()))};
  std::erase_if(title.name,
                [](char c) { return std::string_view(" _-#").find(c) != std::string_view::npos; });
  std::erase_if(title.unit, [](char c) { return c == ' ' || c == ')' || c == ']'; });
  return title;
}

}  // namespace vrimmel
