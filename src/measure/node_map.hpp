// The grid of the density maps. Each agent is split bilinearly among the four nodes around it, and
// a node's sum is divided by the walkable part of the area that it gathers from.
#pragma once

#include <optional>
#include <span>

#include "geometry/shape.hpp"
#include "state/scene.hpp"
#include "vrimmel/survey.hpp"

namespace vrimmel {

class NodeMap {
 public:
  /// `bounds` are in ticks. Throws InputError if the spacing asked for makes too many nodes.
  NodeMap(const Measuring& measuring, const CoordinateFrame& frame,
          const std::optional<Shape>& plan, const Bounds& bounds, double frames_per_second);

  const measuring::NodeGrid& grid() const { return grid_; }
  std::vector<measuring::Node> blank_nodes() const;
  DensityMaps read(std::span<const measuring::Node> nodes) const;

 private:
  void find_open_shares(const Shape& plan);
  /// A node's summed weight at a density of one agent per square metre.
  double weight_per_density(size_t node) const;

  measuring::NodeGrid grid_{};
  DensityMaps blank_;
  double seconds_per_sample_;
  std::vector<float> open_shares_;
};

}  // namespace vrimmel
