#include "bake/crowd.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "bake/start_ground.hpp"
#include "models/orca.hpp"
#include "models/pedestrian/model.hpp"
#include "scenario/draw.hpp"
#include "scenario/messages.hpp"
#include "scenario/trips.hpp"

namespace vrimmel {
namespace {

/// The share of a group's area that may lie in pockets with no way out before it is an error.
constexpr double kMostCutOff = 0.05;
/// Pockets of this many square metres in all are nooks, whatever their share of a small area.
constexpr double kNook = 1.0;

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

/// Goal maps give the same routes as the exact navmesh planners, and are cheaper to follow.
bool needs_own_paths(const Group& group) {
  if (!group.planner) return false;
  const PlannerSettings& planner = *group.planner;
  const bool is_limited = planner.weight || planner.max_open || planner.max_cost;
  return is_limited ||
         (planner.kind != PlannerKind::navmesh && planner.kind != PlannerKind::goal_map);
}

class CrowdMaker {
 public:
  CrowdMaker(const Scenario& scenario, const Parties& parties, Router& router,
             std::vector<std::string>& warnings)
      : scenario_(scenario),
        parties_(parties),
        access_classes_(router.access_classes()),
        router_(router),
        warnings_(warnings),
        agents_(draw_bodies(scenario, parties)),
        classes_(radii_of(agents_)) {}

  std::vector<Agent> make() && {
    for_each_group(&CrowdMaker::count_point_goals);
    for_each_group(&CrowdMaker::give_goals);
    for_each_group(&CrowdMaker::give_planners);
    for_each_group(&CrowdMaker::place_given);
    if (std::ranges::any_of(scenario_.groups, [](const Group& group) {
          return group.size() > group.starts.size();
        })) {
      Placer placer(scenario_.seed, parties_, std::ranges::max(radii_of(agents_)));
      for_each_group(&CrowdMaker::occupy_given, placer);
      for_each_group(&CrowdMaker::place_at_random, placer);
    }
    return std::move(agents_);
  }

 private:
  /// The agents of one part of a group.
  struct Members {
    const Group& group;
    GroupPart part;
    GroupMessages messages;
    std::span<Agent> agents;
    uint32_t access_class;
    const Plan& plan;  ///< The plan of that access class.

    std::optional<Position> point_goal(size_t row) const {
      if (!group.starts.empty() && group.starts[row].goal) return group.starts[row].goal;
      const auto* point = std::get_if<Position>(part.goal);
      return point != nullptr ? std::optional(*point) : std::nullopt;
    }
    InputError error(std::string_view key, const std::string& message) const {
      return part.trip != nullptr ? messages.error_in_trip(*part.trip, message)
                                  : messages.error(key, message);
    }
    const char* area_word() const { return part.trip != nullptr ? "origin" : "area"; }
  };

  struct PointGoal {
    size_t people = 0;
    std::optional<uint32_t> shared;
  };

  template <class... More>
  void for_each_group(void (CrowdMaker::*work)(const Members&, More&...), More&... more) {
    size_t first = 0;
    for (size_t i = 0; i < scenario_.groups.size(); ++i) {
      const Group& group = scenario_.groups[i];
      for (const GroupPart& part : parts_of(group)) {
        const uint32_t access_class = access_classes_.class_for(group.name);
        (this->*work)({group,
                       part,
                       {scenario_, i},
                       std::span(agents_).subspan(first, part.size),
                       access_class,
                       access_classes_[access_class]},
                      more...);
        first += part.size;
      }
    }
  }

  RouteClass class_of(const Members& members, size_t row) const {
    return {members.access_class, classes_.clearance_for(members.agents[row].params.radius)};
  }

  static InputError goal_error(const Members& members, size_t row, const std::string& message) {
    const bool is_own = !members.group.starts.empty() && members.group.starts[row].goal;
    return is_own ? members.messages.error_in_row(row, message) : members.error("goal", message);
  }

  void count_point_goals(const Members& members) {
    for (size_t row = 0; row < members.agents.size(); ++row) {
      const std::optional<Position> point = members.point_goal(row);
      if (!point) continue;
      if (!members.plan.locate(*point)) {
        throw goal_error(members, row,
                         fmt::format("the goal {} {}", to_text(*point),
                                     access_classes_.why_outside(members.access_class, *point)));
      }
      PointGoal& goal = point_goals_[{point->x, point->y, class_of(members, row),
                                      !members.group.journey.empty()}];
      if (!needs_own_paths(members.group)) ++goal.people;
    }
  }

  uint32_t goal_at(const Members& members, size_t row, Position point) {
    const Agent& agent = members.agents[row];
    const bool is_on_journey = !members.group.journey.empty();
    PointGoal& known = point_goals_.at({point.x, point.y, class_of(members, row), is_on_journey});
    const bool wants_map =
        members.group.planner && members.group.planner->kind == PlannerKind::goal_map;
    if (known.shared && !needs_own_paths(members.group)) return *known.shared;
    const bool shared =
        !needs_own_paths(members.group) && (wants_map || known.people >= kMinAgentsForGoalMap);
    const auto goal = router_.goals().add_point(members.plan.locate(point).value_or(Place{}),
                                                class_of(members, row), {shared, is_on_journey});
    if (!goal) throw goal_error(members, row, no_space_at(point, agent.params.radius));
    if (shared) known.shared = goal;
    return *goal;
  }

