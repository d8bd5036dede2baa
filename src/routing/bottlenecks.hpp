// The flow that each portal can carry, from which informed agents predict its queue.
#pragma once

#include "planning/portal_layout.hpp"
#include "routing/route_meshes.hpp"

namespace vrimmel {

class BottleneckFinder {
 public:
  /// The doors must outlive this.
  explicit BottleneckFinder(const Doors& doors) : doors_(doors) {}

  /// Appends the portals of one more graph.
  void add(const ClassMesh& mesh, const GraphView& graph, const GraphSummary& summary,
           std::vector<portals::Portal>& all);

 private:
  struct Known {
    Point middle;
    uint32_t portal;
  };

  /// The portal of an earlier graph that is nearest to this place, or kNoIndex if none is near.
  uint32_t counterpart_at(Point middle, uint32_t first_own) const;

  const Doors& doors_;
  std::multimap<std::pair<int32_t, int32_t>, Known> by_cell_;
};

}  // namespace vrimmel
