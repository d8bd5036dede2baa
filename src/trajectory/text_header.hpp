// Parses the header lines of a text trajectory, whose wording varies widely between recordings.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "trajectory/text_columns.hpp"

namespace vrimmel {

struct TextHeader {
  std::optional<double> frames_per_second;
  std::optional<LengthUnit> unit;
  TextColumns columns;

  // Only Vrimmel writes these.
  bool written_by_vrimmel = false;
  std::string plan_checksum;
  std::optional<double> rows;
  std::optional<double> frames;  ///< Empty ones included.
  RunDescription run;

  /// Parses a header line that has a cell for each column: their names, or their units below those.
  /// Throws InputError if it names only two or three of the four columns that are needed.
  void read_heading(std::span<const std::string> cells, const Location& where);
  /// Parses one line. Throws InputError for a format that is too new, or an unknown unit.
  void read(std::string_view line, const Location& where);
  /// Returns false if the line holds no run description. A later description replaces an earlier.
  bool read_description(std::string_view line, const Location& where);
};

}  // namespace vrimmel
