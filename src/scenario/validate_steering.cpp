#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "files/text_file.hpp"
#include "scenario/behaviour_kinds.hpp"
#include "scenario/check_keys.hpp"
#include "scenario/messages.hpp"

namespace vrimmel {
namespace {

void refuse_at(const Location& where, const std::optional<std::string>& fault) {
  if (fault) throw InputError(where, *fault);
}

void validate_target(const Scenario& scenario, const Target& target, const Location& where) {
  if (std::holds_alternative<NearestOf>(target) || std::holds_alternative<Member>(target))
    ids_of(scenario, target, where);
}

void validate_weight(const Behaviour& behaviour) {
  const std::string name = behaviour.kind + ": weight";
  const Location& where = behaviour.origin;
  refuse_at(where, ranges_fault(behaviour, behaviour.kind + ": "));
  if (const auto* fixed = std::get_if<double>(&behaviour.weight))
    return refuse_at(where, range_fault(name, *fixed, kWeightRange));
  const auto& blend = std::get<WeightByDistance>(behaviour.weight);
  refuse_at(where, ranges_fault(blend, name + '.'));
  refuse_at(where,
            range_fault(name + ".to", blend.to, {blend.from + 0.01, kDistanceRange.most, "m"}));
}

void validate_field(const VectorField& field, const Location& where) {
  const auto is_usable = [](Direction value) {
    return std::abs(value.x) + std::abs(value.y) <= 1e6;
  };
  if (field.columns < 2 || field.values.size() % field.columns != 0 ||
      field.values.size() < 2 * size_t{field.columns} ||
      !std::ranges::all_of(field.values, is_usable)) {
    throw InputError(where,
                     "flow_field: its field cannot be used. Give at least 2 by 2 vectors, none "
                     "longer than a million");
  }
  if (field.corners && !(field.corners->first.x < field.corners->second.x &&
                         field.corners->first.y < field.corners->second.y)) {
    throw InputError(
        where, "flow_field: its bounds have no area. Give the least x and y, then the greatest");
  }
}

void validate_behaviour(const Scenario& scenario, const Group& group, const Behaviour& behaviour) {
  using namespace steering;
  const BehaviourKind& kind = kind_of(behaviour);
  parameter_values(behaviour);
  validate_weight(behaviour);
  const auto expect = [&](std::string_view key, bool is_needed, bool is_given,
                          std::string_view example) {
    if (is_needed == is_given) return;
    throw InputError(behaviour.origin,
                     is_needed
                         ? fmt::format("{} has no {}. Add {} = {}", kind.name, key, key, example)
                         : fmt::format("{} has no use for \"{}\". Remove it", kind.name, key));
  };
  constexpr std::string_view kSomeTarget = "[x, y], a group's name, or an id";
  expect("target", kind.needs(kTarget) || behaviour.weight.index() != 0,
         behaviour.target.index() != 0, kSomeTarget);
  expect("other", kind.needs(kOtherTarget), behaviour.other.index() != 0, kSomeTarget);
  expect("points", kind.needs(kPath), behaviour.points.size() > (kind.needs(kPath) ? 1 : 0),
         "[[x, y], ...], at least two");
  expect("field", kind.needs(kField), behaviour.field.has_value(), R"("wind.csv" or "wind.png")");
  if (!kind.needs(kCircle)) expect("among", false, !behaviour.among.empty(), "");
  if (kind.needs(kGoal) && !group.has_goal()) {
    throw InputError(behaviour.origin,
                     "route needs somewhere to go. Give its group a goal or a direction");
  }
  validate_target(scenario, behaviour.target, behaviour.origin);
  validate_target(scenario, behaviour.other, behaviour.origin);
  if (!behaviour.among.empty())
    validate_target(scenario, NearestOf{behaviour.among}, behaviour.origin);
  if (behaviour.field) validate_field(*behaviour.field, behaviour.origin);
}

void validate_switch(const Scenario& scenario, const Switch& change,
                     std::span<const std::string_view> states) {
  const Location& where = change.origin;
  if (std::ranges::find(states, change.to) == states.end()) {
    throw InputError(where, fmt::format("no state is named \"{}\". {}", excerpt(change.to),
                                        suggestion(change.to, states)));
  }
  const std::string company = change.near + change.clear_of;
  if (!change.near.empty() && !change.clear_of.empty()) {
    throw InputError(where, R"(a switch has both "near" and "clear_of". Give one of the two)");
  }
  if (company.empty() == change.within.has_value()) {
    throw InputError(
        where, R"("within" goes with "near" or "clear_of", as in near = "wolves", within = 10)");
  }
  if (company.empty() && !change.after && !change.at && !change.arrived) {
    throw InputError(where, "a switch has no condition. Add near, clear_of, after, at or arrived");
  }
  if (!company.empty()) validate_target(scenario, NearestOf{company}, where);
  refuse_at(where, ranges_fault(change));
}

void validate_state(const Scenario& scenario, const Group& group, const State& state,
                    std::span<const std::string_view> names) {
  if (std::ranges::count(names, state.name) > 1) {
    throw InputError(state.origin,
                     fmt::format("two states are named \"{}\". Rename one", excerpt(state.name)));
  }
  refuse_at(state.origin, ranges_fault(state));
  std::set<std::string_view> forces;
  for (const Behaviour& behaviour : state.behaviours) {
    validate_behaviour(scenario, group, behaviour);
    if (kind_of(behaviour).needs(steering::kCircle) && !forces.insert(behaviour.kind).second) {
      throw InputError(behaviour.origin,
                       fmt::format("{} can be used once in a state. Remove one", behaviour.kind));
    }
    if (behaviour.probability != 1.0 && state.combining != Combining::dither) {
      throw InputError(behaviour.origin,
                       R"(a probability counts only in dithering. Add combine = "dither")");
    }
  }
  for (const Switch& change : state.switches) validate_switch(scenario, change, names);
}

void validate_body(const Scenario& scenario, size_t index) {
  const Group& group = scenario.groups[index];
  const Locomotion body = group.locomotion.value_or(Locomotion{});
  for (const auto& fault :
       {key_fault(group.perception, "perception."), key_fault(body, "locomotion."),
        key_fault(body.point_mass.value_or(PointMass{}), "locomotion.")}) {
    if (fault) throw InputError(GroupMessages(scenario, index).origin(fault->key), fault->message);
  }
  const Direction heading = body.heading.value_or(Direction{1.0, 0.0});
  if (!std::isnormal(std::hypot(heading.x, heading.y))) {
    throw GroupMessages(scenario, index)
        .error("locomotion.heading", "its heading points nowhere. Give one such as [1, 0]");
  }
}

}  // namespace

void validate_steering(const Scenario& scenario, size_t group) {
  validate_body(scenario, group);
  const Group& own = scenario.groups[group];
  const std::vector<State> states = states_to_run(own);
  std::vector<std::string_view> names;
  names.reserve(states.size());
  bool has_route = false;
  for (const State& state : states) names.emplace_back(state.name);
  for (const State& state : states) {
    validate_state(scenario, own, state, names);
    for (const Behaviour& behaviour : state.behaviours)
      has_route = has_route || kind_of(behaviour).needs(steering::kGoal);
  }
  if (!states.empty() && own.has_goal() && !has_route) {
    throw GroupMessages(scenario, group)
        .error("goal", R"(none of its states goes to its goal. Add the behaviour "route" to one)");
  }
}

}  // namespace vrimmel
