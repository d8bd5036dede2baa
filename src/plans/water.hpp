// The water on a map. Units are metres.
#pragma once

#include "plans/outlining.hpp"

namespace vrimmel::plans {

struct Water {
  std::vector<Outline> areas = {};
  std::map<double, std::vector<Ring>> rivers = {};  ///< Centre lines, by their width.
  std::vector<Ring> coast = {};                     ///< The sea lies to the right of these lines.
  /// For each lake or river that the edge of the extract cuts, the pieces of its shore.
  std::vector<std::vector<Ring>> cut_shores = {};

  bool empty() const {
    return areas.empty() && rivers.empty() && coast.empty() && cut_shores.empty();
  }
};

/// The water within `ground`, and whole `areas` beyond it. `buildings` tell on which side of a cut
/// shore the land lies. Throws ShapeError if a shore ends in the middle of the ground.
Shape shape_of(const Water& water, const Bounds& ground, std::span<const Outline> buildings,
               const CoordinateFrame& frame, Mending& mending);

}  // namespace vrimmel::plans
