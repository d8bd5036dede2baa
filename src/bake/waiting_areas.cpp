#include "bake/waiting_areas.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "routing/shared_route.hpp"
#include "scenario/limits.hpp"
#include "scenario/messages.hpp"

namespace vrimmel {
namespace {

/// An agent, or a party, that will wait in an area until a set time.
struct Visit {
  const Agent* leader;
  float time;                    ///< At which it would get there without stops or crowds.
  std::vector<uint32_t> stages;  ///< One for each member.
  Point entrance;                ///< Where its route reaches the area.
};

/// The goals that one visit walks to within an area.
struct Spot {
  float depth;                  ///< The distance from the nearest entrance.
  std::vector<uint32_t> goals;  ///< One for each member.
  Point point;
};

/// By waiting area.
std::map<uint32_t, std::vector<Visit>> visits_in(const Scene& scene) {
  const journeys::ItinerariesOf<HostArray>& all = scene.itineraries;
  std::map<uint32_t, std::vector<Visit>> visits;
  const auto add = [&](const Agent& agent, uint32_t entry_step) {
    const uint32_t person = static_cast<uint32_t>(agent.params.id) - 1;
    const journeys::Party party = all.parties.empty() ? journeys::Party{} : all.parties[person];
    if (party.size > 0 && party.first != person) return;
    const journeys::Trip& trip = all.trips[person];
    for (uint32_t i = 0; all.stages[trip.stage + i].kind != journeys::StageKind::finish; ++i) {
      const journeys::Stage& stage = all.stages[trip.stage + i];
      if (stage.kind != journeys::StageKind::wait || stage.until_step == 0 ||
          all.waiting_areas[stage.waiting_area].point_count > 0)
        continue;
      Visit& visit = visits[stage.waiting_area].emplace_back();
      visit.leader = &agent;
      visit.time = static_cast<float>(entry_step + trip.pause_steps) * scene.settings.time_step;
      for (uint32_t member = 0; member < std::max(party.size, 1U); ++member)
        visit.stages.push_back(all.trips[person + member].stage + i);
    }
  };
  for (const Agent& agent : scene.agents) add(agent, 0);
  for (const Entrant& entrant : scene.entrants) add(entrant.agent, entrant.step);
  return visits;
}

/// Adds the walks to the visits' times, and notes their entrances. Returns a sample of those.
std::vector<Point> walk_to_area(const Scene& scene, std::span<Visit> visits) {
  constexpr size_t kSamples = 64;
  const World world = world_of(scene);
  std::vector<Point> entrances;
  for (size_t i = 0; i < visits.size(); ++i) {
    const Agent& agent = *visits[i].leader;
    const Goal& goal = scene.goals[scene.itineraries.stages[visits[i].stages.front()].goal];
    const Place start{agent.anchor, agent.nav.route_triangle};
    visits[i].time += world.distance_to(goal, start) / std::max(agent.params.speed, 0.1F);
    const std::vector<Point> route = shared_route_from(world, goal, start);
    visits[i].entrance = route.empty() ? start.point : route.back();
    if (!route.empty() && i % (visits.size() / kSamples + 1) == 0)
      entrances.push_back(route.back());
  }
  return entrances;
}

/// Swaps spots until no swap shortens the walks, so that those who come together do not cross one
/// another's way in front of the standing crowd.
void uncross(std::span<const Visit* const> visits, std::span<Spot> spots) {
  const auto cost = [&](size_t visit, size_t spot) {
    const double walk = distance_between(visits[visit]->entrance, spots[spot].point);
    return walk * walk;
  };
  constexpr double kLeastGain = 0.1;  // m2
  for (bool has_swapped = true; std::exchange(has_swapped, false);) {
    for (size_t a = 0; a < spots.size(); ++a) {
      for (size_t b = 0; b < a; ++b) {
        if (cost(a, b) + cost(b, a) + kLeastGain > cost(a, a) + cost(b, b)) continue;
        std::swap(spots[a], spots[b]);
        has_swapped = true;
      }
    }
  }
}

/// The visits must be alike in their route meshes, because their spots are goals on those.
void deal_spots(std::vector<const Visit*>& visits, std::span<const Point> entrances, Scene& scene) {
  std::vector<journeys::Stage>& stages = scene.itineraries.stages;
  std::vector<Spot> spots;
  for (const Visit* visit : visits) {
    Spot spot{HUGE_VALF, {}, scene.goals[stages[visit->stages.front()].spot].point};
    for (const uint32_t stage : visit->stages) spot.goals.push_back(stages[stage].spot);
    for (const Point entrance : entrances)
      spot.depth = std::min(spot.depth, distance_between(entrance, spot.point));
    spots.push_back(std::move(spot));
  }
  std::ranges::stable_sort(spots, std::greater<>(), &Spot::depth);
  std::ranges::stable_sort(visits, {}, &Visit::time);
  constexpr float kRowDepth = 1.0F;  // m
  constexpr size_t kMostInRow = 128;
  for (size_t first = 0, count = 0; first < spots.size(); first += count) {
    count = 1;
    while (first + count < spots.size() && count < kMostInRow &&
           spots[first + count].depth > spots[first].depth - kRowDepth)
      ++count;
    uncross(std::span(visits).subspan(first, count), std::span(spots).subspan(first, count));
  }
  for (size_t i = 0; i < visits.size(); ++i) {
    for (size_t member = 0; member < visits[i]->stages.size(); ++member)
      stages[visits[i]->stages[member]].spot = spots[i].goals[member];
  }
}

}  // namespace

std::vector<uint32_t> lay_out_waiting_areas(const Scenario& scenario, const Plan& plan,
                                            journeys::ItinerariesOf<HostArray>& itineraries) {
  constexpr float kPersonalSpace = 0.6F;  // m
  constexpr double kFull = 3.5;           // Agents per square metre.
  std::vector<uint32_t> indices;
  for (const Stop& stop : scenario.stops) {
    indices.push_back(size_of(itineraries.waiting_areas));
    const auto* waiting = std::get_if<WaitingArea>(&stop.kind);
    if (waiting == nullptr) continue;
    const std::string what = named(kind_of(stop), stop.name);
    const double size = plan.shape_of(waiting->area, what).within(plan.shape()).square_metres();
    const std::vector<Point> line =
        waiting->toward
            ? plan.points_of({waiting->toward->wkt, waiting->toward->origin, waiting->area.floor},
                             what)
            : std::vector<Point>();
    itineraries.waiting_areas.push_back({waiting->capacity.value_or(static_cast<uint32_t>(
                                             std::clamp<double>(kFull * size, 1.0, kMaxAgents))),
                                         size_of(itineraries.toward_points), size_of(line),
                                         static_cast<float>(size), kPersonalSpace});
    std::ranges::copy(line, std::back_inserter(itineraries.toward_points));
  }
  itineraries.waiting_area_states.resize(itineraries.waiting_areas.size());
  return indices;
}

void fill_from_the_far_side(Scene& scene) {
  constexpr float kCrowded = 1.4F;     // Agents per square metre.
  constexpr float kLeastSpace = 0.2F;  // m
  if (scene.itineraries.waiting_areas.empty()) return;
  for (auto& [area, visits] : visits_in(scene)) {
    size_t people = 0;
    for (const Visit& visit : visits) people += visit.stages.size();
    journeys::WaitingAreaLayout& layout = scene.itineraries.waiting_areas[area];
    const float density =
        static_cast<float>(std::min<size_t>(people, layout.capacity)) / layout.square_metres;
    if (density < kCrowded) continue;
    // With more space than the full crowd will have, the first would spread over the others' spots.
    layout.personal_space =
        std::clamp(1.0F / std::sqrt(density) - 2.0F * scene.settings.greatest_radius, kLeastSpace,
                   layout.personal_space);
    const std::vector<Point> entrances = walk_to_area(scene, visits);
    std::map<std::vector<std::pair<uint32_t, uint32_t>>, std::vector<const Visit*>> alike;
    for (const Visit& visit : visits) {
      std::vector<std::pair<uint32_t, uint32_t>> meshes;
      for (const uint32_t stage : visit.stages) {
        const Goal& spot = scene.goals[scene.itineraries.stages[stage].spot];
        meshes.emplace_back(spot.mesh, spot.access_class);
      }
      alike[meshes].push_back(&visit);
    }
    for (auto& [meshes, some] : alike) deal_spots(some, entrances, scene);
  }
}

}  // namespace vrimmel
