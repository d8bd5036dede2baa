// What the host needs to know about each behaviour that the kernels register.
#pragma once

#include <span>
#include <vector>

#include "steering/context.hpp"
#include "vrimmel/scenario.hpp"

namespace vrimmel {

struct BehaviourKind {
  std::uint32_t index;
  std::string_view name;
  unsigned inputs;
  std::span<const steering::Parameter> parameters;
  steering::GroupForce force;
  std::uint32_t (*memory_words)(std::uint32_t);

  bool needs(steering::Input input) const { return (inputs & input) != 0; }
};

const std::vector<BehaviourKind>& behaviour_kinds();

/// These throw InputError.
const BehaviourKind& kind_of(const Behaviour& behaviour);
std::array<float, steering::kMaxParameters> parameter_values(const Behaviour& behaviour);

/// The group's states as they are run. A group with locomotion but no states gets one, and the only
/// state of a group with a goal gets the `route` behaviour if it lacks it.
std::vector<State> states_to_run(const Group& group);

/// The half-open range of agent ids that a target refers to. Throws InputError.
steering::Span ids_of(const Scenario& scenario, const Target& target, const Location& where);

/// Throws InputError.
void validate_steering(const Scenario& scenario, size_t group);

}  // namespace vrimmel
