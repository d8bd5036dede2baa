// Exits: which one an agent has reached, and their flow limits.
#pragma once

#include "state/doors.hpp"

namespace vrimmel::journeys {

inline constexpr uint32_t kNoFlowLimit = ~0U;

/// A connected part of an exit's area on the plan.
struct ExitPart {
  Box box;
  uint32_t first_edge;
  uint32_t end_edge;
  uint32_t flow_limit;  ///< An index, or kNoFlowLimit.
};

struct Edge {
  Point start;
  Point end;
};

/// A token bucket. Times are in substeps (kSubstepsPerStep).
struct FlowLimit {
  uint64_t interval;  ///< From one person to the next, on average.
  uint32_t abreast;   ///< The burst size: how many may leave at once after an idle time.
  uint32_t first_bid;
  uint32_t bid_count;  ///< More than can leave in one step.
};

template <template <class> class Array>
struct ExitsOf {
  Array<uint32_t> first_parts;  ///< For each exit, and then the end of the last one's.
  Array<ExitPart> parts;
  Array<Edge> edges;
  Array<FlowLimit> flow_limits;
  Array<uint64_t> next_substeps;  ///< By flow limit: when the bucket is full again.
  Array<uint64_t> bids;
};

/// Where and when an agent arrived, indexed by id. While the agent waits for its turn at an exit,
/// it records when the agent reached that exit.
struct alignas(16) Arrival {
  Point position;
  uint32_t end_step;   ///< One more than the steps that the run had taken by then, or 0.
  uint32_t exit_part;  ///< Counts from 1. It is 0 at a point goal, and for a removed agent.

  VRIMMEL_FIELDS(position, end_step, exit_part)
};

/// The least remaining distance that an agent has had to its goal, indexed by id.
struct ClosestApproach {
  float remaining;
  uint32_t goal;  ///< Counts from 1, and is 0 until the first progress check.
  uint32_t step;  ///< The last at which the agent gained ground or waited for a set time.

  VRIMMEL_FIELDS(remaining, goal, step)
};

/// In metres, and 0 inside. Beyond `at_most`, any greater value may be returned.
VRIMMEL_HD float distance_to_part(const ExitsOf<View>& exits, uint32_t index, Point point,
                                  float at_most) {
  const ExitPart part = exits.parts[index];
  const float to_box = part.box.distance_to(point);
  if (to_box > at_most) return to_box;
  bool is_inside = false;
  float least = 1e30F;
  VRIMMEL_NO_UNROLL
  for (uint32_t i = part.first_edge; i < part.end_edge; ++i) {
    const auto [start, end] = exits.edges[i];
    if ((start.y > point.y) != (end.y > point.y) &&
        (side_of(start, end, point) > 0) == (end.y > start.y)) {
      is_inside = !is_inside;
    }
    least = lesser(least, distance_to_segment(start, end, point));
  }
  return is_inside ? 0.0F : least;
}

/// How many may leave in the step that begins at `now`.
VRIMMEL_HD uint64_t turns_at(const FlowLimit& limit, uint64_t next_substep, uint64_t now) {
  const uint64_t first = next_substep > now ? next_substep : now;
  const uint64_t last = now + kSubstepsPerStep - 1 + (limit.abreast - 1) * limit.interval;
  return last < first ? 0 : (last - first) / limit.interval + 1;
}

}  // namespace vrimmel::journeys
