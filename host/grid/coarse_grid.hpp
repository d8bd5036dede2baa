// The coarse level of a coarse-to-fine search. Its nodes are the connected parts of blocks of
// cells, not the blocks, so a coarse path never leads through a thin wall and always holds a fine
// one.
#pragma once

#include "graph/graph.hpp"
#include "grid/moves.hpp"

namespace vrimmel {

class CoarseGrid {
 public:
  CoarseGrid(const Grid& grid, const Moves& moves, int32_t block);

  uint32_t part_of(uint32_t cell) const { return parts_[cell]; }

  /// Marks the parts on a coarse path between two connected cells, and those beside them. Returns
  /// how many it expanded.
  uint64_t find_corridor(uint32_t start, uint32_t goal, std::vector<bool>& corridor) const;

  size_t bytes() const { return bytes_in(parts_) + graph_.bytes(); }

 private:
  std::vector<uint32_t> parts_;
  Graph graph_;
  double least_cost_;
};

}  // namespace vrimmel
