// The funnel algorithm (Lee and Preparata 1984) on a channel of triangles that is found as it goes.
// It keeps no list: after each corner, it goes back to where the channel passed that corner.
#pragma once

#include "routing/portal_graph.hpp"

namespace vrimmel::portals {

struct ClusterMesh {
  MeshView triangles;
  View<const ClusterTriangle> clustered;
};

/// A position in a channel, and where the channel leads in the present cluster.
struct Channel {
  int32_t triangle;
  Place end;
  uint32_t node = kNoIndex;  ///< The node at `end`, if there is one.
  uint32_t portals_passed = 0;
};

/// A corner of a taut path, and the channel from there on.
struct ChannelCorner {
  Point at;
  float passage;  ///< As in Corner.
  Channel onward;
  bool is_end;
};

/// The edge by which a triangle is left for another one of its cluster.
VRIMMEL_HD int edge_toward(const ClusterMesh& mesh, int32_t from, int32_t to) {
  const ClusterTriangle& here = mesh.clustered[from];
  const uint8_t rank = mesh.clustered[to].rank;
  const auto is_beyond = [&](int edge) {
    return static_cast<uint8_t>(rank - here.first_beyond[edge]) < here.count_beyond[edge];
  };
  return is_beyond(0) ? 0 : 1 + int{!is_beyond(1)};
}

/// For a channel that ends in its first cluster.
struct WithinCluster {
  /// Called in the triangle of `end`. Returns the edge by which the channel goes on, if it does.
  VRIMMEL_HD static int pass_portal(Channel& /*channel*/) { return kNone; }
  VRIMMEL_HD static Point end_of(const Channel& channel, Point /*from*/) {
    return channel.end.point;
  }
};

/// The first corner of the shortest path from `apex` through a channel.
template <class Continuation>
VRIMMEL_HD ChannelCorner next_corner(const ClusterMesh& mesh, Point apex, Channel channel,
                                     const Continuation& continuation) {
  struct Side {
    Point at;
    int32_t triangle;
    int corner;
    Channel onward;
  };
  Side left{apex, 0, 0, channel};
  Side right = left;
  const auto turn_at = [&](const Side& side, float sign) {
    const float passage = 0.001F * to_float(mesh.clustered[side.triangle].passage_mm[side.corner]);
    return ChannelCorner{side.at, sign * passage, side.onward, false};
  };
  for (;;) {
    const int32_t index = channel.triangle;
    const int edge = index == channel.end.triangle ? continuation.pass_portal(channel)
                                                   : edge_toward(mesh, index, channel.end.triangle);
    if (edge == kNone) {
      const Point end = continuation.end_of(channel, apex);
      if (side_of(apex, left.at, end) > 0) return turn_at(left, 1.0F);
      if (side_of(apex, right.at, end) < 0) return turn_at(right, -1.0F);
      return {end, 0.0F, channel, true};
    }
    const Triangle& triangle = mesh.triangles[index];
    channel.triangle = triangle.across[edge];
    // While a side is still the apex, every point is on its line, and so narrows the funnel.
    const Point on_right = triangle.corner[edge];
    const Point on_left = triangle.corner[next_of(edge)];
    if (side_of(apex, right.at, on_right) >= 0) {
      if (!(on_right == right.at) && side_of(apex, left.at, on_right) > 0)
        return turn_at(left, 1.0F);
      right = {on_right, index, edge, channel};
    }
    if (side_of(apex, left.at, on_left) <= 0) {
      if (!(on_left == left.at) && side_of(apex, right.at, on_left) < 0)
        return turn_at(right, -1.0F);
      left = {on_left, index, next_of(edge), channel};
    }
  }
}

/// The length in metres of the shortest path between two places of one cluster.
VRIMMEL_HD float distance_within(const ClusterMesh& mesh, Place from, Place to) {
  float metres = 0.0F;
  for (ChannelCorner last{from.point, 0.0F, {from.triangle, to}, false}; !last.is_end;) {
    const ChannelCorner next = next_corner(mesh, last.at, last.onward, WithinCluster{});
    metres += distance_between(last.at, next.at);
    last = next;
  }
  return metres;
}

}  // namespace vrimmel::portals
