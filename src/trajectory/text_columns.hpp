// Which column of a text trajectory holds what, from the names that recordings give them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "vrimmel/trajectory.hpp"

namespace vrimmel {

struct TextColumns {
  size_t id = 0;
  size_t when = 1;  ///< The frame, or the time if `is_timed`.
  size_t x = 2;
  size_t y = 3;
  bool is_timed = false;
  double seconds_per_unit = 1.0;
  bool is_named = false;  ///< False if this is only the usual order.

  /// Vadere gives footsteps. These are the columns of the time, x and y at which each one ends.
  std::optional<std::array<size_t, 3>> step_end = {};
  /// Pathfinder goes on listing those who have left, with this column empty.
  std::optional<size_t> room = {};
  /// Set for the programs that always write metres, and for a name such as "x_cm".
  std::optional<LengthUnit> unit = {};

  size_t needed() const { return std::max({id, when, x, y}) + 1; }
};

std::optional<LengthUnit> unit_named(std::string_view word);

/// Returns nothing unless the names include an id, a frame or a time, x and y.
std::optional<TextColumns> columns_named(std::span<const std::string> names);

/// How many of those four the names include.
size_t count_known_columns(std::span<const std::string> names);

}  // namespace vrimmel
