// What the lines above a text trajectory's rows say. Recordings word them in many ways.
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
  std::array<size_t, 4> columns{0, 1, 2, 3};  ///< Of id, frame, x and y.

  // Only Vrimmel writes these.
  bool written_by_vrimmel = false;
  std::string plan_checksum;
  std::optional<double> rows;
  std::optional<double> frames;  ///< Empty ones included.
  RunDescription run;

  /// Whether the cells name all of id, frame, x and y.
  static bool is_heading(std::span<const std::string_view> cells);

  /// Takes in the last line above the rows, if it has a cell for each column. Throws InputError if
  /// it names some of the four and not all.
  void read_heading(std::span<const std::string_view> cells, const Location& where);
  /// Takes in one line. Throws InputError for a format that is too new, or a unit that is unknown.
  void read(std::string_view line, const Location& where);
  /// False if the line holds none. A later one takes the place of an earlier.
  bool read_description(std::string_view line, const Location& where);
};

}  // namespace vrimmel
