#include "bake/journeys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bake/placement.hpp"
#include "bake/waiting_areas.hpp"
#include "geometry/polygon_bands.hpp"
#include "scenario/draw.hpp"
#include "scenario/messages.hpp"
#include "scenario/time_steps.hpp"
#include "scenario/trips.hpp"

namespace vrimmel {
namespace {

using namespace journeys;

/// The queue's points, head first. Throws InputError unless agents can walk along them.
std::vector<Point> line_of(const Stop& stop, const Queue& queue, const Plan& plan) {
  const std::string what = named("queue", stop.name);
  const std::vector<Point> points = plan.points_of(queue.line, what);
  for (size_t i = 0; i < points.size(); ++i) {
    const Position position = plan.position_of(points[i]);
    const std::optional<Place> place = plan.place_at(points[i]);
    if (!place) {
      throw InputError(queue.line.origin,
                       fmt::format("{}: its point {} {}", what, to_text(position),
                                   plan.why_outside(position, plan.atlas().level_at(points[i]))));
    }
    if (i > 0 && !in_sight(plan.mesh().view(), *place, points[i - 1])) {
      throw InputError(queue.line.origin,
                       fmt::format("{} meets a wall on the way to {}. Lead it round the wall", what,
                                   to_text(position)));
    }
  }
  return points;
}

/// The part of an area that is visible from `centre`.
Shape in_sight_of(Position centre, const Shape& area, const Plan& plan) {
  const std::optional<Place> place =
      plan.locate(centre, plan.atlas().level_at(nearest_point(area.point_inside())));
  if (!place) return area;  // The middle of a kiosk is reached from any side.
  const Coordinates eye = to_coordinates(place->point);
  const double far = 2.0 * norm(area.bounds().size());
  const Shape floor = area.within(plan.shape());
  // A blocked line of sight re-enters the floor through an edge that faces away from the centre.
  std::vector<Outline> shadows;
  const auto cast_shadows = [&](Ring ring, bool is_hole) {
    double twice_area = 0.0;
    for (size_t i = 1; i < ring.size(); ++i) twice_area += cross(ring[i - 1] - eye, ring[i] - eye);
    if ((twice_area < 0.0) != is_hole) std::ranges::reverse(ring);
    for (size_t i = 1; i < ring.size(); ++i) {
      const Coordinates a = ring[i - 1] - eye;
      const Coordinates b = ring[i] - eye;
      if (cross(a, b) >= -norm(b - a)) continue;
      const auto far_along = [&](Coordinates way) { return way * (far / norm(way)); };
      Ring& shadow = shadows.emplace_back().outer;
      for (const Coordinates corner :
           {a, b, far_along(b), far_along(far_along(a) + far_along(b)), far_along(a), a})
        shadow.push_back(plan.frame().to_metres(eye + corner));
    }
  };
  for (const Outline& outline : floor.outlines()) {
    cast_shadows(outline.outer, false);
    for (const Ring& hole : outline.holes) cast_shadows(hole, true);
  }
  if (shadows.empty()) return area;
  Mending mending{.may_cross = true};
  // Growing the shadows closes the slivers that rounding leaves between them.
  return floor.without(Shape::covering(shadows, plan.frame(), mending).grown(0.001));
}

Shape shape_of(const Stop& stop, const Plan& plan) {
  const std::string what = named(kind_of(stop), stop.name);
  if (const auto* queue = std::get_if<Queue>(&stop.kind)) {
    constexpr double kHalf = 0.05;  // m
    const Coordinates end = plan.frame().to_metres(line_of(stop, *queue, plan).back());
    Outline square;
    for (const Coordinates way : {Coordinates{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}})
      square.outer.push_back(end + way * kHalf);
    return Shape::covering({&square, 1}, plan.frame());
  }
  const auto* waiting = std::get_if<WaitingArea>(&stop.kind);
  const Shape shape =
      plan.shape_of(waiting != nullptr ? waiting->area : std::get<Waypoint>(stop.kind).area, what);
  if (shape.within(plan.shape()).empty()) {
    throw InputError(origin_of(stop),
                     what + " lies outside the walkable area. Move it so that the two overlap");
  }
  const auto* waypoint = std::get_if<Waypoint>(&stop.kind);
  return waypoint != nullptr && waypoint->centre ? in_sight_of(*waypoint->centre, shape, plan)
                                                 : shape;
}

bool has_pre_movement(const Group& group) {
  const auto* time = std::get_if<double>(&group.pre_movement);
  return time == nullptr || *time > 0.0;
}

class TripMaker {
 public:
  TripMaker(const Scenario& scenario, const Parties& parties, Router& router, Scene& scene)
      : scenario_(scenario),
        parties_(parties),
        router_(router),
        scene_(scene),
        all_(scene.itineraries),
        counts_exits_(std::ranges::any_of(scenario.groups, [](const Group& group) {
          return group.exit_choice == ExitChoice::quickest;
        })) {
    for (uint32_t i = 0; i < scenario.stops.size(); ++i) stops_[scenario.stops[i].name] = i;
  }

