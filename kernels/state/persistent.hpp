// What a run carries from step to step besides its agents and its counters.
#pragma once

#include <string_view>

#include "state/world.hpp"

namespace vrimmel {

/// The name of the crossings that have been counted, which are kept on the host.
inline constexpr const char* kCountedCrossings = "counted_crossings";

// Each calls `visit(name, array)`. src/simulation/record_layouts.cpp names the fields of each
// array's records, by which a checkpoint stores them.

/// What later steps depend on.
template <class Visit>
void for_each_memory(const World& world, Visit&& visit) {
  visit("memories", world.program.memories);
  visit("minds", world.program.steering_states);
  visit("trips", world.itineraries.trips);
  visit("stations", world.itineraries.service_point_states);
  visit("census", world.itineraries.nearer_than);
  visit("doors", world.doors);
  visit("wishes", world.velocity_overrides);
  visit("exits", world.exits.next_substeps);
}

template <class Visit>
void for_each_reading(const World& world, Visit&& visit) {
  visit("arrivals", world.arrivals);
  visit("closest", world.closest);
  visit("waits", world.itineraries.waits);
  visit("tracks", world.measurements.tracks);
  visit("trails", world.measurements.trails);
  visit("crossings", world.measurements.crossings);
  visit("occupancies", world.measurements.occupancies);
  visit("nodes", world.measurements.nodes);
}

template <class Visit>
void for_each_persistent(const World& world, Visit&& visit) {
  visit("entries", world.entry_step);
  for_each_memory(world, visit);
  for_each_reading(world, visit);
}

}  // namespace vrimmel
