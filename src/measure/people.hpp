// The per-agent part of a survey: entries, arrivals, exits taken, and goals not yet reached.
#pragma once

#include "measure/setup.hpp"

namespace vrimmel {

/// What is known about a run besides its measurement buffers.
struct SurveyedRun {
  const CoordinateFrame& frame;
  const Plan* plan;  ///< Null if it is not known.
  const RunDescription& description;
  std::span<const uint32_t> ids;  ///< The agent id of each track. If empty, ids count from 1.
  uint32_t frames;
};

/// Fills in the survey's people, groups and exits. It also extends the track of each agent that
/// left through its exit, so that the agent counts at the lines on that stretch.
void read_people(const SurveyedRun& run, HostMeasurementBuffers& measurements, Survey& survey);

/// The walks of one agent. `all` must be sorted by id.
std::span<const Walk> walks_of(uint32_t id, std::span<const Walk> all);
/// Whether one of an agent's walks covers `time`, which counts from frame number 0.
bool is_on_the_way(std::span<const Walk> own, double time);

}  // namespace vrimmel
