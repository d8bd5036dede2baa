// The host side of measurement: lays out the buffers that a run or a trajectory then fills, and
// reads a survey from them.
#pragma once

#include <span>

#include "measure/node_map.hpp"
#include "site/plan.hpp"
#include "vrimmel/description.hpp"
#include "vrimmel/survey.hpp"

namespace vrimmel {

using HostMeasurementBuffers = measuring::MeasurementBuffersOf<HostArray>;

/// Lets the host call the measuring kernels on its own buffers.
measuring::MeasurementBuffers views_of(HostMeasurementBuffers& buffers);

/// Where and for how long there is something to measure.
struct Coverage {
  CoordinateFrame frame;
  const Plan* plan;  ///< Null if it is not known. It must outlive the MeasurementSetup.
  Bounds bounds;     ///< The density maps' extent, in ticks. If empty, there are no maps.
  double frames_per_second;
  uint32_t frames;  ///< How many frames to allocate for.
};

class MeasurementSetup {
 public:
  /// Throws InputError.
  MeasurementSetup(const Measuring& measuring, std::span<const Door> doors,
                   const Coverage& coverage, std::vector<std::string>& warnings);

  /// Buffers with no per-agent entries yet; reserve_for() adds them.
  HostMeasurementBuffers empty_buffers() const;
  static void reserve_for(size_t people, HostMeasurementBuffers& measurements);
  const measuring::NodeGrid& grid() const { return maps_.front().grid(); }
  bool has_lines() const { return !lines_.empty(); }

  /// The survey after `frames` frames. `ids` has the agent id of each track; if empty, ids count
  /// from 1. This consumes the pending crossings, so `measurements` can be read only once.
  Survey read(HostMeasurementBuffers& measurements, uint32_t frames, const RunDescription& run,
              std::span<const uint32_t> ids = {}) const;

 private:
  void read_lines(HostMeasurementBuffers& measurements, Survey& survey) const;
  void read_levels(const HostMeasurementBuffers& measurements, uint32_t frames,
                   Survey& survey) const;
  void lay_out_maps(const Measuring& measuring, const Bounds& bounds);

  const Plan* plan_;
  CoordinateFrame frame_;
  double frames_per_second_;
  uint32_t frames_;
  double alarm_;
  std::vector<MeasuredLine> lines_;
  std::vector<MeasuredArea> areas_;
  std::vector<double> square_metres_;
  HostMeasurementBuffers layout_;
  std::vector<NodeMap> maps_;  ///< By level.
};

}  // namespace vrimmel
