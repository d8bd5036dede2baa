#include "bake/crowd.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bake/members.hpp"
#include "models/orca.hpp"
#include "models/pedestrian/model.hpp"
#include "scenario/draw.hpp"
#include "scenario/messages.hpp"
#include "scenario/trips.hpp"

namespace vrimmel {
namespace {

/// An early, rough check. Placing the agents would be exact, but would allocate their memory first.
void refuse_far_too_many(const Scenario& scenario, double square_metres) {
  constexpr size_t kMany = 1'000'000;
  for (size_t i = 0; i < scenario.groups.size(); ++i) {
    const Group& group = scenario.groups[i];
    const double radius = span_of(group.radius.value_or(usual_radius(scenario.model))).min;
    if (group.source || group.count < kMany || group.count * radius * radius < square_metres)
      continue;
    throw GroupMessages(scenario, i)
        .error("count", fmt::format("count = {} is more people than fit on a plan of {:.0f} m2. "
                                    "Lower the count, or check the plan's unit",
                                    group.count, square_metres));
  }
}

/// A party walks at one speed: that of its leader, or the least that its starts give.
void share_speeds(const Parties& parties, const Group& group, std::span<Agent> agents) {
  for (size_t row = 0; parties.any() && row < agents.size();) {
    const size_t index = static_cast<size_t>(agents[row].params.id) - 1;
    const std::span members = agents.subspan(row, parties.size_of_party(index));
    float speed = members.front().params.speed * parties.speed_factor(index);
    for (size_t i = 0; !group.starts.empty() && i < members.size(); ++i)
      speed = std::min(speed, group.starts[row + i].speed.value_or(speed));
    for (Agent& member : members) member.params.speed = speed;
    row += members.size();
  }
}

std::vector<Agent> draw_bodies(const Scenario& scenario, const Parties& parties) {
  const Distribution usual = usual_radius(scenario.model);
  size_t total = 0;
  for (const Group& group : scenario.groups) total += group.size();
  std::vector<Agent> agents(total);
  uint32_t id = 0;
  for (const Group& group : scenario.groups) {
    for (size_t row = 0, rows = group.size(); row < rows; ++row) {
      AgentParams& params = agents[id++].params;
      params.id = AgentId{id};
      params.radius = static_cast<float>(
          draw(group.radius.value_or(usual), scenario.seed, Purpose::radius, id));
      params.speed = static_cast<float>(draw(group.speed, scenario.seed, Purpose::speed, id));
      if (group.starts.empty()) continue;
      params.radius = group.starts[row].radius.value_or(params.radius);
      params.speed = group.starts[row].speed.value_or(params.speed);
    }
    share_speeds(parties, group, std::span(agents).subspan(id - group.size(), group.size()));
  }
  return agents;
}

}  // namespace

double usual_radius(Model model) {
  return model == Model::pedestrian ? Pedestrian::kDefaultRadius : Orca::kDefaultRadius;
}

std::vector<float> radii_of(std::span<const Agent> agents) {
  std::vector<float> radii;
  radii.reserve(agents.size());
  for (const Agent& agent : agents) radii.push_back(agent.params.radius);
  return radii;
}

uint32_t add_common_goal(const Destination& goal, std::span<const Exit> exits, RouteClass kind,
                         Router& router) {
  if (const auto* way = std::get_if<Direction>(&goal)) {
    const double scale = std::max(std::abs(way->x), std::abs(way->y));
    return router.goals().add_unrouted(
        GoalKind::direction, direction_of({way->x / scale, way->y / scale}), kind.access_class);
  }
  const auto* named = std::get_if<ToExits>(&goal);
  if (named == nullptr)
    return router.goals().add_unrouted(GoalKind::none, {0.0F, 0.0F}, kind.access_class);
  return router.goals().add_areas(exit_indices(exits, named->names), kind, AreaUse::exit);
}

std::string no_space_at(Position goal, float radius) {
  return fmt::format(
      "at the goal {} there is no room for a body of radius {:.3g} m. Move it away from the walls",
      to_text(goal), radius);
}

std::string unreachable_message(const Destination& goal, const std::string& from, float radius,
                                RouteClass kind) {
  const auto* point = std::get_if<Position>(&goal);
  return fmt::format(
      "{} is unreachable from {} for a body of radius {:.3g} m. Open a way at least {:.3g} m "
      "wide{}, or use a smaller radius",
      point != nullptr
          ? "the goal " + to_text(*point)
          : fmt::format("the exit \"{}\"", fmt::join(std::get<ToExits>(goal).names, "\" or \"")),
      from, radius, std::ceil(200.0 * kind.clearance) / 100.0,
      kind.access_class != 0 ? " outside the regions that are closed to the group" : "");
}

std::vector<Agent> make_crowd(const Scenario& scenario, const Parties& parties, Router& router,
                              std::vector<std::string>& warnings) {
  refuse_far_too_many(scenario, router.access_classes()[0].shape().square_metres());
  std::vector<Agent> agents = draw_bodies(scenario, parties);
  const RadiusClasses classes(radii_of(agents));
  std::vector<Members> crowd;
  for (size_t i = 0, first = 0; i < scenario.groups.size(); ++i) {
    const Group& group = scenario.groups[i];
    for (const GroupPart& part : parts_of(group)) {
      const uint32_t access_class = router.access_classes().class_for(group.name, group.wheelchair);
      crowd.push_back({group,
                       part,
                       {scenario, i},
                       std::span(agents).subspan(first, part.size),
                       access_class,
                       router.access_classes()[access_class],
                       classes});
      first += part.size;
    }
  }
  give_goals(crowd, scenario.exits, router, warnings);
  place_agents(crowd, scenario, parties, router, warnings);
  return agents;
}

}  // namespace vrimmel
