#pragma once

#include "routing/router.hpp"

namespace vrimmel {

/// A run's state in host memory, while it is being changed.
class Revision {
 public:
  Revision(RunState state, const Scene& scene) : state_(std::move(state)), scene_(scene) {}

  RunState& state() { return state_; }

  /// Throws InputError unless each agent is in the run and is named once. `people` counts all ids.
  std::vector<Agent*> find(std::span<const uint32_t> ids, size_t people);

  void add(const Agent& agent);
  void remove(std::span<Agent* const> agents);
  /// Gives the agent the goal and the anchor of `bound`, and ends its journey. Returns the step
  /// since which it has been idle, if it was.
  uint32_t redirect(Agent& agent, const Agent& bound, bool was_idle, bool is_idle);
  /// Gives the agent a trip with no stops, which never changes its goal.
  void give_plain_trip(AgentId id);

 private:
  void leave_queue(AgentId id);

  RunState state_;
  const Scene& scene_;
};

/// Throws InputError unless the id belongs, or belonged, to an agent.
void require_id(uint32_t id, size_t people);

/// Clears what refers to portals, when those have been renumbered.
void forget_portals(RunState& state);

}  // namespace vrimmel
