#include "scenario/behaviour_kinds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "files/text_file.hpp"
#include "scenario/messages.hpp"
#include "steering/behaviours.hpp"

namespace vrimmel {
namespace {

using steering::Parameter;

/// The names that a parameter accepts. Empty for a numeric parameter.
std::vector<std::string_view> choices_of(const Parameter& parameter) {
  if (parameter.unit.find('|') == std::string_view::npos) return {};
  std::vector<std::string_view> choices;
  for (size_t start = 0, end = 0; start < parameter.unit.size(); start = end + 1) {
    end = std::min(parameter.unit.find('|', start), parameter.unit.size());
    choices.push_back(parameter.unit.substr(start, end - start));
  }
  return choices;
}

float value_of(const Behaviour& behaviour, const Parameter& parameter,
               const std::variant<double, std::string>& given) {
  const auto* text = std::get_if<std::string>(&given);
  const auto fault = [&](const std::string& remedy) {
    return InputError(behaviour.origin,
                      fmt::format("{}: {} = {} cannot be used. {}", behaviour.kind, parameter.name,
                                  text != nullptr ? '"' + excerpt(*text) + '"'
                                                  : fmt::format("{}", std::get<double>(given)),
                                  remedy));
  };
  if (const std::vector<std::string_view> choices = choices_of(parameter); !choices.empty()) {
    const std::string word = text != nullptr ? *text : "";
    const auto found = std::ranges::find(choices, word);
    if (found == choices.end()) throw fault(suggestion(word, choices));
    return static_cast<float>(found - choices.begin());
  }
  const double number = text != nullptr ? NAN : std::get<double>(given);
  constexpr double kFloatRounding = 1e-7;
  if (number >= parameter.least - kFloatRounding && number <= parameter.most)
    return static_cast<float>(number);
  throw fault(fmt::format("Give a number from {} to {} {}", parameter.least, parameter.most,
                          parameter.unit));
}

}  // namespace

const std::vector<BehaviourKind>& behaviour_kinds() {
  static const std::vector<BehaviourKind> kKinds = [] {
    std::vector<BehaviourKind> kinds;
    steering::Behaviours::for_each([&]<class One>(One) {
      kinds.push_back({static_cast<std::uint32_t>(kinds.size()), One::kName, One::kInputs,
                       One::kParameters, One::kForce, One::memory_words});
    });
    return kinds;
  }();
  return kKinds;
}

const BehaviourKind& kind_of(const Behaviour& behaviour) {
  std::vector<std::string_view> names;
  for (const BehaviourKind& kind : behaviour_kinds()) {
    if (kind.name == behaviour.kind) return kind;
    names.push_back(kind.name);
  }
  throw InputError(behaviour.origin,
                   fmt::format("no behaviour is named \"{}\". {}", excerpt(behaviour.kind),
                               suggestion(behaviour.kind, names)));
}

std::array<float, steering::kMaxParameters> parameter_values(const Behaviour& behaviour) {
  const std::span<const Parameter> parameters = kind_of(behaviour).parameters;
  std::array<float, steering::kMaxParameters> values{};
  std::vector<std::string_view> names{"kind", "weight", "target", "probability"};
  for (size_t i = 0; i < parameters.size(); ++i) {
    const auto given = behaviour.parameters.find(std::string(parameters[i].name));
    values[i] = given == behaviour.parameters.end()
                    ? parameters[i].usual
                    : value_of(behaviour, parameters[i], given->second);
    names.push_back(parameters[i].name);
  }
  for (const auto& [name, value] : behaviour.parameters) {
    if (std::ranges::find(parameters, name, &Parameter::name) != parameters.end()) continue;
    throw InputError(behaviour.origin, fmt::format("{} has no parameter \"{}\". {}", behaviour.kind,
                                                   excerpt(name), suggestion(name, names)));
  }
  return values;
}

std::vector<State> states_to_run(const Group& group) {
  std::vector<State> states = group.states;
  if (states.empty() && group.locomotion) states.emplace_back();
  if (states.size() == 1 && group.has_goal() &&
      std::ranges::count(states.front().behaviours, steering::Route::kName, &Behaviour::kind) ==
          0) {
    states.front().behaviours.push_back({std::string(steering::Route::kName)});
  }
  return states;
}

steering::Span ids_of(const Scenario& scenario, const Target& target, const Location& where) {
  const auto* member = std::get_if<Member>(&target);
  const std::string& name = member != nullptr ? member->group : std::get<NearestOf>(target).group;
  steering::Span ids{1, 1};
  std::vector<std::string_view> names;
  bool found = name.empty() && member != nullptr;
  for (const Group& group : scenario.groups) {
    if (!name.empty()) ids.first = ids.end;
    ids.end += static_cast<std::uint32_t>(group.size());
    if (group.name.empty()) continue;
    names.emplace_back(group.name);
    if (group.name != name) continue;
    found = true;
    break;
  }
  if (!found) {
    throw InputError(
        where, fmt::format("no group is named \"{}\". {}", excerpt(name),
                           names.empty() ? "Give a group that name" : suggestion(name, names)));
  }
  if (member == nullptr) return ids;
  if (member->number < 1 || member->number > ids.end - ids.first) {
    throw InputError(
        where, fmt::format(
                   "the target is agent {} of {}, which has {}. They count from 1", member->number,
                   name.empty() ? "the scenario" : '"' + excerpt(name) + '"', ids.end - ids.first));
  }
  return {ids.first + member->number - 1, ids.first + member->number};
}

}  // namespace vrimmel