  void give_goals(const Members& members) {
    std::map<RouteClass, uint32_t> common;
    for (size_t row = 0; row < members.agents.size(); ++row) {
      Agent& agent = members.agents[row];
      if (const std::optional<Position> point = members.point_goal(row)) {
        agent.params.goal = goal_at(members, row, *point);
        continue;
      }
      const auto [known, is_new] = common.try_emplace(class_of(members, row), 0);
      if (is_new)
        known->second = add_common_goal(*members.part.goal, scenario_.exits, known->first, router_);
      agent.params.goal = known->second;
    }
  }

  void give_planners(const Members& members) {
    const std::optional<PlannerSettings>& settings = members.group.planner;
    if (!settings || !needs_own_paths(members.group)) return;
    if (members.part.first == 0 && settings->kind == PlannerKind::grid_dfs && !settings->smooth) {
      warnings_.emplace_back(members.messages
                                 .error("planner",
                                        "the paths of grid-dfs can wind through every cell. Add "
                                        "smooth = true, or choose another planner")
                                 .what());
    }
    if (members.part.first == 0) {
      planner_ = router_.replanner().add_planner(
          {*settings, members.messages.name(), members.messages.origin("planner")});
    }
    for (Agent& agent : members.agents) {
      if (!router_.goals()[agent.params.goal].is_routed()) continue;
      agent.params.goal = router_.goals().with_planner(agent.params.goal, planner_);
      router_.replanner().prepare(agent.params.goal, warnings_);
    }
  }

  /// Returns false if the goal cannot be reached from there.
  bool stand_at(const Members& members, Agent& agent, Place place) const {
    agent.body.position = place.point;
    agent.nav.triangle = access_classes_.first_triangle(members.access_class) + place.triangle;
    if (!router_.goals()[agent.params.goal].is_routed()) return true;
    const std::optional<Place> anchor = router_.anchors().find(place, agent.params.goal);
    if (!anchor) return false;
    put_anchor(*anchor, agent);
    return true;
  }

  std::string unreachable_message(const Members& members, size_t row,
                                  const std::string& from) const {
    const std::optional<Position> point = members.point_goal(row);
    return vrimmel::unreachable_message(point ? *point : *members.part.goal, from,
                                        members.agents[row].params.radius, class_of(members, row));
  }

  void place_given(const Members& members) {
    for (size_t row = 0; row < members.group.starts.size(); ++row) {
      const Position start = members.group.starts[row].position;
      const std::optional<Place> place = members.plan.locate(start);
      if (!place) {
        throw members.messages.error_in_row(
            row, fmt::format("the start {} {}", to_text(start),
                             access_classes_.why_outside(members.access_class, start)));
      }
      if (!stand_at(members, members.agents[row], *place)) {
        throw members.messages.error_in_row(
            row, unreachable_message(members, row, "the start " + to_text(start)));
      }
    }
  }

  void occupy_given(const Members& members, Placer& placer) {
    for (size_t row = 0; row < members.group.starts.size(); ++row) {
      const Agent& agent = members.agents[row];
      if (members.group.starts[row].time == 0.0) {
        placer.occupy(agent.body.position, agent.params.radius);
      }
    }
  }

  /// Where the agents may start, as a key for the cache of grounds. It is empty for the whole plan.
  static std::string start_key(const Members& members) {
    const TripBatch* trip = members.part.trip;
    if (trip == nullptr || trip->origin.index() == 0)
      return members.group.area ? "=" + members.group.area->wkt : "";
    const auto* centre = std::get_if<Position>(&trip->origin);
    return centre != nullptr ? fmt::format("@{} {} {}", centre->x, centre->y, trip->origin_radius)
                             : "#" + std::get<std::string>(trip->origin);
  }

  /// The part of the eroded plan on which the agents may start.
  Shape start_shape(const Members& members, RouteClass kind) {
    const Shape& eroded = router_.meshes().eroded_area(kind);
    const TripBatch* trip = members.part.trip;
    if (trip == nullptr || trip->origin.index() == 0) {
      if (!members.group.area) return eroded;
      return eroded.within(
          members.plan.shape_of(*members.group.area, "the area of " + members.messages.name()));
    }
    if (const auto* name = std::get_if<std::string>(&trip->origin)) {
      const Shape area =
          members.plan.shape_of(*area_named(scenario_, *name), named("origin", *name));
      return eroded.within(reach_of(area, members.plan.shape(), eroded, kind.clearance));
    }
    const Position centre = std::get<Position>(trip->origin);
    if (!members.plan.frame().can_hold({centre.x, centre.y}))
      throw members.error("trips", fmt::format("the origin {} {}", to_text(centre),
                                               members.plan.why_outside(centre)));
    return ground_around(members.plan, eroded, centre, trip->origin_radius);
  }

