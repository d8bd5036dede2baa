#include "scenario/load_steering.hpp"

#include <array>

#include "scenario/field_file.hpp"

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

WeightByDistance read_blend(const Entry& table) {
  table.expect_keys({"near", "far", "from", "to"});
  WeightByDistance blend{table.require("near", "the weight near the target").number()};
  table.read("far", blend.far);
  table.read("from", blend.from);
  blend.to = table.require("to", "the distance from which the far weight holds").number();
  return blend;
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
  for (const auto& [key, entry] : table.children()) {
    if (key == "target" || key == "other") {
      (key == "target" ? behaviour.target : behaviour.other) = read_target(entry);
    } else if (key == "weight" && entry.is_table()) {
      behaviour.weight = read_blend(entry);
    } else if (key == "weight") {
      behaviour.weight = entry.number();
    } else if (key == "probability") {
      behaviour.probability = entry.number();
    } else if (key == "among") {
      behaviour.among = entry.text();
    } else if (key == "points") {
      for (const Entry& point : entry.list("a list of points"))
        behaviour.points.push_back(point.point());
    } else if (key == "field") {
      behaviour.field = read_field(file_named_by(entry), read_bounds(table), entry.location());
    } else if (key == "kind" || (key == "bounds" && table.find("field"))) {
      continue;
    } else if (entry.is_text()) {
      behaviour.parameters[key] = entry.text();
    } else {
      behaviour.parameters[key] = entry.number();
    }
  }
  return behaviour;
}

Switch read_switch(const Entry& table) {
  table.expect_keys({"to", "near", "clear_of", "within", "after", "at", "arrived"});
  Switch change{table.require("to", "the name of a state").text()};
  change.origin = table.location();
  if (const auto group = table.find("near")) change.near = group->text();
  if (const auto group = table.find("clear_of")) change.clear_of = group->text();
  if (const auto arrived = table.find("arrived")) change.arrived = arrived->flag();
  table.read("within", change.within);
  table.read("after", change.after);
  table.read("at", change.at);
  return change;
}

/// A state takes from `state` what it does not give itself.
State read_state(const Entry& table, State state, const FileFinder& file_named_by) {
  constexpr std::array<std::string_view, 3> kCombinings{"sum", "priority", "dither"};
  state.origin = table.location();
  if (const auto combine = table.find("combine"))
    state.combining = static_cast<Combining>(combine->choice(kCombinings));
  table.read("smoothing", state.smoothing);
  if (const auto behaviours = table.find("behaviours")) {
    for (const Entry& entry : behaviours->list(R"(a list, as in [{ kind = "wander" }])")) {
      state.behaviours.push_back(read_behaviour(entry, file_named_by));
    }
  }
  return state;
}

Locomotion read_locomotion(const Entry& table) {
  constexpr std::array<std::string_view, 2> kKinds{"direct", "point_mass"};
  constexpr std::array<std::string_view, 2> kIntegrators{"euler", "rk4"};
  table.expect_keys({"kind", "mass", "max_force", "reaction_time", "integrator", "top_speed",
                     "turn_rate", "heading"});
  Locomotion body;
  table.read("top_speed", body.top_speed);
  table.read("turn_rate", body.turn_rate);
  if (const auto heading = table.find("heading"))
    body.heading = {heading->point().x, heading->point().y};

  PointMass mass;
  table.read("mass", mass.mass);
  table.read("max_force", mass.max_force);
  table.read("reaction_time", mass.reaction_time);
  if (const auto method = table.find("integrator"))
    mass.integrator = static_cast<Integrator>(method->choice(kIntegrators));
  if (const auto kind = table.find("kind"); kind && kind->choice(kKinds) == 1)
    body.point_mass = mass;
  for (const char* key : {"mass", "max_force", "reaction_time", "integrator"}) {
    const auto entry = table.find(key);
    if (entry && !body.point_mass)
      throw entry->is_not(R"(of any use without a mass. Add kind = "point_mass")");
  }
  return body;
}

}  // namespace

void read_steering(const Entry& table, const FileFinder& file_named_by, Group& group) {
  if (const auto body = table.find("locomotion")) group.locomotion = read_locomotion(*body);
  if (const auto solid = table.find("non_overlap")) group.non_overlap = solid->flag();
  if (const auto perception = table.find("perception")) {
    perception->expect_keys({"range", "field_of_view"});
    perception->read("range", group.perception.range);
    perception->read("field_of_view", group.perception.field_of_view);
  }

  const State common = read_state(table, {}, file_named_by);
  const std::optional<Entry> states = table.find("state");
  if (!states) {
    if (table.find("behaviours") || table.find("smoothing")) group.states.push_back(common);
    return;
  }
  for (const Entry& entry : states->list("a list. Begin each state with [[group.state]]")) {
    entry.expect_keys({"name", "behaviours", "switches", "combine", "smoothing", "pace"});
    State& state = group.states.emplace_back(read_state(entry, common, file_named_by));
    state.name = entry.require("name", R"(name = "grazing", say)").text();
    entry.read("pace", state.pace);
    if (const auto switches = entry.find("switches")) {
      for (const Entry& change : switches->list("a list of switches"))
        state.switches.push_back(read_switch(change));
    }
  }
}

}  // namespace vrimmel
