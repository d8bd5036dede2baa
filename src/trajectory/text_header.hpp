// Parses the header lines of a text trajectory, whose wording varies widely between recordings.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "vrimmel/trajectory.hpp"

namespace vrimmel {

struct TextHeader {
  std::optional<double> frames_per_second;
  std::optional<LengthUnit> unit;
  std::array<size_t, 4> columns{0, 1, 2, 3};  ///< Indices of id, frame, x and y.

  // Only Vrimmel writes these.
  bool written_by_vrimmel = false;
  std::string plan_checksum;
  std::optional<double> rows;
  std::optional<double> frames;  ///< Empty ones included.
  RunDescription run;

  /// Whether the cells name all of id, frame, x and y.
  static bool is_heading(std::span<const std::string_view> cells);

  /// Parses the last header line, if it has a cell for each column. Throws InputError if it names
  /// two or three of the four columns.
  void read_heading(std::span<const std::string_view> cells, const Location& where);
  /// Parses one line. Throws InputError for a format that is too new, or an unknown unit.
  void read(std::string_view line, const Location& where);
  /// Returns false if the line holds no run description. A later description replaces an earlier.
  bool read_description(std::string_view line, const Location& where);
};

}  // namespace vrimmel
