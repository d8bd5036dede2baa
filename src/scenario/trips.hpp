// Tables of trips: origins, destinations, counts and times.
#pragma once

#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// Throws InputError. `named_at` is where the file's name was written.
std::vector<TripBatch> read_trips(const std::filesystem::path& file, const Location& named_at,
                                  std::vector<std::string>& warnings);

/// Throws InputError for a value out of range, an unknown name, or a key that trips replace.
void validate_trips(const Scenario& scenario, size_t index);

/// The area of the region, or else of the exit, that has this name. Null if there is none.
const Area* area_named(const Scenario& scenario, std::string_view name);

/// Consecutive agents of a group who have the same goal and start alike.
struct GroupPart {
  size_t first;  ///< Counted within the group.
  size_t size;
  const Destination* goal;
  const TripBatch* trip;  ///< Null for a group without trips, which is a single part.

  bool is_later_trip() const { return trip != nullptr && trip->end > 0.0; }
};

/// The parts that have agents.
std::vector<GroupPart> parts_of(const Group& group);

}  // namespace vrimmel
