#include "paths/pathing.hpp"

#include <fmt/format.h>

#include "scenario/limits.hpp"
#include "scenario/messages.hpp"
#include "site/cells.hpp"

namespace vrimmel {
namespace {

/// Corners are rounded off with chords of at most 11.25 degrees, which cut 0.48% into the arc. The
/// plan is shrunk by that much more, and by two ticks for rounding, so a path keeps its clearance.
constexpr int kStepsPerRightAngle = 12;

double clearance_for(double radius) {
  return radius > 0.0 ? 1.0049 * radius + 2.0 / CoordinateFrame::kTicks : 0.0;
}

double distance(Position a, Position b) {
  return norm({b.x - a.x, b.y - a.y});
}

}  // namespace

Pathing::Pathing(const Terrain& terrain, const PlannerSettings& settings,
                 const Traveller& traveller)
    : kind_(settings.kind),
      radius_(traveller.radius),
      most_cost_(settings.max_cost.value_or(kNoWay)),
      graph_(settings.graph) {
  validate(settings);
  if (const auto fault = range_fault("radius", radius_, {0.0, 10'000.0, "m"}))
    throw InputError(*fault);
  const auto* map = std::get_if<CellMap>(&terrain.ground);
  if (map != nullptr) {
    frame_ = frame_of(*map);
    y_points_down_ = map->y_points_down;
    has_costs_ = cells_.emplace(grid_of(*map, frame_)).has_costs();
    if (has_costs_ && (!is_on_grid(kind_) || settings.smooth)) {
      throw InputError(
          map->origin,
          fmt::format(
              "its cells have costs, which {} cannot heed. Use grid-astar alone, or give regions",
              settings.smooth ? "smoothing" : name_of(kind_)));
    }
    if (is_on_grid(kind_) && radius_ == 0.0 && !settings.smooth && terrain.obstacles.empty() &&
        terrain.regions.empty() && settings.cell.value_or(map->scale) == map->scale) {
      planner_ = make_planner(settings, *map, frame_);
      return;
    }
  }

  plan_ = std::make_unique<Plan>(map != nullptr ? area_of(*map) : std::get<Area>(terrain.ground),
                                 terrain.obstacles);
  frame_ = plan_->frame();
  if (map != nullptr) cells_.emplace(grid_of(*map, frame_));
  access_classes_ = std::make_unique<AccessClasses>(*plan_, terrain.regions, warnings_);
  access_class_ = access_classes_->class_for(traveller.group);
  const double clearance = clearance_for(radius_);
  eroded_ = std::make_unique<RouteMesh>(
      (*access_classes_)[access_class_].shape().grown(-clearance, kStepsPerRightAngle),
      std::span<const Shape>(), access_classes_->costs());
  has_costs_ = has_costs_ || eroded_->has_costs() || !graph_.empty();
  planner_ = make_planner(settings, {*access_classes_, access_class_, *eroded_, clearance, map}, {},
                          warnings_);
}

PathEnd Pathing::end_at(Position position) const {
  // In radii: how far a body is kept from the tip of a 40-degree corner.
  constexpr double kLongestLead = 3.0;
  constexpr double kRounding = 0.001;  // m
  if (!std::isfinite(position.x) || !std::isfinite(position.y))
    return {PathStatus::invalid, position};
  if (!frame_.can_hold({position.x, position.y})) return {PathStatus::outside, position};
  const Coordinates ticks = frame_.to_ticks({position.x, position.y});
  const Point point = nearest_point(ticks);
  if (!eroded_) {
    const bool is_free = cells_ && cells_->free_cell_at(to_coordinates(point));
    return {is_free ? PathStatus::found : PathStatus::outside, position, {point, kNone}};
  }
  if (const std::optional<Place> place = eroded_->locate(point))
    return {PathStatus::found, position, *place};

  const Plan& plan = (*access_classes_)[access_class_];
  if (const std::optional<Place> standing = plan.locate(position)) {
    for (const Place& place :
         eroded_->places_near(standing->point, kLongestLead * radius_ + kRounding)) {
      if (!in_sight(plan.mesh().view(), *standing, place.point)) continue;
      return {PathStatus::found, position, place,
              norm(to_coordinates(place.point) - ticks) / CoordinateFrame::kTicks};
    }
  }
  return {plan_->locate(position) ? PathStatus::unreachable : PathStatus::outside, position};
}

void Pathing::refuse(const PathEnd& end, std::string_view which, PathResult& result) const {
  std::string why = "is not made of finite numbers";
  if (end.status == PathStatus::outside)
    why = plan_ ? plan_->why_outside(end.given) : "is in no free cell";
  if (end.status == PathStatus::unreachable) {
    why = (*access_classes_)[access_class_].locate(end.given)
              ? fmt::format("has no room for a body of radius {:g} m", radius_)
              : "is in a closed region";
  }
  result.status = end.status;
  result.reason = fmt::format("the {} {} {}", which, to_text(end.given), why);
}

void Pathing::answer(const PathEnd& start, std::span<const PathEnd> goals, PathResult& result,
                     const GoalField* field, Trace* trace) const {
  thread_local Route route;
  thread_local std::vector<Place> anchors;
  std::vector<Position> memory = std::move(result.points);
  memory.clear();
  result = {};
  result.points = std::move(memory);

  const auto will_do = [](const PathEnd& end) { return end.status == PathStatus::found; };
  anchors.clear();
  for (const PathEnd& goal : goals) {
    if (will_do(goal)) anchors.push_back(goal.anchor);
  }
  if (goals.empty()) {
    result.reason = "there is no goal";
    return;
  }
  // The statuses are in order of severity.
  if (anchors.empty() && goals.front().status > start.status)
    return refuse(goals.front(), "goal", result);
  if (!will_do(start)) return refuse(start, "start", result);

  if (field != nullptr) {
    planner_->find(start.anchor, anchors.front(), *field, route);
  } else {
    planner_->find(start.anchor, anchors, route, trace);
  }
  for (uint32_t passed = 0; !will_do(goals[result.goal]) || passed++ < route.goal;) ++result.goal;
  result.shared = field != nullptr;
  report(route, start, goals[result.goal], result);
}

void Pathing::report(const Route& route, const PathEnd& start, const PathEnd& goal,
                     PathResult& result) const {
  result.expanded = route.expanded;
  if (route.verdict != Verdict::found) {
    result.status =
        route.verdict == Verdict::gave_up ? PathStatus::gave_up : PathStatus::unreachable;
    result.reason = route.verdict == Verdict::gave_up ? route.reason
                                                      : "no way leads from the start to the goal";
    return;
  }
  // A point exactly one radius from a wall is outside the eroded area only by the safety margin.
  const double margin = 2.0 * (clearance_for(radius_) - radius_) + 0.001;
  const bool leads_in = start.lead > margin;
  const bool leads_out = goal.lead > margin;
  result.points.push_back(start.given);
  for (size_t i = leads_in ? 0 : 1; i < route.turns.size() - (leads_out ? 0 : 1); ++i) {
    const Coordinates metres = frame_.to_metres(route.turns[i].at);
    result.points.push_back({metres.x, metres.y});
  }
  result.points.push_back(goal.given);
  for (size_t i = 1; i < result.points.size(); ++i)
    result.length += distance(result.points[i - 1], result.points[i]);
  const auto cost_of_lead = [&](const PathEnd& end) {
    return end.lead > 0.0 ? end.lead * eroded_->cost_of(end.anchor.triangle) : 0.0;
  };
  result.cost =
      has_costs_ ? route.cost / CoordinateFrame::kTicks + cost_of_lead(start) + cost_of_lead(goal)
                 : result.length;
  if (result.cost > most_cost_ + margin) {
    result = {.status = PathStatus::gave_up,
              .points = {},
              .expanded = route.expanded,
              .reason = "the way it found costs more than the limit"};
    return;
  }
  result.shortest = route.shortest && !leads_in && !leads_out;
  result.status = PathStatus::found;
}

}  // namespace vrimmel
