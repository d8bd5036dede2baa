// How messages name the parts of a scenario.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "vrimmel/scenario.hpp"

namespace vrimmel {

/// Where a key such as "group.2.speed" was written or, failing that, the table that would hold it.
Location origin_of(const Scenario& scenario, std::string key);

/// "Did you mean ...?" for a near miss, and otherwise the list of known names.
std::string suggestion(std::string_view given, std::span<const std::string_view> known);

std::string to_text(Position position);

/// As in `the region "stage"`, or `region 2` if it has no name. `index` counts from 0.
std::string region_name(const Region& region, size_t index);

/// As in `the door "north"`.
std::string named(std::string_view kind, std::string_view name);

/// As in `the stair "east"`.
std::string name_of(const Connector& connector);

/// "waypoint", "waiting area" or "queue".
std::string_view kind_of(const Stop& stop);
const Location& origin_of(const Stop& stop);

/// Builds the error messages about one group.
class GroupMessages {
 public:
  GroupMessages(const Scenario& scenario, size_t index) : scenario_(scenario), index_(index) {}

  /// As in `group "visitors"`, or `group 2` if it has no name.
  std::string name() const;
  InputError error(std::string_view key, std::string_view message) const;
  /// `row` counts from 0.
  InputError error_in_row(size_t row, std::string_view message) const;
  /// `trip` is one of the group's.
  InputError error_in_trip(const TripBatch& trip, std::string_view message) const;

  Location origin(std::string_view key) const;

 private:
  const Scenario& scenario_;
  size_t index_;
};

}  // namespace vrimmel
