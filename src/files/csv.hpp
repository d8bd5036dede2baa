#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

#include "files/output_file.hpp"

namespace vrimmel {

/// Quotes text as a CSV cell. Text that a spreadsheet would run as a formula gets a leading '.
std::string csv_text(std::string_view text);

/// Formats to nine significant digits, or as an empty cell if there is no value.
std::string csv_number(std::optional<double> value);

/// Writes a table of results. Text that users chose must pass through csv_text() first.
class CsvFile {
 public:
  CsvFile(const std::filesystem::path& file, std::string_view heading) : file_(file) {
    row(heading);
  }

  template <class First, class... Cells>
  void row(const First& first, const Cells&... cells) {
    constexpr size_t kFlushAt = size_t{1} << 16U;
    fmt::format_to(fmt::appender(pending_), "{}", first);
    (fmt::format_to(fmt::appender(pending_), ",{}", cells), ...);
    pending_.push_back('\n');
    if (pending_.size() >= kFlushAt) flush();
  }

  void flush();
  /// Until this call, an earlier file of the same name stays as it is.
  void commit();

 private:
  OutputFile file_;
  fmt::memory_buffer pending_;
};

}  // namespace vrimmel
