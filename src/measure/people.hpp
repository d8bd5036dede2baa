// Who came, arrived and left, by which exit, and who is still short of their goal.
#pragma once

#include "measure/setup.hpp"

namespace vrimmel {

/// What is known of a run besides its gauges.
struct SurveyedRun {
  const CoordinateFrame& frame;
  const Plan* plan;  ///< Null if it is not known.
  const RunDescription& description;
  std::span<const uint32_t> ids;  ///< Of the gauges' people. If empty, they count from 1.
  uint32_t frames;
};

/// Fills in the survey's people, groups and exits. It also takes those who left from their last
/// frame through their exit, so that they count at the lines on that way.
void read_people(const SurveyedRun& run, HostMeasurementBuffers& measurements, Survey& survey);

/// Those of one person.
std::span<const Walk> walks_of(uint32_t id, std::span<const Walk> all);
/// `time` counts from frame number 0.
bool is_on_the_way(std::span<const Walk> own, double time);

}  // namespace vrimmel
