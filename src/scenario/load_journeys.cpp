#include "scenario/load_journeys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "scenario/read_keys.hpp"

namespace vrimmel {
namespace {

std::string name_in(const Entry& table) {
  return table.require("name", kNameExample).text();
}

double number_in(const Entry& entry, std::string_view name, const Range& range) {
  if (const auto fault = range_fault(name, entry.number(), range))
    throw InputError(entry.location(), *fault);
  return entry.number();
}

Area octagon_around(Position centre, double radius, const Location& where) {
  constexpr double kTangent = 0.414213562;  // Of 22.5 degrees.
  std::string wkt = "POLYGON ((";
  Position corner{radius, -kTangent * radius};
  for (int quarter = 0; quarter < 4; ++quarter, corner = {-corner.y, corner.x}) {
    const Position next =
        quarter % 2 == 0 ? Position{corner.x, -corner.y} : Position{-corner.x, corner.y};
    wkt += fmt::format("{} {}, {} {}, ", centre.x + corner.x, centre.y + corner.y,
                       centre.x + next.x, centre.y + next.y);
  }
  return {wkt + fmt::format("{} {}))", centre.x + corner.x, centre.y + corner.y), where};
}

Stop read_waypoint(const Entry& table, ShapeReader& shapes) {
  Waypoint waypoint;
  read_keys(table, waypoint, {"name", "floor"});
  const auto at = table.find("at");
  const auto radius = table.find("radius");
  if (table.find("area") && (at || radius))
    throw(at ? *at : *radius).is_not("of any use beside an area. Remove one of them");
  if (table.find("area")) {
    waypoint.area = shapes.area_in(table);
    return {name_in(table), waypoint};
  }
  const Entry centre = table.require("at", "at = [x, y], or an area");
  const double metres = radius ? number_in(*radius, "radius", {0.05, 1000.0, "m"}) : 1.0;
  waypoint.area = octagon_around(centre.point(), metres, centre.location());
  waypoint.area.floor = floor_in(table);
  waypoint.centre = centre.point();
  return {name_in(table), waypoint};
}

Stop read_waiting_area(const Entry& table, ShapeReader& shapes) {
  WaitingArea waiting;
  read_keys(table, waiting, {"name", "floor"});
  waiting.area = shapes.area_in(table);
  if (const auto toward = table.find("toward")) waiting.toward = shapes.line(*toward);
  if (waiting.toward) waiting.toward->floor = waiting.area.floor;
  if (!waiting.until) table.require("duration", "duration = 60, or until = 600");
  return {name_in(table), waiting};
}

Stop read_queue(const Entry& table, ShapeReader& shapes) {
  Queue queue;
  read_keys(table, queue, {"name", "floor"});
  queue.line = shapes.line_in(table);
  return {name_in(table), queue};
}

Measuring read_measuring(const Entry& table, ShapeReader& shapes) {
  Measuring measuring;
  read_keys(table, measuring);
  for (const Entry& entry : tables_at(table, "line", "measure.line")) {
    MeasuredLine& line = read_keys(entry, measuring.lines.emplace_back(), {"floor"});
    line.line = shapes.line_in(entry);
  }
  for (const Entry& entry : tables_at(table, "area", "measure.area")) {
    MeasuredArea& area = read_keys(entry, measuring.areas.emplace_back(), {"floor"});
    area.area = shapes.area_in(entry);
  }
  return measuring;
}

Wave read_wave(const Entry& row) {
  constexpr std::string_view kExpected = "a row of [time, people] or [start, end, people]";
  const std::vector<Entry> cells = row.list(kExpected);
  if (cells.size() != 2 && cells.size() != 3) throw row.is_not(kExpected);
  return {cells.front().number(), cells[cells.size() - 2].number(),
          static_cast<std::uint32_t>(cells.back().whole_number(0, kMaxAgents))};
}

/// A constant-rate wave. Its end follows from the group's count, or the count from its end.
Wave read_steady_wave(const Entry& table, std::optional<std::uint32_t> count) {
  const double rate = number_in(table.require("rate", "rate = 2, or a timetable"), "source.rate",
                                {1e-6, 1e9, "people per second"});
  Wave wave;
  table.read("start", wave.start);
  if (count) {
    if (const auto end = table.find("end"))
      throw end->is_not("of any use beside the group's count. Remove one of them");
    return {wave.start, wave.start + *count / rate, *count};
  }
  const Entry end = table.require("end", "end = 600, or give the group a count");
  wave.end = end.number();
  const double people = std::round(rate * (wave.end - wave.start));
  if (!(people >= 0.0 && people <= kMaxAgents)) {
    throw end.is_not(fmt::format("a time by which 0 to {} people have come", kMaxAgents));
  }
  wave.people = static_cast<std::uint32_t>(people);
  return wave;
}

void read_source(const Entry& table, bool has_count, Group& group) {
  Source& source = read_keys(table, group.source.emplace(), {"timetable"});
  if (const auto arrivals = table.find("arrivals"))
    source.is_random = arrivals->choice(std::array<std::string_view, 2>{"even", "random"}) == 1;
  if (const auto timetable = table.find("timetable")) {
    for (const std::string_view key : {"rate", "start", "end"}) {
      if (const auto other = table.find(key))
        throw other->is_not("of any use beside a timetable. Remove one of them");
    }
    for (const Entry& row : timetable->list("a list, as in [[0, 60, 100], [90, 20]]"))
      source.waves.push_back(read_wave(row));
  } else {
    source.waves = {read_steady_wave(table, has_count ? std::optional(group.count) : std::nullopt)};
  }
  std::uint64_t people = 0;
  for (const Wave& wave : source.waves) people += wave.people;
  if (!has_count) group.count = static_cast<std::uint32_t>(std::min<uint64_t>(people, UINT32_MAX));
}

Journey read_journey(const Entry& entry) {
  constexpr std::string_view kStep =
      R"(a step. Give a name, a list of names, or a list such as [{ share = 1, via = "bar" }])";
  Journey journey;
  for (const Entry& given : entry.is_text() ? std::vector{entry} : entry.list("a list of steps")) {
    JourneyStep& step = journey.emplace_back();
    step.origin = given.location();
    if (given.is_text() || given.list(kStep).empty() || !given.list(kStep).front().is_table()) {
      step.stops = given.names(kStep);
      continue;
    }
    for (const Entry& table : given.list(kStep)) {
      Branch& branch = read_keys(table, step.branches.emplace_back());
      if (const auto via = table.find("via")) branch.via = read_journey(*via);
    }
  }
  return journey;
}

std::vector<double> read_party_size(const Entry& entry) {
  std::vector<double> shares;
  if (entry.is_number()) {
    shares.resize(entry.whole_number(1, kLargestParty));
    shares.back() = 1.0;
    return shares;
  }
  constexpr std::string_view kExpected =
      "a number, or the shares of the parties of 1, 2, 3... people, as in [50, 35, 10, 5]";
  for (const Entry& share : entry.list(kExpected)) shares.push_back(share.number());
  if (shares.empty()) throw entry.is_not(kExpected);
  return shares;
}

}  // namespace

std::vector<Entry> tables_at(const Entry& parent, std::string_view key, std::string_view heading) {
  const std::optional<Entry> entry = parent.find(key);
  if (!entry) return {};
  return entry->list(fmt::format("a list. Begin each with [[{}]]", heading));
}

Timetable read_timetable(const Entry& table) {
  std::map<double, bool> is_open_from;
  for (const auto& [key, opens] : {std::pair("opens_at", true), std::pair("closes_at", false)}) {
    const std::optional<Entry> given = table.find(key);
    if (!given) continue;
    for (const Entry& time : given->is_list() ? given->list("") : std::vector{*given}) {
      if (is_open_from.emplace(number_in(time, key, kTimeRange), opens).first->second != opens)
        throw time.is_not("possible, because it opens at the same time. Change one of the two");
    }
  }
  Timetable timetable{is_open_from.empty() || !is_open_from.begin()->second};
  if (const auto open = table.find("open")) timetable.starts_open = open->flag();
  bool is_open = timetable.starts_open;
  for (const auto& [time, opens] : is_open_from) {
    if (std::exchange(is_open, opens) != opens) timetable.switches.push_back(time);
  }
  return timetable;
}

void read_venue(const Entry& root, ShapeReader& shapes, Scenario& scenario) {
  for (const Entry& table : tables_at(root, "door", "door")) {
    Door& door = read_keys(table, scenario.doors.emplace_back(), {"floor"});
    door.line = shapes.line_in(table);
    door.timetable = read_timetable(table);
  }
  for (const auto& [key, read] :
       {std::pair("waypoint", &read_waypoint), std::pair("waiting_area", &read_waiting_area),
        std::pair("queue", &read_queue)}) {
    for (const Entry& table : tables_at(root, key, key))
      scenario.stops.push_back(read(table, shapes));
  }
  if (const auto table = root.find("measure")) scenario.measuring = read_measuring(*table, shapes);
}

void read_journey_of(const Entry& table, Group& group) {
  if (const auto source = table.find("source"))
    read_source(*source, table.find("count").has_value(), group);
  if (const auto journey = table.find("journey")) group.journey = read_journey(*journey);
  if (const auto size = table.find("party_size")) group.party_size = read_party_size(*size);
}

}  // namespace vrimmel
