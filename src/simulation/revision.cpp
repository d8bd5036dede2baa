#include "simulation/revision.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "state/state_hash.hpp"

namespace vrimmel {
namespace {

size_t index_of(AgentId id) {
  return static_cast<size_t>(id) - 1;
}

/// A saved array lacks the zeros at its end, so it grows to hold the index.
template <class Record>
Record& element_at(std::vector<Record>& records, size_t index) {
  records.resize(std::max(records.size(), index + 1));
  return records[index];
}

AgentId id_of(const Agent& agent) {
  return agent.params.id;
}

}  // namespace

void require_id(uint32_t id, size_t people) {
  if (id >= 1 && id <= people) return;
  throw InputError(fmt::format("nobody has the id {}. Ids count from 1, and there {}", id,
                               people == 1 ? "is 1" : fmt::format("are {}", people)));
}

std::vector<Agent*> Revision::find(std::span<const uint32_t> ids, size_t people) {
  std::vector<Agent*> found;
  std::vector<bool> is_named(state_.agents.size());
  for (const uint32_t id : ids) {
    require_id(id, people);
    const auto agent = std::ranges::lower_bound(state_.agents, AgentId{id}, {}, id_of);
    if (agent == state_.agents.end() || id_of(*agent) != AgentId{id}) {
      throw InputError(fmt::format(
          "person {} is not in the run: they have left, or have yet to enter. Leave the id out",
          id));
    }
    const size_t row = agent - state_.agents.begin();
    if (is_named[row]) throw InputError(fmt::format("the id {} is given twice. Give it once", id));
    is_named[row] = true;
    found.push_back(&*agent);
  }
  return found;
}

void Revision::add(const Agent& agent) {
  state_.agents.push_back(agent);
  give_plain_trip(id_of(agent));
  if (!scene_.settings.steering.has_avoidance_params) return;
  element_at(state_.arrays.program.steering_states, index_of(id_of(agent))) = {
      {1.0F, 0.0F}, {}, {}, agent.params.speed, 1.0F, 0, steering::kNoState};
}

void Revision::remove(std::span<Agent* const> agents) {
  Counters& counters = state_.counters;
  for (Agent* agent : agents) {
    agent->nav.status = Status::left;
    counters.hash_of_departed += hash_of(*agent, counters.step);
    leave_queue(id_of(*agent));
    const size_t index = index_of(id_of(*agent));
    element_at(state_.arrays.arrivals, index) = {agent->body.position, counters.step + 1, 0};
    if (scene_.settings.measuring.steps_per_frame == 0) continue;
    measuring::Track& track = element_at(state_.arrays.measurements.tracks, index);
    track.position = agent->body.position;
    track.end_frame = counters.frames;
  }
  std::erase_if(state_.agents, [](const Agent& agent) { return agent.nav.status == Status::left; });
}

uint32_t Revision::redirect(Agent& agent, const Agent& bound, bool was_idle, bool is_idle) {
  if (agent.nav.status != Status::walking) --state_.counters.arrived;
  agent = bound;
  element_at(state_.arrays.aims, index_of(id_of(agent))) = {};
  journeys::Arrival& arrival = element_at(state_.arrays.arrivals, index_of(id_of(agent)));
  const uint32_t since = std::max(arrival.end_step, 1U) - 1;
  if (!is_idle) arrival = {};
  // An agent whose goal is taken away has got as far as it will.
  if (is_idle && !was_idle) arrival = {agent.body.position, state_.counters.step + 1, 0};
  leave_queue(id_of(agent));
  give_plain_trip(id_of(agent));
  if (scene_.settings.journeys.parties)
    element_at(state_.arrays.itineraries.parties, index_of(id_of(agent))) = {};
  return since;
}

void Revision::give_plain_trip(AgentId id) {
  using namespace journeys;
  if (!scene_.settings.journeys.trips) return;
  const auto plain_stage = static_cast<uint32_t>(scene_.itineraries.stages.size() - 1);
  Trip& trip = element_at(state_.arrays.itineraries.trips, index_of(id));
  if (trip.phase == Phase::settled)
    element_at(state_.arrays.itineraries.waits, trip.stage).end = state_.counters.step;
  trip = {plain_stage, Phase::approaching, 0, 0, kNoOption, 0, 0, 0};
}

/// Releases any queue that is serving the agent, which would otherwise wait for it.
void Revision::leave_queue(AgentId id) {
  for (journeys::ServicePointState& queue : state_.arrays.itineraries.service_point_states) {
    if (AgentId{queue.serving} == id) queue.serving = 0;
  }
}

void forget_portals(RunState& state) {
  state.arrays.awaited_nodes.clear();
  state.arrays.jam_costs.clear();
}

}  // namespace vrimmel
