#include "scenario/messages.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "files/text_file.hpp"
#include "scenario/keys.hpp"

namespace vrimmel {

Location origin_of(const Scenario& scenario, std::string key) {
  for (;;) {
    if (const auto found = scenario.origins.find(key); found != scenario.origins.end()) {
      return found->second;
    }
    if (key.empty()) return {};
    key.erase(key.find('.') == std::string::npos ? 0 : key.rfind('.'));
  }
}

std::string suggestion(std::string_view given, std::span<const std::string_view> known) {
  if (known.empty()) return "There is none to choose from";
  const std::string lower = lower_case(excerpt(given));
  const auto distance = [&](std::string_view name) {
    return edit_distance(lower, lower_case(name));
  };
  const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= 2 && distance(nearest) < nearest.size() / 2 + 1) {
    return fmt::format("Did you mean \"{}\"?", nearest);
  }
  return fmt::format("Use one of: {}", fmt::join(known, ", "));
}

std::string to_text(Position position) {
  return fmt::format("({:.10g}, {:.10g})", position.x, position.y);
}

std::string region_name(const Region& region, size_t index) {
  return region.name.empty() ? fmt::format("region {}", index + 1)
                             : fmt::format("the region \"{}\"", excerpt(region.name));
}

std::string named(std::string_view kind, std::string_view name) {
  return fmt::format("the {} \"{}\"", kind, excerpt(name));
}

std::string name_of(const Connector& connector) {
  return named(kConnectorNames.at(static_cast<size_t>(connector.kind)), connector.name);
}

std::string_view kind_of(const Stop& stop) {
  return std::array{"waypoint", "waiting area", "queue"}[stop.kind.index()];
}

const Location& origin_of(const Stop& stop) {
  if (const auto* queue = std::get_if<Queue>(&stop.kind)) return queue->line.origin;
  const auto* waiting = std::get_if<WaitingArea>(&stop.kind);
  return (waiting != nullptr ? waiting->area : std::get<Waypoint>(stop.kind).area).origin;
}

std::string GroupMessages::name() const {
  const std::string& given = scenario_.groups[index_].name;
  return given.empty() ? fmt::format("group {}", index_ + 1)
                       : fmt::format("group \"{}\"", excerpt(given));
}

Location GroupMessages::origin(std::string_view key) const {
  return origin_of(scenario_, fmt::format("group.{}.{}", index_ + 1, key));
}

InputError GroupMessages::error(std::string_view key, std::string_view message) const {
  return {origin(key), fmt::format("{}: {}", name(), message)};
}

InputError GroupMessages::error_in_row(size_t row, std::string_view message) const {
  const Group& group = scenario_.groups[index_];
  const Location where = group.starts_file.empty()
                             ? origin("starts")
                             : Location{group.starts_file, group.starts[row].line};
  return {where, fmt::format("{}, row {}: {}", name(), row + 1, message)};
}

InputError GroupMessages::error_in_trip(const TripBatch& trip, std::string_view message) const {
  const Group& group = scenario_.groups[index_];
  return {group.starts_file.empty() ? origin("trips") : Location{group.starts_file, trip.line},
          fmt::format("{}, trip {}: {}", name(), &trip - group.trips.data() + 1, message)};
}

}  // namespace vrimmel
