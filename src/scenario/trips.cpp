#include "scenario/trips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "files/table.hpp"
#include "files/text_file.hpp"
#include "scenario/check_keys.hpp"
#include "scenario/messages.hpp"
#include "scenario/validate_journeys.hpp"

namespace vrimmel {
namespace {

/// The name of a place is followed by its x and y.
enum TripColumn : std::uint8_t {
  kOrigin = 0,
  kDestination = 3,
  kOriginRadius = 6,
  kCount,
  kStart,
  kEnd
};

constexpr std::array<ColumnSpec, 10> kTripColumns{{{"origin", "", false},
                                                   {"origin_x", "m", false},
                                                   {"origin_y", "m", false},
                                                   {"destination", "", false},
                                                   {"destination_x", "m", false},
                                                   {"destination_y", "m", false},
                                                   {"origin_radius", "m", false},
                                                   {"count", "", true},
                                                   {"start", "s", false},
                                                   {"end", "s", false}}};

std::variant<std::monostate, std::string, Position> read_place(TableReader& table, size_t column) {
  const std::string_view name = table.text(column);
  const std::optional<double> x = table.number(column + 1);
  const std::optional<double> y = table.number(column + 2);
  const std::string_view key = kTripColumns[column].name;
  if (x.has_value() != y.has_value())
    throw InputError(
        table.location(),
        fmt::format("only one of {0}_x and {0}_y is given. Give both or neither", key));
  if (x && !name.empty())
    throw InputError(table.location(),
                     fmt::format("the {} has both a name and a point. Give one of the two", key));
  if (x && y) return Position{*x, *y};
  if (name.empty()) return {};
  return std::string(name);
}

std::uint32_t read_count(TableReader& table) {
  const double count = table.number(kCount).value_or(0.0);
  if (count >= 0.0 && count <= kMaxAgents && count == std::floor(count))
    return static_cast<std::uint32_t>(count);
  throw InputError(
      table.location(),
      fmt::format("count = {} is not a whole number from 0 to {}. Round it", count, kMaxAgents));
}

std::optional<std::string> origin_fault(const Scenario& scenario, const TripBatch& trip) {
  const auto* name = std::get_if<std::string>(&trip.origin);
  if (name == nullptr || area_named(scenario, *name) != nullptr) return std::nullopt;
  std::vector<std::string_view> known;
  for (const Region& region : scenario.regions) {
    if (!region.name.empty()) known.emplace_back(region.name);
  }
  for (const Exit& exit : scenario.exits) known.emplace_back(exit.name);
  return fmt::format("no region or exit is named \"{}\". {}", excerpt(*name),
                     suggestion(*name, known));
}

std::optional<std::string> trip_fault(const Scenario& scenario, const Group& group,
                                      const TripBatch& trip) {
  if (auto fault = ranges_fault(trip)) return fault;
  if (trip.end < trip.start)
    return fmt::format("end = {} is before start = {}. Give a later end, or none", trip.end,
                       trip.start);
  if (auto fault = origin_fault(scenario, trip)) return fault;
  const Destination& goal = trip.destination.index() == 0 ? group.goal : trip.destination;
  if (goal.index() == 0 || std::holds_alternative<Direction>(goal))
    return "it has no destination. Give an exit's name or a point, or give the group a goal";
  return goal_fault(scenario.exits, trip.destination);
}

}  // namespace

std::vector<TripBatch> read_trips(const std::filesystem::path& file, const Location& named_at,
                                  std::vector<std::string>& warnings) {
  const std::string text = read_text_file(file, named_at);
  TableReader table(text, file.string(), kTripColumns);
  table.warn_of_other_columns(warnings);
  std::vector<TripBatch> trips;
  while (table.next_row()) {
    TripBatch& trip = trips.emplace_back(TripBatch{read_place(table, kOrigin)});
    const auto destination = read_place(table, kDestination);
    if (const auto* name = std::get_if<std::string>(&destination))
      trip.destination = ToExits{{*name}};
    if (const auto* point = std::get_if<Position>(&destination)) trip.destination = *point;
    trip.origin_radius = table.number(kOriginRadius).value_or(trip.origin_radius);
    trip.count = read_count(table);
    trip.start = table.number(kStart).value_or(0.0);
    trip.end = table.number(kEnd).value_or(trip.start);
    trip.line = table.location().line;
  }
  if (trips.empty())
    throw InputError({file.string(), 0},
                     "there is no row below the headings. Add one for each trip");
  return trips;
}

void validate_trips(const Scenario& scenario, size_t index) {
  const Group& group = scenario.groups[index];
  if (group.trips.empty()) return;
  const GroupMessages messages(scenario, index);
  for (const auto& [key, is_given] :
       {std::pair("starts", !group.starts.empty()), std::pair("source", group.source.has_value()),
        std::pair("count", group.count > 0)}) {
    if (is_given)
      throw messages.error(key, fmt::format(R"("{}" has no use beside "trips". Remove one)", key));
  }
  for (const TripBatch& trip : group.trips) {
    if (const auto fault = trip_fault(scenario, group, trip))
      throw messages.error_in_trip(trip, *fault);
  }
}

const Area* area_named(const Scenario& scenario, std::string_view name) {
  const auto region = std::ranges::find(scenario.regions, name, &Region::name);
  if (region != scenario.regions.end()) return &region->area;
  const auto exit = std::ranges::find(scenario.exits, name, &Exit::name);
  return exit != scenario.exits.end() ? &exit->area : nullptr;
}

std::size_t Group::size() const {
  std::size_t people = starts.size() + count;
  for (const TripBatch& trip : trips) people += trip.count;
  return people;
}

std::vector<GroupPart> parts_of(const Group& group) {
  std::vector<GroupPart> parts;
  if (group.trips.empty() && group.size() > 0)
    parts.push_back({0, group.size(), &group.goal, nullptr});
  size_t first = 0;
  for (const TripBatch& trip : group.trips) {
    if (trip.count > 0)
      parts.push_back({first, trip.count,
                       trip.destination.index() == 0 ? &group.goal : &trip.destination, &trip});
    first += trip.count;
  }
  return parts;
}

}  // namespace vrimmel