  StartGround& ground_of(const Members& members, size_t row) {
    const RouteClass kind = class_of(members, row);
    const std::pair key(kind, start_key(members));
    if (const auto known = grounds_.find(key); known != grounds_.end()) return known->second;
    // Triangulating the whole of a large plan again would take long.
    const uint32_t goal = members.agents[row].params.goal;
    if (key.second.empty() && router_.goals()[goal].is_routed())
      return grounds_.emplace(key, router_.goals().mesh_of(goal).mesh).first->second;
    return grounds_.emplace(key, start_shape(members, kind)).first->second;
  }

  /// Where the largest of the bodies fits and can reach the goal.
  const Floor& floor_for(const Members& members) {
    const size_t largest = std::ranges::max_element(
                               members.agents, {}, [](const Agent& a) { return a.params.radius; }) -
                           members.agents.begin();
    Agent probe = members.agents[largest];
    StartGround& whole = ground_of(members, largest);
    if (whole.empty()) {
      throw members.error(
          "area", fmt::format("its {} has no walkable room for a body of radius {:.3g} m. Move it "
                              "onto the plan{}, or widen it",
                              members.area_word(), probe.params.radius,
                              members.access_class != 0 ? " and out of closed regions" : ""));
    }
    const StartGround::Reachable& ground = whole.reachable([&](Point point) {
      return stand_at(members, probe,
                      members.plan.locate(members.plan.position_of(point)).value_or(Place{}));
    });
    if (ground.cut_off == 0.0) return ground.floor;
    const std::string part =
        fmt::format("{:.3g} m2 of its {}, near {},", ground.cut_off, members.area_word(),
                    to_text(members.plan.position_of(ground.example)));
    const bool is_nook = ground.cut_off < kNook && ground.cut_off < ground.square_metres;
    if (ground.cut_off > kMostCutOff * ground.square_metres && !is_nook)
      throw members.error("goal", unreachable_message(members, largest, part));
    // Thousands of trips may share an origin.
    if (warned_.emplace(&members.group, &ground).second)
      warnings_.emplace_back(
          members.error("area", part + " has no way to the goal. Nobody starts there").what());
    return ground.floor;
  }

  void place_at_random(const Members& members, Placer& placer) {
    if (!members.group.starts.empty()) return;
    const std::vector<float> radii = radii_of(members.agents);
    const auto first_id = static_cast<uint32_t>(members.agents.front().params.id);
    const Floor& floor = floor_for(members);
    std::vector<Point> points;
    if (members.group.source || members.part.is_later_trip()) {
      for (uint32_t row = 0; row < radii.size(); ++row)
        points.push_back(placer.entry_point(floor, points, radii[row], first_id + row));
    } else {
      points = placer.place(floor, radii, first_id);
    }
    if (points.size() < radii.size() && members.part.trip != nullptr) {
      throw members.error(
          "count",
          fmt::format(
              "count = {} is more people than fit at its origin at once, which has room for "
              "{} beside earlier trips. Give an end time, so that they enter one after "
              "another, or enlarge the origin",
              radii.size(), points.size()));
    }
    if (points.size() < radii.size()) {
      throw members.messages.error(
          "count", fmt::format("count = {} is more people than fit in its area, which has room for "
                               "{} beside earlier groups and at the spacing of its largest body. "
                               "Lower the count or the radius, or enlarge the area",
                               radii.size(), points.size()));
    }
    stand_at_all(members, points);
  }

  void stand_at_all(const Members& members, std::span<const Point> points) const {
    std::vector<uint8_t> is_reachable(points.size());
    router_.meshes().workers().for_ranges(points.size(), 32, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        const std::optional<Place> place =
            members.plan.locate(members.plan.position_of(points[row]));
        is_reachable[row] = stand_at(members, members.agents[row], place.value_or(Place{})) ? 1 : 0;
      }
    });
    const size_t row = std::ranges::find(is_reachable, 0) - is_reachable.begin();
    if (row == points.size()) return;
    throw members.error(
        "goal", unreachable_message(members, row, to_text(members.plan.position_of(points[row]))));
  }

  const Scenario& scenario_;
  const Parties& parties_;
  AccessClasses& access_classes_;
  Router& router_;
  std::vector<std::string>& warnings_;
  std::vector<Agent> agents_;
  RadiusClasses classes_;
  std::map<std::tuple<double, double, RouteClass, bool>, PointGoal> point_goals_;
  uint32_t planner_ = 0;  ///< That of the group in hand.
  std::map<std::pair<RouteClass, std::string>, StartGround> grounds_;
  std::set<std::pair<const Group*, const StartGround::Reachable*>> warned_;
};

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
  return CrowdMaker(scenario, parties, router, warnings).make();
}

}  // namespace vrimmel
