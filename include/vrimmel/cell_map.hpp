// A plan that is a grid of cells: a Moving AI map, or an image.
#pragma once

#include <limits>

#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// The cell in column x and row y is the square from (x, y) to (x + 1, y + 1), times `scale`.
struct CellMap {
  static constexpr float kBlocked = std::numeric_limits<float>::infinity();

  std::uint32_t columns = 0;
  double scale = 1.0;          ///< Metres per cell.
  std::vector<float> costs;    ///< Cost per metre in each cell, row by row from y = 0.
  bool y_points_down = false;  ///< True if y points down in the source file, and so in drawings.
  Location origin = {};
};

struct CellMapOptions {
  double scale = 1.0;
  /// For a .map file: the cost of each character. By default ".", "G" and "S" cost 1, and "@", "O",
  /// "T" and "W" are blocked.
  std::map<char, double> cell_costs = {};
  /// For an image: black is blocked, and greys cost from this down to 1 for white. Without it,
  /// whatever is darker than mid grey is blocked.
  std::optional<double> darkest_cost = {};
};

/// Whether the file's extension is .map, .png or .pgm.
bool is_cell_map(const std::filesystem::path& file);

/// y = 0 is a map's first row, as in the benchmarks, but an image's last row. Throws InputError.
CellMap load_cell_map(const std::filesystem::path& file, const CellMapOptions& options = {},
                      const Location& named_at = {});

/// The cells that are not blocked. Throws InputError if there are none.
Area area_of(const CellMap& map);

}  // namespace vrimmel
