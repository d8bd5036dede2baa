// Joins the triangles of a mesh into the clusters of a portal graph (routing/portal_graph.hpp).
#pragma once

#include <functional>

#include "planning/route_mesh.hpp"
#include "routing/portal_graph.hpp"

namespace vrimmel {

struct MeshClusters {
  std::vector<portals::ClusterTriangle> triangles;
  /// For each cluster, the edges that are portals. Clusters that lie near each other come near each
  /// other in this list.
  std::vector<std::vector<MeshCorner>> portals;
};

/// Portals lie at narrow places, and on each edge for which `is_fixed` is true.
MeshClusters cluster_mesh(const RouteMesh& mesh, const std::function<bool(MeshCorner)>& is_fixed);

}  // namespace vrimmel
