#include "scenario/load_steering.hpp"

#include <algorithm>
#include <array>

#include "scenario/field_file.hpp"
#include "scenario/read_keys.hpp"

namespace vrimmel {
namespace {

using FileFinder = std::function<std::filesystem::path(const Entry&)>;

Target read_target(const Entry& entry) {
  const auto number = [](const Entry& whole) {
    return static_cast<std::uint32_t>(whole.whole_number(1, UINT32_MAX));
  };
  if (entry.is_text()) return NearestOf{entry.text()};
  if (entry.is_number()) return Member{"", number(entry)};
  if (!entry.is_table()) return entry.point();
  entry.expect_keys({"group", "member"});
  return Member{entry.require("group", "the group's name").text(),
                number(entry.require("member", "member = 1"))};
}

std::optional<std::pair<Position, Position>> read_bounds(const Entry& table) {
  const std::optional<Entry> entry = table.find("bounds");
  if (!entry) return std::nullopt;
  constexpr std::string_view kExpected = "four numbers: the least x and y, then the greatest";
  const std::vector<Entry> parts = entry->list(kExpected);
  if (parts.size() != 4) throw entry->is_not(kExpected);
  return std::pair(Position{parts[0].number(), parts[1].number()},
                   Position{parts[2].number(), parts[3].number()});
}

Behaviour read_behaviour(const Entry& table, const FileFinder& file_named_by) {
  Behaviour behaviour;
  behaviour.origin = table.location();
  if (!table.is_text() && !table.is_table())
    throw table.is_not(R"(a behaviour. Write { kind = "wander" })");
  behaviour.kind =
      table.is_text() ? table.text() : table.require("kind", R"(kind = "seek", say)").text();
  read_values(table, behaviour);
  const std::vector<std::string_view> declared = key_names<Behaviour>();
  for (const auto& [key, entry] : table.children()) {
    if (key == "target" || key == "other") {
      (key == "target" ? behaviour.target : behaviour.other) = read_target(entry);
    } else if (key == "weight" && entry.is_table()) {
      read_keys(entry, behaviour.weight.emplace<WeightByDistance>());
    } else if (key == "weight") {
      behaviour.weight = entry.number();
    } else if (key == "points") {
      for (const Entry& point : entry.list("a list of points"))
        behaviour.points.push_back(point.point());
    } else if (key == "field") {
      behaviour.field = read_field(file_named_by(entry), read_bounds(table), entry.location());
    } else if (std::ranges::count(declared, key) > 0 || (key == "bounds" && table.find("field"))) {
      continue;
    } else if (entry.is_text()) {
      behaviour.parameters[key] = entry.text();
    } else {
      behaviour.parameters[key] = entry.number();
    }
  }
  return behaviour;
}

/// Keys that the table omits keep their values from `state`.
State read_state(const Entry& table, State state, const FileFinder& file_named_by) {
  state.origin = table.location();
  read_values(table, state);
  if (const auto behaviours = table.find("behaviours")) {
    for (const Entry& entry : behaviours->list(R"(a list, as in [{ kind = "wander" }])")) {
      state.behaviours.push_back(read_behaviour(entry, file_named_by));
    }
  }
  return state;
}

Locomotion read_locomotion(const Entry& table) {
  constexpr std::array<std::string_view, 2> kKinds{"direct", "point_mass"};
  Locomotion body;
  PointMass mass;
  read_keys(table, body, key_names<PointMass>());
  read_values(table, mass);
  if (const auto kind = table.find("kind"); kind && kind->choice(kKinds) == 1)
    body.point_mass = mass;
  for (const std::string_view key : key_names<PointMass>()) {
    const auto entry = table.find(key);
    if (entry && !body.point_mass)
      throw entry->is_not(R"(of any use without a mass. Add kind = "point_mass")");
  }
  return body;
}

}  // namespace

void read_steering(const Entry& table, const FileFinder& file_named_by, Group& group) {
  if (const auto body = table.find("locomotion")) group.locomotion = read_locomotion(*body);
  if (const auto perception = table.find("perception")) read_keys(*perception, group.perception);

  const State common = read_state(table, {}, file_named_by);
  const std::optional<Entry> states = table.find("state");
  if (!states) {
    if (table.find("behaviours") || table.find("smoothing")) group.states.push_back(common);
    return;
  }
  for (const Entry& entry : states->list("a list. Begin each state with [[group.state]]")) {
    entry.expect_keys(key_names<State>());
    State& state = group.states.emplace_back(read_state(entry, common, file_named_by));
    state.name = entry.require("name", R"(name = "grazing", say)").text();
    if (const auto switches = entry.find("switches")) {
      for (const Entry& change : switches->list("a list of switches"))
        read_keys(change, state.switches.emplace_back()).origin = change.location();
    }
  }
}

}  // namespace vrimmel