  void make() && {
    add_service_points();
    waiting_areas_ = lay_out_waiting_areas(scenario_, router_.access_classes()[0], all_);
    auto agent = scene_.agents.begin();
    for (size_t index = 0; index < scenario_.groups.size(); ++index) {
      for (const GroupPart& part : parts_of(scenario_.groups[index])) {
        for (size_t row = 0; row < part.size; ++row) add_trip(index, *part.goal, *agent++);
      }
    }
    Needs& needs = scene_.settings.journeys;
    needs.trips = true;
    needs.parties = parties_.any();
    needs.held_places = scenario_.model == Model::pedestrian &&
                        std::ranges::any_of(scenario_.groups, has_pre_movement);
    needs.queues = !all_.queue_points.empty();
    if (counts_exits_ || has_choices_ || (needs.queues && needs.timetables))
      needs.exit_load_steps = steps_between_load_counts(scenario_.time_step);
    if (std::ranges::count(all_.stages, StageKind::wait, &Stage::kind) > 0)
      all_.waits.resize(all_.stages.size());
    needs.standing = needs.held_places || !all_.waits.empty();
    if (needs.queues) all_.services.resize(all_.stages.size());
    all_.nearer_than.resize(all_.service_points.size() * kDistanceBins);
  }

 private:
  struct Traveller {
    size_t group;
    const Agent& agent;
    RouteClass kind;
    const std::vector<std::string>* exits;  ///< Null for a point goal, or none.
    uint32_t leader;                        ///< The id for which all that a party shares is drawn.
    uint32_t draws = 0;

    uint32_t id() const { return static_cast<uint32_t>(agent.params.id); }
  };

  /// Adds a service point for each of the router's areas: the exits, then the stops.
  void add_service_points() {
    constexpr float kDoorHeadway = 0.55F;  // s; that of a door 1 m wide.
    const size_t count = scenario_.exits.size() + scenario_.stops.size();
    all_.service_points.resize(count);
    all_.service_point_states.assign(count, {0, 0, 0, 0, 0, 0, kDoorHeadway});
    for (size_t i = scenario_.exits.size(); i < count; ++i) {
      const Stop& stop = scenario_.stops[i - scenario_.exits.size()];
      const auto* queue = std::get_if<Queue>(&stop.kind);
      if (queue == nullptr) continue;
      const std::vector<Point> line = line_of(stop, *queue, router_.access_classes()[0]);
      router_.tables().tie_to_line(static_cast<uint32_t>(i), line);
      ServicePoint& service_point = all_.service_points[i];
      service_point = {size_of(all_.queue_points), size_of(line), 0.0F,
                       static_cast<float>(queue->spacing)};
      for (size_t k = 0; k < line.size(); ++k) {
        if (k > 0) service_point.length += distance_between(line[k - 1], line[k]);
        all_.queue_points.push_back({line[k], service_point.length});
      }
      all_.service_point_states[i].headway = mean_headway(*queue);
    }
  }

  static float mean_headway(const Queue& queue) {
    constexpr uint32_t kSamples = 256;
    constexpr double kSingleFile = 1.0;  // s
    double sum = 0.0;
    for (uint32_t i = 0; i < kSamples; ++i) sum += draw(queue.service, 0, Purpose::duration, i);
    return static_cast<float>(std::max(sum / kSamples, kSingleFile));
  }

