// Outside the step: records one agent's constraints and preferred velocity, for display.
#pragma once

#include "passes/avoid.hpp"

namespace vrimmel {

struct Probe {
  AgentId id;
  uint32_t found;
  Agent agent;
  Aim aim;
  uint32_t state;
  Vec2 preferred;
  StepConstraints<float> constraints;
  std::array<AgentId, kMaxNeighbours> neighbours;  ///< One for each half-plane after the walls'.
};

/// Route following changes NavState, so a probe first saves it in the sort's spare column.
struct SaveNavState : EachAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    world.unsorted.nav[slot] = world.agents.nav[slot];
  }
};

template <class Model>
struct FillProbe : EachAgent {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    Probe& probe = world.probe[0];
    if (world.agents.params[slot].id != probe.id) return;
    probe.found = 1;
    probe.agent = agent_at(world.agents, slot);
    if (world.counters().finished != 0) return;
    if (world.aims.size() > 0) probe.aim = world.aims[world.person_at(slot)];
    if (world.settings.steering.steering) probe.state = world.poses[slot].state;

    const SingleAgent batch(slot);
    const AgentLanes<SingleAgent> self(world, batch);
    typename Model::template NeighbourResponse<SingleAgent> outlook(world);
    gather_constraints<Model>(world, batch, self, outlook, probe.constraints);
    probe.preferred = outlook.preferred_velocity(world, self);
    outlook.choose(probe.constraints, probe.preferred);
    for (int rank = 0; rank < kMaxNeighbours; ++rank) {
      probe.neighbours[rank] = world.agents.params[world.neighbour(slot, rank)].id;
    }
  }
};

}  // namespace vrimmel
