// HTML helpers for the report. Parameters named `html` are inserted verbatim, so user text must go
// through escaped() first.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "draw/chart.hpp"
#include "study/design.hpp"

namespace vrimmel::report {

/// Escapes text for HTML, preserving newlines and tabs.
std::string escaped(std::string_view text);
/// Cuts the text after `most_letters` characters, and adds an ellipsis if it was longer.
std::string truncated(std::string_view text, std::size_t most_letters);
/// Truncates and then escapes.
std::string shortened(std::string_view text, std::size_t most_letters);
std::size_t letters_in(std::string_view text);

/// As in "1 run" and "1,200 runs".
std::string counted(std::size_t count, std::string_view one, std::string_view several);
std::string coordinates(Position position);

/// No chart shows more variants than this, and those it shows differ in colour.
inline constexpr std::size_t kVariantsPerChart = 4;
std::string_view colour_of(std::size_t variant);
/// The variant's number in its colour. `variant` counts from 0.
std::string badge(std::size_t variant);
/// The variant's badge and swept values. Empty if the study has only one variant.
std::string variant_name(const Design& design, std::size_t variant);

std::string paragraph(std::string_view html);
std::string note(std::string_view html);
std::string figure(std::string_view caption_html, std::string_view html);
/// Figures side by side.
std::string figure_grid(std::size_t columns, std::string_view html);

class Table {
 public:
  struct Column {
    std::string html;
    bool holds_numbers = false;
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// A row that `continues` the one before has no rule above it.
  void add_row(const std::vector<std::string>& html, bool continues = false);
  std::string html() const;

 private:
  std::vector<Column> columns_;
  std::string rows_;
};

}  // namespace vrimmel::report