  void add_trip(size_t index, const Destination& destination, Agent& agent) {
    const Group& group = scenario_.groups[index];
    const Goal goal = router_.goals()[agent.params.goal];
    const auto* exits = std::get_if<ToExits>(&destination);
    const size_t person = all_.trips.size();
    Traveller traveller{index,
                        agent,
                        {goal.access_class, goal.clearance},
                        goal.is_exits() ? &exits->names : nullptr,
                        parties_.leader_of(person) + 1};
    const double pause =
        draw(group.pre_movement, scenario_.seed, Purpose::pre_movement, traveller.leader);

    uint32_t first = size_of(all_.stages);
    add_steps(group.journey, traveller);
    const Stage last = last_stage(traveller, exits);
    // Most people only walk to a goal, and can share that one stage.
    if (first == all_.stages.size() && first > 0 && all_.stages.back().goal == last.goal &&
        all_.stages.back().chooses == last.chooses) {
      --first;
    } else {
      all_.stages.push_back(last);
    }
    agent.params.goal = all_.stages[first].goal;
    all_.trips.push_back(
        {first, Phase::beginning, steps_until(pause, scenario_.time_step), 0, kNoOption, 0, 0, 0});
    if (!parties_.any()) return;
    const uint32_t size = parties_.size_of_party(person);
    all_.parties.push_back(size > 1 ? Party{parties_.leader_of(person), size, first} : Party{});
  }

  void add_steps(const Journey& journey, Traveller& traveller) {
    for (const JourneyStep& step : journey) {
      if (step.branches.empty()) {
        all_.stages.push_back(stage_at(step, traveller));
        continue;
      }
      const Branch& branch =
          step.branches[pick_by_share(step.branches, uniform(Purpose::branch, traveller))];
      if (!branch.exits.empty()) traveller.exits = &branch.exits;
      add_steps(branch.via, traveller);
    }
  }

  double uniform(Purpose purpose, Traveller& traveller) const {
    return unit_double(random_bits(scenario_.seed, purpose, traveller.draws++, traveller.leader));
  }

  void add_duration(const Distribution& time, uint32_t id, Traveller& traveller) {
    const double seconds = draw(time, scenario_.seed, Purpose::duration, id, traveller.draws++);
    all_.durations.push_back(static_cast<uint32_t>(std::llround(seconds / scenario_.time_step)));
  }

  const Stop& stop_at(uint32_t area) const {
    return scenario_.stops[area - scenario_.exits.size()];
  }

  Stage stage_at(const JourneyStep& step, Traveller& traveller) {
    std::vector<uint32_t> areas;
    areas.reserve(step.stops.size());
    for (const std::string& name : step.stops)
      areas.push_back(size_of(scenario_.exits) + stops_.at(name));
    const Stop& first = stop_at(areas.front());
    Stage stage{};
    stage.goal = router_.goals().add_areas(areas, traveller.kind, AreaUse::stop);
    require_way(stage.goal, named(kind_of(first), first.name), traveller);
    stage.first_duration = size_of(all_.durations);
    if (const auto* waiting = std::get_if<WaitingArea>(&first.kind)) {
      stage.kind = StageKind::wait;
      stage.spot = spot_in(stage.goal, traveller);
      stage.until_step = steps_until(waiting->until.value_or(0.0), scenario_.time_step);
      add_duration(waiting->duration, traveller.leader, traveller);
      stage.waiting_area = waiting_areas_[areas.front() - scenario_.exits.size()];
    } else if (std::holds_alternative<Queue>(first.kind)) {
      stage.kind = StageKind::queue;
      stage.chooses = true;
      has_choices_ = has_choices_ || areas.size() > 1;
      for (const uint32_t area : areas) require_open_line(area, traveller);
      offer(areas, traveller.kind, AreaUse::stop, stage);
      for (const uint32_t area : areas)
        add_duration(std::get<Queue>(stop_at(area).kind).service, traveller.id(), traveller);
    }
    return stage;
  }

  Stage last_stage(const Traveller& traveller, const ToExits* groups_own) {
    Stage stage{};
    stage.kind = StageKind::finish;
    stage.goal = traveller.agent.params.goal;
    if (traveller.exits == nullptr) return stage;
    const bool has_changed = groups_own == nullptr || traveller.exits != &groups_own->names;
    if (!has_changed && !counts_exits_) return stage;
    const std::vector<uint32_t> exits = exit_indices(scenario_.exits, *traveller.exits);
    if (has_changed) {
      stage.goal = router_.goals().add_areas(exits, traveller.kind, AreaUse::exit);
      require_way(stage.goal, named("exit", traveller.exits->front()), traveller);
    }
    stage.chooses = scenario_.groups[traveller.group].exit_choice == ExitChoice::quickest;
    if (counts_exits_) offer(exits, traveller.kind, AreaUse::option, stage);
    return stage;
  }

