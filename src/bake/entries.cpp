#include "bake/entries.hpp"

#include <algorithm>
#include <map>

#include "core/random.hpp"
#include "navmesh/navmesh.hpp"
#include "routing/shared_route.hpp"
#include "scenario/time_steps.hpp"
#include "scenario/trips.hpp"

namespace vrimmel {
namespace {

/// Free space required around a spawned agent. Without it, a source would create its own crush.
constexpr float kGapAtSources = 0.2F;  // m

std::vector<double> due_times(const Source& source, uint64_t seed, size_t first_id) {
  std::vector<double> times;
  for (const Wave& wave : source.waves) {
    for (uint32_t i = 0; i < wave.people; ++i) {
      const uint64_t bits = random_bits(seed, Purpose::due_time, 0, first_id + times.size());
      const double share =
          source.is_random ? unit_double(bits) : static_cast<double>(i) / wave.people;
      times.push_back(wave.start + (wave.end - wave.start) * share);
    }
  }
  std::ranges::sort(times);
  return times;
}

Vec2 first_direction(const World& world, const Agent& agent) {
  const Goal& goal = world.goals[agent.params.goal];
  if (!goal.is_routed()) return goal.direction;
  if (goal.has_path) return leg_to(world.paths[goal.first], agent.anchor).direction;
  const std::vector<Point> route =
      shared_route_from(world, goal, {agent.anchor, agent.nav.route_triangle}, 1);
  return route.empty() ? Vec2{0.0F, 0.0F} : unit(offset_between(agent.anchor, route.front()));
}

void queue_on_shared_spots(Scene& scene) {
  // Each cell keeps only its latest few entrants. Earlier ones are waited for transitively.
  constexpr size_t kLatest = 8;
  const double cell_size = 2.0 * scene.settings.greatest_radius * CoordinateFrame::kTicks;
  std::map<std::pair<int32_t, int32_t>, std::vector<uint32_t>> latest_in_cell;
  for (uint32_t index = 0; index < scene.entrants.size(); ++index) {
    Entrant& entrant = scene.entrants[index];
    if (entrant.peer_count > 0) continue;
    const Place place{entrant.agent.body.position, entrant.agent.nav.triangle};
    const Point cell = nearest_point(
        {std::floor(place.point.x / cell_size), std::floor(place.point.y / cell_size)});
    entrant.first_ahead = static_cast<uint32_t>(scene.entrant_lists.size());
    for (int32_t around = 0; around < 9; ++around) {
      const auto found = latest_in_cell.find({cell.x + around % 3 - 1, cell.y + around / 3 - 1});
      if (found == latest_in_cell.end()) continue;
      for (const uint32_t earlier : found->second) {
        const Agent& other = scene.entrants[earlier].agent;
        if (distance_between(place.point, other.body.position) <
                entrant.agent.params.radius + other.params.radius &&
            in_sight(host_view(scene.plan), place, other.body.position)) {
          scene.entrant_lists.push_back(earlier);
        }
      }
    }
    entrant.ahead_count = static_cast<uint32_t>(scene.entrant_lists.size()) - entrant.first_ahead;

    std::vector<uint32_t>& latest = latest_in_cell[{cell.x, cell.y}];
    if (latest.size() == kLatest) latest.erase(latest.begin());
    latest.push_back(index);
  }
}

/// Lists the entrants of each source. Only the first few waiting agents try to enter, which keeps a
/// backlog cheap and in order.
void list_sources(Scene& scene) {
  constexpr double kTryingPerSquareMetre = 2.0;
  constexpr double kFewestTrying = 8.0;
  std::map<uint32_t, std::vector<uint32_t>> sources;
  for (uint32_t index = 0; index < scene.entrants.size(); ++index) {
    const Entrant& entrant = scene.entrants[index];
    if (entrant.peer_count > 0) sources[entrant.first_peer].push_back(index);
  }
  for (const auto& [first_id, peers] : sources) {
    Bounds bounds;
    for (const uint32_t index : peers)
      bounds.include(to_coordinates(scene.entrants[index].agent.body.position));
    const Coordinates size = bounds.size() * (1.0 / CoordinateFrame::kTicks);
    const auto trying = static_cast<size_t>(kFewestTrying + kTryingPerSquareMetre * (size.x + 0.5) *
                                                                (size.y + 0.5));
    const uint32_t first = size_of(scene.entrant_lists);
    std::ranges::copy(peers, std::back_inserter(scene.entrant_lists));
    for (size_t rank = 0; rank < peers.size(); ++rank) {
      Entrant& entrant = scene.entrants[peers[rank]];
      entrant.first_peer = first;
      if (rank < trying) continue;
      entrant.first_ahead = first + static_cast<uint32_t>(rank - trying);
      entrant.ahead_count = 1;
    }
  }
}

}  // namespace

void split_off_entrants(const Scenario& scenario, const Parties& parties, Scene& scene) {
  size_t kept = 0;
  size_t next = 0;
  for (const Group& group : scenario.groups) {
    for (const GroupPart& part : parts_of(group)) {
      const auto size = static_cast<uint32_t>(part.size);
      std::optional<Source> source = group.source;
      if (part.is_later_trip()) source = Source{{{part.trip->start, part.trip->end, size}}};
      const std::vector<double> due =
          source ? due_times(*source, scenario.seed, next + 1) : std::vector<double>{};
      for (size_t row = 0; row < size; ++row) {
        const size_t leaders_row = row - (next - parties.leader_of(next));
        const Agent& agent = scene.agents[next++];
        const uint32_t step =
            group.starts.empty() ? 0 : steps_until(group.starts[row].time, scenario.time_step);
        if (source) {
          // Until list_sources(), the first id stands for the list.
          scene.entrants.push_back({agent,
                                    std::max(1U, steps_until(due[leaders_row], scenario.time_step)),
                                    0, 0, kGapAtSources, static_cast<uint32_t>(next - row), size});
          scene.settings.greatest_entry_gap = kGapAtSources;
        } else if (step > 0) {
          scene.entrants.push_back({agent, step, 0, 0, 0.0F});
        } else {
          scene.agents[kept++] = agent;
        }
      }
    }
  }
  scene.agents.resize(kept);
}

void schedule_entries(Scene& scene) {
  std::ranges::stable_sort(scene.entrants, {}, &Entrant::step);
  queue_on_shared_spots(scene);
  list_sources(scene);
  const World world = world_of(scene);
  for (Entrant& entrant : scene.entrants) {
    const AgentParams& params = entrant.agent.params;
    const auto& trips = scene.itineraries.trips;
    if (!trips.empty() && trips[static_cast<size_t>(params.id) - 1].pause_steps > 0) continue;
    const auto& steering_states = scene.program.steering_states;
    const float cruise = steering_states.empty()
                             ? params.speed
                             : steering_states[static_cast<size_t>(params.id) - 1].cruise;
    entrant.agent.body.velocity =
        first_direction(world, entrant.agent) * std::min(cruise, params.speed);
  }
}

}  // namespace vrimmel