  void offer(const std::vector<uint32_t>& areas, RouteClass kind, AreaUse use, Stage& stage) {
    const auto [known, is_new] = offers_.try_emplace({areas, kind}, size_of(all_.options));
    for (size_t i = 0; is_new && i < areas.size(); ++i)
      all_.options.push_back({router_.goals().add_areas({areas[i]}, kind, use), areas[i]});
    stage.first_option = known->second;
    stage.option_count = size_of(areas);
  }

  void require_way(uint32_t goal, const std::string& what, const Traveller& traveller) const {
    const Agent& agent = traveller.agent;
    if (router_.goals().leads_to(goal, {agent.anchor, agent.nav.route_triangle})) return;
    throw GroupMessages(scenario_, traveller.group)
        .error("journey",
               fmt::format("{} is unreachable from {} for a body of radius {:.3g} m. Open a way to "
                           "it, or move it out of regions that are closed to the group",
                           what, router_.access_classes()[0].text_of(agent.body.position),
                           agent.params.radius));
  }

  void require_open_line(uint32_t area, const Traveller& traveller) {
    const uint32_t access_class = traveller.kind.access_class;
    if (access_class == 0 || !checked_lines_.emplace(area, access_class).second) return;
    try {
      line_of(stop_at(area), std::get<Queue>(stop_at(area).kind),
              router_.access_classes()[access_class]);
    } catch (const InputError&) {
      throw GroupMessages(scenario_, traveller.group)
          .error("journey", named("queue", stop_at(area).name) +
                                " leads through a region that is closed to the group. Move it, or "
                                "open the region");
    }
  }

  /// Adds a goal at a random point of a waiting area, in the agent's piece of the navmesh.
  uint32_t spot_in(uint32_t goal, Traveller& traveller) {
    const uint32_t piece =
        router_.goals().mesh_of(goal).mesh.piece_of(traveller.agent.nav.route_triangle);
    auto floor = floors_.find({goal, piece});
    if (floor == floors_.end())
      floor =
          floors_.emplace(std::pair(goal, piece), SpawnArea(router_.goals().ground_of(goal, piece)))
              .first;
    const std::array shares{uniform(Purpose::spot, traveller), uniform(Purpose::spot, traveller),
                            uniform(Purpose::spot, traveller)};
    const Plan& plan = router_.access_classes()[traveller.kind.access_class];
    const Place place = plan.place_at(floor->second.point_at(shares)).value_or(Place{});
    return router_.goals()
        .add_point(place, traveller.kind, {.is_on_journey = true, .is_stop = true})
        .value_or(goal);
  }

  const Scenario& scenario_;
  const Parties& parties_;
  Router& router_;
  Scene& scene_;
  ItinerariesOf<HostArray>& all_;
  bool counts_exits_;
  bool has_choices_ = false;
  std::map<std::string_view, uint32_t> stops_;
  std::vector<uint32_t> waiting_areas_;  ///< By stop.
  std::set<std::pair<uint32_t, uint32_t>> checked_lines_;
  std::map<std::pair<std::vector<uint32_t>, RouteClass>, uint32_t> offers_;
  std::map<std::pair<uint32_t, uint32_t>, SpawnArea> floors_;
};

}  // namespace

std::vector<Shape> stop_shapes(const Scenario& scenario, const Plan& plan) {
  std::vector<Shape> shapes;
  shapes.reserve(scenario.stops.size());
  for (const Stop& stop : scenario.stops) shapes.push_back(shape_of(stop, plan));
  return shapes;
}

void bake_journeys(const Scenario& scenario, const Parties& parties, Router& router, Scene& scene) {
  for (size_t i = 0; i < scenario.regions.size(); ++i) {
    const Region& region = scenario.regions[i];
    if (!region.speed_factor) continue;
    add_polygon(router.access_classes()[0].shape_of(region.area, region_name(region, i)),
                scene.itineraries.zones);
    scene.itineraries.zone_factors.push_back(static_cast<float>(*region.speed_factor));
  }
  scene.settings.journeys.timetables = router.meshes().doors().has_timetables();
  const auto needs_trips = [](const Group& group) {
    return has_pre_movement(group) || !group.journey.empty() ||
           group.exit_choice == ExitChoice::quickest;
  };
  const bool has_priorities = std::ranges::any_of(
      scenario.doors, [](const Door& door) { return door.priority.has_value(); });
  if (scene.settings.journeys.timetables || parties.any() || has_priorities ||
      !scenario.lifts.empty() || std::ranges::any_of(scenario.groups, needs_trips))
    TripMaker(scenario, parties, router, scene).make();
}

}  // namespace vrimmel
